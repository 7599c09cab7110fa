package com.example.tenant.model;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a new Cluster is restored from.
 *
 * @param backupId pins the base backup; by default the plugin takes the newest that fits
 * @param snapshots the base backup, where the archive's method is volumeSnapshot
 */
public record RestoreSource(
        TenantArchive archive,
        @Nullable String targetTime,
        @Nullable String backupId,
        List<Seal.Snapshot> snapshots) {
    public String name() {
        return archive.getMetadata().getName();
    }

    /** The data may fill the archive's volume, and no volume can be smaller than the snapshot that it is made from. */
    public Quantity volumeOfAtLeast(Quantity size) {
        long needed = snapshots.stream()
                .mapToLong(snapshot -> requireNonNullElse(snapshot.restoreSize(), 0L))
                .max()
                .orElse(0);
        return Amounts.larger(
                new Quantity(String.valueOf(needed)),
                Amounts.larger(requireNonNullElse(spec().storage().size(), size), size));
    }

    public ArchiveSpec spec() {
        return archive.getSpec();
    }
}
