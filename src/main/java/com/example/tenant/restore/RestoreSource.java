package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.database.RestoreRequirements;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.util.Quantities;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a new Cluster is restored from.
 *
 * @param archive the view of the location that is read
 * @param backupId pins the base backup; by default the plugin takes the newest that fits
 * @param snapshots the base backup, where the archive's method is volumeSnapshot
 * @param end where replay must end if there is no targetTime; null if neither the store nor a seal records it
 * @param backupOnly whether replay ends with the base backup, which is a kept one
 * @param targetXid the transaction that replay stops before
 */
@RecordBuilder
public record RestoreSource(
        TenantArchive archive,
        @Nullable String targetTime,
        @Nullable String backupId,
        List<Seal.Snapshot> snapshots,
        @Nullable ReplayEnd end,
        boolean backupOnly,
        @Nullable Long targetXid)
        implements RestoreSourceBuilder.With {

    /** A source for the archive as a whole, with no base backup chosen. */
    public static RestoreSource of(TenantArchive archive) {
        return new RestoreSource(archive, null, null, List.of(), null, false, null);
    }

    RestoreSource endingAt(@Nullable ReplayEnd position) {
        return withEnd(position != null && position.follows(snapshots) ? position : null);
    }

    public String name() {
        return archive.name();
    }

    /** At least the original volume's size, which the data may fill, and the snapshot's, which Kubernetes requires. */
    public Quantity volumeOfAtLeast(Quantity size) {
        long needed = snapshots.stream()
                .filter(snapshot -> extraVolume(snapshot).isEmpty())
                .mapToLong(snapshot -> requireNonNullElse(snapshot.restoreSize(), 0L))
                .max()
                .orElse(0);
        return Quantities.larger(
                new Quantity(String.valueOf(needed)),
                Quantities.larger(requireNonNullElse(spec().storage().size(), size), size));
    }

    /** The overlay fields that the restoring Cluster must have. */
    public ClusterOverlay needs() {
        ClusterOverlay needs = RestoreRequirements.of(spec().clusterOverlay());
        Map<String, Quantity> least = new TreeMap<>();
        snapshots.forEach(snapshot -> extraVolume(snapshot)
                .ifPresent(volume -> least.put(
                        volume, new Quantity(String.valueOf(requireNonNullElse(snapshot.restoreSize(), 0L))))));
        return snapshots.isEmpty() ? needs : RestoreRequirements.ofSnapshots(ExtraVolumes.atLeast(needs, least));
    }

    static Optional<String> extraVolume(Seal.Snapshot snapshot) {
        return SnapshotFacts.extraVolume(snapshot.labels(), snapshot.annotations());
    }

    public ArchiveSpec spec() {
        return archive.getSpec();
    }
}
