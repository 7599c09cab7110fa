package com.example.tenant.status;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The start time of each pending piece of work. It is kept in the status, so an operator restart does not reset it. */
public final class Waits {
    private final List<TenantStatus.Wait> known;
    private final Instant now;
    private final Set<TenantStatus.Wait> current = new LinkedHashSet<>();
    private final NavigableSet<Instant> deadlines = new TreeSet<>();

    public Waits(TenantStatus before, Instant now) {
        this.known = Optionals.orEmpty(before.waiting());
        this.now = now;
    }

    public Instant since(String namespace, Reason reason) {
        return known.stream()
                .filter(wait ->
                        wait.namespace().equals(namespace) && wait.reason().equals(reason.word()))
                .flatMap(wait -> Stream.ofNullable(Times.instant(wait.since())))
                .findFirst()
                .orElse(now.truncatedTo(ChronoUnit.SECONDS));
    }

    Finding timed(Finding finding) {
        if (finding.failure() || finding.namespace() == null) {
            return finding;
        }
        Instant since = since(finding.namespace(), finding.reason());
        current.add(new TenantStatus.Wait(finding.namespace(), finding.reason().word(), since.toString()));
        Stream.ofNullable(finding.timeLimit())
                .map(since::plus)
                .filter(deadline -> !now.isAfter(deadline))
                .forEach(deadlines::add);
        return finding.timed(since, now);
    }

    void addAll(Waits other) {
        current.addAll(other.current);
    }

    void carryOver(String namespace) {
        known.stream()
                .filter(wait -> wait.namespace().equals(namespace) && !current.contains(wait))
                .forEach(current::add);
    }

    List<TenantStatus.Wait> current() {
        return List.copyOf(current);
    }

    /** When the next wait exceeds its limit. No watch event signals that, so a pass must be scheduled. */
    public @Nullable Instant nextDeadline() {
        return deadlines.isEmpty() ? null : deadlines.first();
    }
}
