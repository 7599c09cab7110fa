package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveRecord;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Checks an environment's path in the store, so that no database starts empty beside backups without an archive. */
@Shell
public record UnknownBackups(StoreQueryCache<List<String>> queries, StoreQueryCache<List<String>> vaultQueries) {
    private static final int MAX_NAMED = 3;

    /** Returns false while the query is running. Throws a {@link Problem} if the database must not start. */
    boolean ruledOut(
            ReconcileContext context,
            EnvironmentSettings environment,
            BackupSettings backup,
            List<TenantArchive> archives,
            String namespaceUid) {
        StoreConfig store = backup.store();
        if (store == null || backup.inspection() == InspectionMode.OFF) {
            return true;
        }
        EnvironmentId id = environment.id();
        List<TenantArchive> own = archives.stream()
                .filter(archive -> archive.environment().equals(id.environment())
                        && archive.getSpec().clusterUID() != null)
                .toList();
        Set<String> known = own.stream()
                .map(archive -> archive.getSpec().serverName())
                .collect(Collectors.toCollection(TreeSet::new));
        boolean authoritative = backup.inspection() == InspectionMode.REQUIRED
                || own.stream()
                        .anyMatch(archive -> LastInspection.of(archive).authoritative()
                                && StoreLocation.same(store, archive.getSpec().objectStore()));
        Optional<StoreJob.Result<List<String>>> answer = queries.ask(
                id,
                Hashes.ofJson(namespaceUid, store, known),
                new StoreWorkers.Target(id.tenant(), store, backup.sidecarEnv()),
                authoritative,
                bucket -> foldersBesides(known, bucket),
                given -> blocksStart(given, authoritative));
        StoreConfig vault = backup.vault() == null ? null : backup.vault().store();
        // Only what a vault is seen to have blocks the start, so one that is down does not.
        Optional<StoreJob.Result<List<String>>> ofVault = vault == null
                ? answer
                : vaultQueries.ask(
                        id,
                        Hashes.ofJson(namespaceUid, vault, known),
                        new StoreWorkers.Target(id.tenant(), vault, backup.sidecarEnv()),
                        false,
                        bucket -> foldersBesides(known, bucket),
                        UnknownBackups::foundAny);
        boolean inStore =
                answer.filter(given -> blocksStart(given, authoritative)).isPresent();
        if (!inStore && ofVault.filter(UnknownBackups::foundAny).isEmpty()) {
            return answer.isPresent() && ofVault.isPresent();
        }
        context.recheckIn(queries.retry());
        throw inStore
                ? refusal(answer.orElseThrow(), environment, store)
                : refusal(ofVault.orElseThrow(), environment, requireNonNull(vault));
    }

    void forget(EnvironmentId id) {
        queries.forget(id);
        vaultQueries.forget(id);
    }

    private static boolean foundAny(StoreJob.Result<List<String>> answer) {
        return !Optionals.orEmpty(answer.value()).isEmpty();
    }

    private static boolean blocksStart(StoreJob.Result<List<String>> answer, boolean authoritative) {
        return foundAny(answer) || ((authoritative || answer.transientFault()) && answer.fault() != null);
    }

    private static List<String> foldersBesides(Set<String> known, Bucket bucket) {
        return BarmanFolder.namesIn(bucket, "").stream()
                .filter(name -> !known.contains(name)
                        && (new BarmanFolder(bucket, name).hasBaseBackups()
                                || bucket.read(name + "/" + ArchiveRecord.FILE, 1)
                                        .isPresent()))
                .limit(MAX_NAMED)
                .toList();
    }

    private static Problem refusal(
            StoreJob.Result<List<String>> answer, EnvironmentSettings environment, StoreConfig store) {
        if (answer.value() == null) {
            return new Problem(
                    Reason.STORE_UNREADABLE,
                    "the database cannot start empty until the store has been checked for earlier backups: "
                            + answer.fault() + "; fix that, or set backup.inspection to \"Off\"");
        }
        return new Problem(
                Reason.UNKNOWN_BACKUPS,
                store.destinationPath() + " holds backups that no archive describes, in "
                        + String.join(", ", answer.value()) + ". Run kubectl tenant archive discover "
                        + environment.id().tenant() + " --class " + environment.className()
                        + " or import their export, and then restore them or choose an empty start. With backup.inspection \"Off\" the database starts without this check");
    }
}
