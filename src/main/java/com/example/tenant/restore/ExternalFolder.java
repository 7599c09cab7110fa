package com.example.tenant.restore;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Image;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Barman folder that no TenantArchive describes. It is restored through an in-memory TenantArchive. */
final class ExternalFolder {
    private ExternalFolder() {}

    static TenantArchive archive(RestoreFrom.Folder folder, DatabaseSettings settings) {
        BackupSettings backup = settings.backup();
        if (Stores.wouldExposeOperatorToken(folder.objectStore(), backup == null ? null : backup.store())) {
            throw new Problem(
                    Reason.RESTORE_NOT_ALLOWED,
                    "a keyless folder needs a class whose store is keyless too, at the same endpoint; otherwise give the folder access keys");
        }
        ObjectNode spec = Json.tree(settings.id())
                .put("createdAt", Instant.EPOCH.toString())
                .put("clusterName", settings.clusterName())
                // Any non-null UID marks the archive as having data.
                .put("clusterUID", "")
                .put("serverName", folder.serverName())
                .putPOJO("storage", new Sizing.Storage(null, null, null))
                .putPOJO("databases", settings.databasesAndOwners())
                .putPOJO("method", BackupConfig.Method.PLUGIN)
                .putPOJO(
                        "objectStore",
                        BackupSettings.withOwnSecrets(
                                settings.id(), folder.objectStore(), backup != null && backup.sharedCredentials()))
                .putPOJO("inspection", backup == null ? null : backup.inspection())
                .putPOJO("sidecarEnv", backup == null ? null : backup.sidecarEnv());
        String url = StoreLocation.of(folder.objectStore())
                .child(folder.serverName())
                .url();
        return Archives.of(
                new ObjectMetaBuilder().withName(url).build(), Json.read(Json.write(spec), ArchiveSpec.class));
    }

    /**
     * Refuses an archive's folder, because the archive decides who may restore it. The tenant's own snapshot archive is
     * exempt, because it cannot restore the base backups in the folder that it adopted.
     */
    static void requireNoArchiveOwnsIt(TenantArchive folder, List<TenantArchive> everyones) {
        ArchiveSpec spec = folder.getSpec();
        for (TenantArchive archive : everyones) {
            ArchiveSpec other = archive.getSpec();
            boolean ownSnapshotArchive = other.tenant().equals(spec.tenant())
                    && other.keepsAdoptedFolder()
                    && other.method() != BackupConfig.Method.PLUGIN;
            if (Stores.isSameFolder(spec, other)
                    && other.phase() != TenantArchive.Phase.ERASED
                    && !ownSnapshotArchive) {
                throw new Problem(
                        Reason.RESTORE_NOT_ALLOWED,
                        folder.name() + " is the folder of an archive; write restoreFrom: {archive: " + archive.name()
                                + "}");
            }
        }
    }

    static void requireMajor(TenantArchive folder, @Nullable Integer major, Image image) {
        if (major != null && image.major() != null && !major.equals(image.major())) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    folder.name() + " has backups of PostgreSQL " + major + ", but the image is PostgreSQL "
                            + image.major() + "; write an image of that version");
        }
    }
}
