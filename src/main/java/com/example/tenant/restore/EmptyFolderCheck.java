package com.example.tenant.restore;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.util.Objects;

/**
 * Checks that a new database's folder has no WAL, which Barman would overwrite. CloudNativePG's own check needs
 * permission to list the whole bucket, so it stays enabled only where the operator cannot read the store.
 */
@Shell
public record EmptyFolderCheck(StoreQueryCache<Boolean> queries) {
    enum Result {
        LOOKING,
        EMPTY,
        UNKNOWN
    }

    /** Throws a {@link Problem} if there is WAL. */
    Result of(ArchiveSpec archive) {
        if (!archive.inspects()) {
            return Result.UNKNOWN;
        }
        StoreJob.Result<Boolean> answer = queries.ask(
                        EnvironmentId.of(archive),
                        Hashes.ofJson(archive.objectStore(), archive.serverName()),
                        StoreWorkers.Target.of(archive),
                        false,
                        bucket -> !new BarmanFolder(bucket, archive.serverName()).hasWal(),
                        given -> !Optionals.isTrue(given.value()))
                .orElse(null);
        if (answer == null || answer.transientFault()) {
            return Result.LOOKING;
        }
        if (Objects.equals(answer.value(), false)) {
            throw new Problem(
                    Reason.FOLDER_NOT_EMPTY,
                    StoreLocation.folderOf(archive).orElseThrow().url()
                            + " has WAL already, which the new database would write over; move it away");
        }
        return answer.value() == null ? Result.UNKNOWN : Result.EMPTY;
    }
}
