package com.example.tenant.drill;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.FailedTry;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Passwords;
import com.example.tenant.database.UpgradeReport;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.restore.ClusterRestore;
import com.example.tenant.restore.RestoreCheck;
import com.example.tenant.restore.RestoreRequest;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.restore.RestoreState;
import com.example.tenant.settings.Defaults;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Image;
import com.example.tenant.settings.OverlaySettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** The steps of one drill. Each reads the current state from Kubernetes and returns the drill's next status. */
@Shell
public record DrillSteps(Kube kube, ScratchSetup setup, Passwords passwords, ClusterRestore restore) {
    public RestoreDrill.Outcome restore(RestoreDrill drill, Instant now) {
        var objects = new DrillObjects(drill);
        RestoreDrill.Outcome status = drill.getStatus();
        TenantArchive archive = archive(drill);
        Cluster copy = kube.caches()
                .get(Cluster.class, objects.namespace(), archive.getSpec().clusterName());
        if (copy == null) {
            RestoreDrill.Spec spec = drill.getSpec();
            String backupId = status.backupID() != null ? status.backupID() : spec.backupID();
            if (backupId == null && awaitsFirstBackup(archive)) {
                return status.withMessage("waiting for the database's first backup");
            }
            var request = new RestoreRequest(archive, spec.targetTime(), backupId, spec.end(), spec.location(), null);
            ClusterRestore.Lookup found = restore.source(request, drill.uid(), kube.live());
            RestoreSource source = found.source();
            if (source == null) {
                return status.withMessage(requireNonNull(found.awaited()));
            }
            if (!Objects.equals(source.backupId(), status.backupID())) {
                // Stored first, so that the status names the backup that was really used even after a crash.
                return status.withBackupID(source.backupId()).withMessage(null);
            }
            begin(objects, source);
            return status;
        }
        objects.requireOwn(copy);

        RestoreDrill.Upgrade upgrade = drill.getSpec().upgrade();
        if (upgrade != null && isUpgrading(drill, copy, upgrade)) {
            return status.withMessage("upgrading the copy");
        }
        RestoreState state = restore.state(copy, List.of());
        if (state.phase() == RestoreState.Phase.COMPLETE) {
            return status.withPhase(RestoreDrill.Phase.CHECKING)
                    .withMessage(null)
                    .withRestoreSeconds(Duration.between(requireNonNull(Times.instant(status.startedAt())), now)
                            .toSeconds())
                    .withReached(state.reached());
        }
        if (state.failed()) {
            throw new Problem(Reason.RESTORE_FAILED, "the restore failed: " + withoutPod(drill, state.message()));
        }
        return status.withMessage(state.message());
    }

    /** A drill that began now would fail, and raise an alert, about a backup that is only not finished. */
    private boolean awaitsFirstBackup(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        List<BackupFacts> backups =
                InventoryReader.read(kube.caches(), spec.namespace()).backupsOf(spec.clusterName());
        return spec.phase() == TenantArchive.Phase.LIVE
                && backups.stream().anyMatch(BackupFacts::unfinished)
                && backups.stream().noneMatch(BackupFacts::completed)
                && LastInspection.of(archive)
                        .contents()
                        .filter(found -> !found.ranges().isEmpty())
                        .isEmpty();
    }

    /** Begins the upgrade once the copy is restored. Throws a {@link Problem} if it fails. */
    private boolean isUpgrading(RestoreDrill drill, Cluster copy, RestoreDrill.Upgrade upgrade) {
        var target = new Image(upgrade.imageName(), upgrade.imageCatalogRef());
        if (target.isLaterThan(ImmutableSettings.imageOf(copy))) {
            if (ClusterFacts.of(copy).phase() != ClusterPhase.HEALTHY) {
                return false;
            }
            kube.writer().patch(copy, MergePatch.of(copy, edited -> {
                Clusters.setImage(edited.getSpec(), target);
                Optionals.orEmpty(upgrade.parameters())
                        .forEach(edited.getSpec().getPostgresql().getParameters()::putIfAbsent);
            }));
            return true;
        }
        if (!target.canReplace(ImmutableSettings.imageOf(copy))) {
            throw new Problem(
                    Reason.RESTORE_FAILED, target.text() + " is not known to be a later version than the archive's");
        }
        new RestoreJobs(kube)
                .failure(copy, Cnpg.UPGRADE_JOB)
                .ifPresent(cause -> new UpgradeReport(kube).read(copy).ifPresent(report -> {
                    throw new Problem(
                            Reason.RESTORE_FAILED,
                            "the upgrade failed: " + (report.isEmpty() ? "" : report + "; ")
                                    + withoutPod(drill, cause));
                }));
        return ClusterFacts.of(copy).everHadPrimary()
                && !Objects.equals(InstanceStatus.dataMajor(copy), target.major());
    }

    /** Drops the pod's name from the message, because a drill's pods are deleted unless its copy is kept. */
    private static String withoutPod(RestoreDrill drill, String cause) {
        return drill.getSpec().keepFor() == null ? FailedTry.withoutPod(cause) : cause;
    }

    private void begin(DrillObjects objects, RestoreSource source) {
        ArchiveSpec archive = source.spec();
        String owner = objects.queriedDatabase(archive).owner();
        Scratch scratch = objects.scratch();
        if (!setup.open(scratch)) {
            throw objects.nameTakenProblem();
        }
        setup.isolate(scratch, source, null);
        setup.grant(scratch, source, archive.clusterName(), Defaults.resources(null, Defaults.SIDECAR));
        passwords.ensure(password -> LoginSecrets.password(
                scratch.metadata(Names.roleSecret(archive.clusterName(), owner)), owner, password));
        setup.copyPullSecrets(scratch, archive, source.needs().tree());
        kube.applier().createOr(objects.copy(source, settingsOf(source.archive())), existing -> existing);
    }

    /** The original's overlay settings, from its recorded Tenant spec and from its class if that still exists. */
    private OverlaySettings settingsOf(TenantArchive source) {
        ArchiveSpec archive = source.getSpec();
        // The Tenant spec of a discovered archive came from the store, and nobody has confirmed it.
        boolean trusted = MetadataKeys.annotation(source, MetadataKeys.DISCOVERED) == null;
        return EnvironmentSettings.recordedIn(archive)
                .map(environment -> OverlaySettings.resolve(
                        environment.id(),
                        trusted ? environment.postgres().clusterOverlay() : null,
                        kube.caches()
                                .find(PostgresClass.class, environment.className())
                                .map(PostgresClass::getSpec)
                                .orElseGet(() -> Json.as(Json.object(), PostgresClass.Spec.class))))
                .orElse(OverlaySettings.NONE);
    }

    public RestoreDrill.Outcome check(RestoreDrill drill, Instant now) {
        var objects = new DrillObjects(drill);
        ArchiveSpec archive = archive(drill).getSpec();
        Optional<Cluster> copy = kube.caches().find(Cluster.class, objects.namespace(), archive.clusterName());
        Supplier<Problem> deleted = () -> new Problem(Reason.RESTORE_FAILED, "the restored copy was deleted");
        JobResult check = JobResult.of(
                kube, objects.namespace(), DrillObjects.CHECK, () -> objects.check(archive, copy.orElseThrow(deleted)));
        objects.requireOwn(check.job());
        check.failure().ifPresent(cause -> {
            String explained =
                    copy.map(cluster -> RestoreCheck.explained(cause, cluster)).orElse(cause);
            throw new Problem(Reason.CHECK_FAILED, "the check failed: " + explained);
        });
        RestoreDrill.Outcome status = drill.getStatus();
        if (!check.succeeded()) {
            return status;
        }
        String message = "restored" + (status.reached() == null ? "" : " to " + status.reached()) + " and checked";
        if (hasUnknownEnd(drill)) {
            message += "; the store is not inspected, so it is not known whether that was all of its WAL";
        }
        return status.ended(RestoreDrill.Phase.PASSED, message, now);
    }

    private boolean hasUnknownEnd(RestoreDrill drill) {
        return drill.getStatus().reached() == null
                && drill.getSpec().targetTime() == null
                && archive(drill).getSpec().objectStore() != null
                && LastInspection.of(archive(drill)).contents().isEmpty();
    }

    private TenantArchive archive(RestoreDrill drill) {
        String name = drill.getSpec().archive();
        return kube.caches()
                .find(TenantArchive.class, name)
                .or(() -> kube.live().find(TenantArchive.class, name))
                .orElseThrow(() -> new Problem(Reason.RESTORE_SOURCE_MISSING, "there is no TenantArchive " + name));
    }
}
