package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.Archives;
import com.example.tenant.backup.BackupProgress;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.CnpgVersion;
import com.example.tenant.cnpg.CnpgVersions;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.database.Writers;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps of an upgrade before the database stops. Withdrawing the approval still cancels it. */
@Shell
public record ChangeoverStart(Kube kube, SharedObjects shared, Rollouts rollouts) {
    private static final Duration POLL = Duration.ofSeconds(5);
    private static final Duration BACKUP_DEGRADED_AFTER = Duration.ofHours(12);

    public void run(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            Cluster running,
            TenantArchive archive,
            boolean leaving) {
        Changeover record = Changeover.on(running).orElse(null);
        if (record != null && record.step() == Changeover.Step.ANALYZING) {
            return;
        }
        if (record == null || record.step() != Changeover.Step.BACKING_UP) {
            sealUnused(context, environment, settings);
        }
        ChangeoverRequest request = ChangeoverRequest.of(settings, running)
                .filter(wanted -> !leaving)
                .orElse(null);
        Optional<String> obstacle =
                request == null ? Optional.empty() : request.obstacle(settings, running, archive.getSpec());
        if (request == null || obstacle.isPresent()) {
            // Remove the record, so that this database does not block its class's roll-out.
            if (record != null) {
                kube.writer().annotate(running, MetadataKeys.CHANGEOVER, null);

                rollouts.release(environment.className(), settings.namespace());
            }
            if (request != null) {
                throw new Problem(
                        Reason.CHANGE_REFUSED,
                        request.waiting(context.now()).title() + " is refused: " + obstacle.orElseThrow());
            }
        } else if (record == null || !request.matches(record)) {
            write(context, running, request.waiting(context.now()), Json.object());
            report(context, running, request.waiting(context.now()), Reason.REHEARSING, "begins");
            rollouts.release(environment.className(), settings.namespace());
        } else if (record.step() == Changeover.Step.FAILED) {
            throw new Problem(
                    Reason.UPGRADE_FAILED,
                    record.title()
                            + (hasReadyInstance(ClusterFacts.of(running))
                                    ? " failed, and the database is unchanged: "
                                    : " failed, and the database is down: ")
                            + record.failure() + "; to try again, remove postgres.approve and add it again");
        } else if (record.step() == Changeover.Step.WAITING) {
            begin(context, environment, settings, running, archive, request, record);
        } else {
            backUp(context, environment, settings, running, archive, request, record);
        }
    }

    /** The Cluster's status lags behind a pod that has just become ready. */
    private boolean hasReadyInstance(ClusterFacts cluster) {
        return cluster.readyInstances() > 0
                || ClusterObjects.instances(kube.live(), cluster).facts().stream()
                        .anyMatch(InstanceFacts::ready);
    }

    /** Seals the unused archive of a failed attempt and sets its retention. The next attempt gets a new folder. */
    private void sealUnused(ReconcileContext context, EnvironmentSettings environment, DatabaseSettings settings) {
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, context.name());
        TenantArchive unused = ArchiveSpecs.withoutCluster(archives, settings).orElse(null);
        if (unused != null && unused.getSpec().madeForChangeover()) {
            Seal seal = SealBuilder.builder()
                    .basis(Seal.Basis.UNUSED)
                    .sealedAt(Times.stamp(context.now()))
                    .clearedUIDs(List.of())
                    .build()
                    .forErasure(keepBackupsFor(context, environment, shared), null);
            kube.writer().change(unused, Archives.sealed(unused, seal, null));
        }
    }

    static @Nullable String keepBackupsFor(
            ReconcileContext context, EnvironmentSettings environment, SharedObjects shared) {
        return DeletionRules.resolve(
                        context.tenant().getSpec(),
                        new DeletionRules.SavedDeletionRules(null, null, null)
                                .updated(environment, shared.postgresClass(environment)))
                .keepBackupsFor();
    }

    private void begin(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            Cluster running,
            TenantArchive archive,
            ChangeoverRequest request,
            Changeover record) {

        ObjectStores.credentials(
                requireNonNull(archive.getSpec().objectStore()),
                shared.secrets(context.name()),
                name -> new ObjectMeta());
        ClusterFacts facts = ClusterFacts.of(running);
        if (facts.hibernated() || facts.phase() != ClusterPhase.HEALTHY || facts.readyInstances() < facts.instances()) {
            report(context, running, record, Reason.AWAITING_INSTANCES, "waits for all instances to be ready");
            return;
        }
        Optional<String> rehearsing = rehearse(context, settings, running, archive, request, record);
        if (rehearsing.isPresent()) {
            report(context, running, record, Reason.REHEARSING, "is being rehearsed: " + rehearsing.get());
            return;
        }
        Instant opening = RolloutStep.closedUntil(context, settings);
        if (opening != null) {
            report(context, running, record, Reason.AWAITING_WINDOW, "waits for the window that opens at " + opening);
            context.recheckAt(opening);
        } else if (request.staged()
                && !rollouts.admit(
                        requireNonNull(shared.postgresClass(environment)), requireNonNull(RolloutMember.of(running)))) {
            RestartTiming.Wait turn = RestartTiming.waitForTurn(environment.className());
            report(context, running, record, Reason.AWAITING_TURN, "waits for " + turn.what());
        } else {
            try {
                write(context, running, record.at(Changeover.Step.BACKING_UP, context.now()), Json.object());
                report(context, running, record, Reason.BACKING_UP, "takes a final backup");
            } finally {
                rollouts.release(environment.className(), settings.namespace());
            }
        }
    }

    /** Returns what the rehearsal waits for, or empty if it passed. Throws a {@link Problem} if the drill failed. */
    private Optional<String> rehearse(
            ReconcileContext context,
            DatabaseSettings settings,
            Cluster running,
            TenantArchive archive,
            ChangeoverRequest request,
            Changeover record) {
        String name =
                "upgrade-" + Hashes.of(running.getMetadata().getUid()) + Hashes.of(record.target(), record.since());
        RestoreDrill drill = kube.caches().get(RestoreDrill.class, name);
        if (drill == null) {
            new CnpgVersions(kube.live())
                    .whyUnsupported(
                            ClusterFacts.of(running),
                            CnpgVersion::undoesFailedUpgrades,
                            "1.27.4, 1.28.2 or later, which can roll back a failed upgrade")
                    .ifPresent(lack -> {
                        throw new Problem(Reason.CHANGE_REFUSED, record.title() + " is refused: " + lack);
                    });

            if (BackupValidation.of(kube.caches(), running, archive, context.now())
                    .newestValid()
                    .isEmpty()) {
                return Optional.of("waiting for a valid backup");
            }
            var spec = Drills.spec(archive.name(), settings.drill(), request.upgrade(settings));
            kube.writer().create(Drills.of(name, context.name(), Drills.UPGRADE, spec));
        } else if (Drills.phase(drill) == RestoreDrill.Phase.FAILED) {
            throw new Problem(
                    Reason.REHEARSAL_FAILED,
                    "the database is untouched, because the drill " + name + " failed: "
                            + drill.getStatus().message()
                            + "; fix the cause, then delete the RestoreDrill to try again");
        }
        return drill != null && Drills.phase(drill) == RestoreDrill.Phase.PASSED
                ? Optional.empty()
                : Optional.of("in the drill " + name);
    }

    private void backUp(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            Cluster running,
            TenantArchive archive,
            ChangeoverRequest request,
            Changeover record) {
        BackupFlaws judge = BackupValidation.of(kube.caches(), running, archive, context.now());
        var wanted = new BackupRequest(archive.getSpec(), judge.cluster(), "final", record.purpose());
        BackupProgress progress = wanted.progress(judge.inventory());
        if (progress.attempts().isEmpty()) {
            kube.writer().create(wanted.toBackup(kube.now()));
        }
        BackupFacts backup = progress.ended().orElse(null);
        if (backup == null || (backup.completed() && !backup.snapshots().isEmpty() && backup.clusterUid() == null)) {
            Finding backingUp = Finding.pending(
                    ConditionType.MAINTENANCE, Reason.BACKING_UP, record.title() + " takes a final backup");
            context.add(settings.namespace(), backingUp.withTimeLimit(BACKUP_DEGRADED_AFTER));
            context.recheckIn(POLL);
            return;
        }
        if (!judge.isSound(backup)) {
            String cause = "the final Backup " + backup.name() + " is not valid: " + judge.flawOf(backup);
            write(context, running, record.failing(cause).at(Changeover.Step.FAILED, context.now()), Json.object());
            return;
        }
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, context.name());
        TenantArchive planned = request.nextArchive(context.tenant(), settings, archive, archives, context.now());
        TenantArchive next = ArchiveSpecs.withoutCluster(archives, settings)
                .map(unused -> kube.writer().change(unused, planned))
                .orElseGet(() -> kube.writer().create(planned));

        var plan = new Changeover.Plan(
                archive.name(),
                next.name(),
                backup.name(),
                keepBackupsFor(context, environment, shared),
                request.image(),
                null,
                null,
                Duration.between(backup.createdAt(), backup.endedAt()).toSeconds());
        Changeover stopping = record.withPlan(plan).at(Changeover.Step.STOPPING, context.now());
        write(context, running, stopping, Writers.hibernate(true));
        report(context, running, record, Reason.STOPPING, "stops the database");
        kube.inform(
                context.tenant(),
                Reason.WRITERS_SHUT_OUT,
                settings.namespace() + ": the database stops for " + record.title());
    }

    private void write(ReconcileContext context, Cluster running, Changeover record, ObjectNode patch) {
        kube.writer().patchIfUnchanged(ObjectRef.of(running), record.addToPatch(patch));
        context.recheckIn(Duration.ZERO);
    }

    private static void report(
            ReconcileContext context, Cluster running, Changeover record, Reason reason, String what) {
        context.pending(
                ConditionType.MAINTENANCE, running.getMetadata().getNamespace(), reason, record.title() + " " + what);
    }
}
