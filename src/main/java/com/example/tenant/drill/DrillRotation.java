package com.example.tenant.drill;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** Scheduled drills take the first store, the vault and one kept backup in turn. */
final class DrillRotation {
    private record Kept(String time, Location.Choice location) {
        static final Comparator<Kept> OLDEST_FIRST =
                Comparator.comparing(Kept::time).thenComparing(Kept::location);
    }

    private DrillRotation() {}

    /** The turn is read from the archive's earlier scheduled drills, of which more than one round is kept. */
    static RestoreDrill.Spec next(DrillConfig config, TenantArchive archive, List<RestoreDrill> ofArchive) {
        List<RestoreDrill.Spec> newestFirst = ofArchive.stream()
                .filter(drill -> Drills.hasPurpose(drill, Drills.SCHEDULED))
                .sorted(Comparator.<RestoreDrill, Instant>comparing(Times::created)
                        .thenComparing(RestoreDrill::name)
                        .reversed())
                .map(RestoreDrill::getSpec)
                .toList();
        Optional<TenantArchive> vault = Locations.vault(archive);
        RestoreDrill.Spec first = Drills.spec(archive.name(), null, config)
                .withLocation(vault.isPresent() ? Location.Choice.OBJECT_STORE : null);
        if (newestFirst.isEmpty() || newestFirst.get(0).targetTime() != null) {
            return first;
        }
        if (newestFirst.get(0).location() != Location.Choice.VAULT
                && vault.flatMap(Locations::copy).map(CopyStatus::newestBackup).isPresent()) {
            return first.withLocation(Location.Choice.VAULT);
        }
        NavigableSet<Kept> kept = new TreeSet<>(Kept.OLDEST_FIRST);
        LastInspection.of(archive)
                .kept()
                .forEach(backup -> kept.add(new Kept(backup.time(), Location.Choice.OBJECT_STORE)));
        vault.ifPresent(view -> LastInspection.of(view)
                .kept()
                .forEach(backup -> kept.add(new Kept(backup.time(), Location.Choice.VAULT))));
        // The query is left out, since it is written for today's data.
        return newestFirst.stream()
                .filter(spec -> spec.targetTime() != null && spec.location() != null)
                .findFirst()
                .map(last -> kept.higher(new Kept(requireNonNull(last.targetTime()), requireNonNull(last.location()))))
                .or(() -> kept.stream().findFirst())
                .map(turn -> first.withTargetTime(turn.time())
                        .withLocation(turn.location())
                        .withQuery(null))
                .orElse(first);
    }
}
