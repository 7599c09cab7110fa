package com.example.tenant.model;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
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

    public ArchiveSpec spec() {
        return archive.getSpec();
    }
}
