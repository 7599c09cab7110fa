package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.Notice;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An archive's holds: what its successor inherits, and their history. */
public final class Holds {
    private static final int MAX_HOLDS = 32;
    private static final int MAX_HISTORY = 64;

    private Holds() {}

    /** The holds of the environment's current archive, and of any later archive that has no Cluster yet. */
    static List<Hold> inheritedIn(String environment, List<TenantArchive> archives) {
        ArchiveHistory history = ArchiveHistory.of(environment, archives);
        return firstOfEachName(history.archives().stream()
                .filter(archive -> history.current()
                        .filter(current -> Lineage.OLDEST_FIRST.compare(archive, current) < 0)
                        .isEmpty())
                .sorted(Lineage.OLDEST_FIRST.reversed())
                .flatMap(archive -> Optionals.orEmpty(archive.getSpec().holds()).stream()));
    }

    /** Adds the holds whose names the archive does not have yet. */
    public static TenantArchive add(TenantArchive archive, List<Hold> more) {
        List<Hold> own = Optionals.orEmpty(archive.getSpec().holds());
        return Archives.withHolds(archive, firstOfEachName(Stream.concat(own.stream(), more.stream())));
    }

    private static List<Hold> firstOfEachName(Stream<Hold> holds) {
        Map<String, Hold> byName = new LinkedHashMap<>();
        holds.forEach(hold -> byName.putIfAbsent(hold.name(), hold));
        return byName.values().stream().limit(MAX_HOLDS).toList();
    }

    public static Set<String> namesOf(@Nullable List<Hold> holds) {
        return Optionals.orEmpty(holds).stream().map(Hold::name).collect(Collectors.toCollection(TreeSet::new));
    }

    /** The archive's holds that may be marked in the store. Without an inspection, that is every hold it ever had. */
    static Set<String> everMarked(TenantArchive archive) {
        Inspection last = LastInspection.of(archive).last();
        return last != null && last.holdMarks() != null
                ? namesOf(last.holdMarks())
                : Optionals.orEmpty(Archives.state(archive).holds()).stream()
                        .map(Hold.Period::name)
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether the marks in the store match the archive's holds exactly. */
    public static boolean areMarked(TenantArchive archive) {
        Inspection last = LastInspection.of(archive).last();
        return (last != null && last.holdMarks() != null)
                ? namesOf(archive.getSpec().holds()).equals(namesOf(last.holdMarks()))
                : !archive.getSpec().onHold() && everMarked(archive).isEmpty();
    }

    /** Whether a hold applies or might: an imported or discovered archive can have one that only its store records. */
    public static boolean mayApply(TenantArchive archive) {
        LastInspection inspected = LastInspection.of(archive);
        Inspection last = inspected.last();
        return archive.getSpec().onHold()
                || (archive.getSpec().inspects()
                        && (last == null
                                || (last.holdMarks() == null
                                        && inspected.authoritative()
                                        && inspected.fault().isPresent())));
    }

    public static String names(ArchiveSpec archive) {
        return Optionals.orEmpty(archive.holds()).stream().map(Hold::name).collect(Collectors.joining(", "));
    }

    /** The history, brought up to date with the spec. */
    static List<Hold.Period> history(TenantArchive archive, Instant now) {
        List<Hold> unseen = new ArrayList<>(Optionals.orEmpty(archive.getSpec().holds()));
        List<Hold.Period> history = new ArrayList<>();
        for (Hold.Period period : Optionals.orEmpty(Archives.state(archive).holds())) {
            history.add(
                    period.releasedAt() != null || unseen.remove(new Hold(period.name(), period.reason()))
                            ? period
                            : new Hold.Period(period.name(), period.reason(), period.placedAt(), Times.stamp(now)));
        }
        unseen.forEach(hold -> history.add(new Hold.Period(hold.name(), hold.reason(), Times.stamp(now), null)));
        history.stream()
                .filter(period -> period.releasedAt() != null)
                .limit(Math.max(0, history.size() - MAX_HISTORY))
                .toList()
                .forEach(history::remove);
        return history;
    }

    static List<Notice> changeEvents(TenantArchive before, List<Hold.Period> history) {
        return history.stream()
                .filter(period ->
                        !Optionals.orEmpty(Archives.state(before).holds()).contains(period))
                .map(period -> period.releasedAt() == null
                        ? new Notice(
                                false,
                                Reason.HOLD_PLACED,
                                "the hold " + period.name() + " keeps this archive from being erased or expiring: "
                                        + period.reason())
                        : new Notice(true, Reason.HOLD_RELEASED, "the hold " + period.name() + " was lifted"))
                .toList();
    }
}
