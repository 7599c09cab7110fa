package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Hold;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.Notice;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An archive's holds: what its successor inherits, and their history. */
public final class Holds {
    private static final int MAX_HOLDS = 32;
    private static final int MAX_HISTORY = 64;

    private Holds() {}

    /** Those of the environment's newest life, and of any try to follow it that has no Cluster yet. */
    static List<Hold> inheritedIn(String environment, List<TenantArchive> archives) {
        Map<String, Hold> byName = new LinkedHashMap<>();
        for (ArchiveSpec life : archives.stream()
                .sorted(Lineage.IN_ORDER.reversed())
                .map(TenantArchive::getSpec)
                .filter(spec -> spec.environment().equals(environment))
                .toList()) {
            Optionals.orEmpty(life.holds()).forEach(hold -> byName.putIfAbsent(hold.name(), hold));
            if (life.clusterUID() != null) {
                break;
            }
        }
        return byName.values().stream().limit(MAX_HOLDS).toList();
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

    static List<Notice> news(TenantArchive before, List<Hold.Period> history) {
        return history.stream()
                .filter(period ->
                        !Optionals.orEmpty(Archives.state(before).holds()).contains(period))
                .map(period -> period.releasedAt() == null
                        ? new Notice(
                                false,
                                "HoldPlaced",
                                "the hold " + period.name() + " keeps all of this archive: " + period.reason())
                        : new Notice(true, "HoldReleased", "the hold " + period.name() + " was lifted"))
                .toList();
    }
}
