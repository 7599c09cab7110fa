package com.example.tenant.removal.erasure;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Optionals;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Barman expires WAL only along with a base backup, so under volumeSnapshot it would keep all of it for ever. */
public final class WalExpiry {
    private WalExpiry() {}

    /** Whether the archive's spec and status allow WAL to expire. */
    public static boolean applies(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        return Optionals.isTrue(spec.expireWAL())
                && spec.method() == BackupConfig.Method.VOLUME_SNAPSHOT
                && spec.phase() == TenantArchive.Phase.LIVE
                && !spec.onHold()
                && LastInspection.of(archive).contents().isPresent();
    }

    /** A clearance for the WAL before the oldest snapshot's first segment, unless that WAL is already deleted. */
    public static Optional<FolderClearance> clearance(
            TenantArchive archive, Lineage lineage, NamespaceInventory inventory, List<String> readers) {
        List<String> failed = inventory.backups().stream()
                .filter(BackupFacts::failed)
                .map(backup -> backup.name())
                .toList();
        List<String> starts = inventory.snapshotsOf(lineage).stream()
                .filter(snapshot -> !failed.contains(snapshot.labels().getOrDefault(Cnpg.BACKUP_NAME, "")))
                .map(snapshot -> snapshot.annotations().getOrDefault(Cnpg.BACKUP_START_WAL, ""))
                .toList();
        // A snapshot that is still being taken, on a standby that lags, could begin before all the others.
        if (!applies(archive)
                || !readers.isEmpty()
                || inventory.backupsOf(archive.getSpec().clusterName()).stream().anyMatch(BackupFacts::unfinished)
                || !starts.stream().allMatch(start -> start.matches("[0-9A-F]{24}"))) {
            return Optional.empty();
        }
        return starts.stream()
                .min(Comparator.comparing(WalSegment::withoutTimeline))
                .filter(oldest -> !oldest.equals(Archives.state(archive).walExpiredBefore()))
                .map(oldest -> new FolderClearance(archive.getSpec(), oldest));
    }
}
