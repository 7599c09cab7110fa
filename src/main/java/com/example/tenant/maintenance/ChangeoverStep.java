package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Inspections;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.database.EndReader;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.database.Writers;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.k8s.Notice;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.execute.GateActions;
import com.example.tenant.removal.gate.LineageEnd;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs an upgrade from the database's stop onward. It reads its record and live objects, not settings. */
@Shell
public record ChangeoverStep(
        Kube kube,

        Inspections inspections,
        EndReader ends,
        GateActions actions,
        PostUpgradeTasks aftercare,
        Rollouts rollouts,
        Installation.GateTimeouts timeouts) {

    private static final Duration POLL = Duration.ofSeconds(1);

    /** After this the Tenant is Degraded, although a large database may simply need longer. */
    private static final Duration DEGRADED_AFTER = Duration.ofHours(1);

    /** Whether a changeover has locked a Cluster in the namespace, so that nothing else may write that Cluster. */
    public boolean locksClusterIn(String namespace) {
        return kube.caches().in(Cluster.class, namespace).stream().anyMatch(Changeover::blocksOtherWrites);
    }

    /** {@code leaving} cancels a changeover that has not switched lineage. After that it finishes or rolls back. */
    public void run(ReconcileContext context, String namespace, boolean leaving) {
        context.attempt(ConditionType.MAINTENANCE, namespace, () -> {
            for (Cluster cached : kube.caches().in(Cluster.class, namespace)) {
                boolean analyzing = Changeover.on(cached)
                        .filter(record -> record.step() == Changeover.Step.ANALYZING)
                        .isPresent();
                if (!analyzing && !Changeover.blocksOtherWrites(cached)) {
                    continue;
                }
                String name = cached.getMetadata().getName();
                Cluster cluster = analyzing ? cached : kube.live().get(Cluster.class, namespace, name);
                // The gate can shut clients out during a changeover only with a waiver. The changeover then stops.
                if (cluster != null
                        && !cluster.isMarkedForDeletion()
                        && ClusterFacts.of(cluster).gate().shutOut() == null) {
                    Changeover.on(cluster).ifPresent(record -> new Run(context, cluster, record).advance(leaving));
                }
            }
        });
    }

    private final class Run {
        private final ReconcileContext context;
        private final Cluster cluster;
        private final ClusterFacts facts;
        private final Changeover record;
        private final String namespace;

        Run(ReconcileContext context, Cluster cluster, Changeover record) {
            this.context = context;
            this.cluster = cluster;
            this.facts = ClusterFacts.of(cluster);
            this.record = record;
            this.namespace = cluster.getMetadata().getNamespace();
        }

        void advance(boolean leaving) {
            String doing = switch (record.step()) {
                case STOPPING -> stopping(leaving);
                case STARTING -> upgrading();
                case PROVING -> proving();

                case ANALYZING -> analyzing(leaving);
                default -> "has ended";
            };
            String message = record.title() + " "
                    + (record.failure() == null ? "" : "failed (" + record.failure() + "), and ") + doing;
            Reason reason = Reason.of(Json.word(record.step())).orElseThrow();
            context.pending(ConditionType.MAINTENANCE, namespace, reason, message);
            if (record.step() != Changeover.Step.ANALYZING) {
                Finding closed = Finding.pending(
                        ConditionType.DATABASE, Reason.CHANGEOVER, "clients cannot connect while " + message);
                context.add(namespace, closed.withTimeLimit(DEGRADED_AFTER));
                context.recheckIn(POLL);
            }
        }

        private Changeover.Plan plan() {
            return requireNonNull(record.plan());
        }

        private TenantArchive archive(String name) {
            return kube.live()
                    .find(TenantArchive.class, name)
                    .orElseThrow(() -> new Problem(
                            Reason.ARCHIVE_MISSING,
                            record.title() + " cannot go on without the archive " + name + "; import it again"));
        }

        private boolean isOverdue() {
            return context.now().isAfter(record.began().plus(timeouts.restart()));
        }

        private boolean isStopped() {
            return facts.hibernated()
                    && facts.stopped()
                    && ClusterObjects.instances(kube.live(), facts).pods().isEmpty();
        }

        private boolean primaryIsReady() {
            return ClusterObjects.instances(kube.live(), facts).primaryIsReady();
        }

        private void write(Changeover next, ObjectNode patch) {
            kube.writer().patchIfUnchanged(facts.ref(), next.addToPatch(patch));
        }

        private void moveTo(Changeover.Step step, ObjectNode patch) {
            write(record.at(step, context.now()), patch);
        }

        private String stopping(boolean leaving) {
            if (leaving || !facts.hibernated()) {
                return fail(
                        leaving ? "the database is being removed" : "someone else ended the database's hibernation",
                        Writers.hibernate(false));
            }
            var doing = new AtomicReference<>("stops the database");
            context.attempt(() -> doing.set(sealAndSwitch()), problem -> {
                context.failure(ConditionType.MAINTENANCE, namespace, problem.reason(), problem.getMessage());
                if (isOverdue() && !context.stale() && isUnchanged()) {
                    doing.set(fail(requireNonNull(problem.getMessage()), Writers.hibernate(false)));
                }
            });
            return requireNonNull(doing.get());
        }

        /** A write whose response was lost may have switched the lineage after all. */
        private boolean isUnchanged() {
            return kube.live()
                    .find(Cluster.class, namespace, facts.name())
                    .flatMap(Changeover::on)
                    .filter(record::equals)
                    .isPresent();
        }

        private String sealAndSwitch() {
            TenantArchive from = archive(plan().from());
            DatabaseEnd read = isStopped() ? ends.read(cluster).orElse(null) : null;
            // Inspect the store in parallel with reading the last WAL record.
            Optional<String> awaited = isStopped()
                    ? inspections
                            .reasonToWait(from, record.purpose())
                            .or(() -> Optional.of("reading the last WAL record").filter(text -> read == null))
                    : Optional.of("waiting for the instances to stop");
            if (awaited.isPresent()) {
                return isOverdue()
                        ? fail("it timed out while " + awaited.get(), Writers.hibernate(false))
                        : "stops the database";
            }
            var end = new LineageEnd(
                    BackupValidation.of(kube.live(), cluster, from, context.now()),
                    from,
                    plan().backup(),
                    requireNonNull(read));
            Optional<String> objection = end.objection();
            if (objection.isPresent()) {
                return fail(objection.get(), Writers.hibernate(false));
            }
            end.actions(plan().keepBackupsFor()).forEach(action -> actions.perform(context, action));
            // A Backup belongs to the lineage in which it began, so the new one must begin after the newest Backup.
            TenantArchive to = archive(plan().to());
            Instant newest = end.flaws().inventory().backups().stream()
                    .map(backup -> backup.createdAt().plusSeconds(1))
                    .max(Comparator.naturalOrder())
                    .orElse(Instant.MIN);
            // Use the seal's time, not the clock, so that a retry has nothing to write.
            Seal seal = requireNonNull(archive(plan().from()).seal());
            Instant sealed = requireNonNull(Times.instant(seal.sealedAt())).plusSeconds(1);
            kube.writer().change(to, Archives.withCreatedAt(to, Collections.max(List.of(newest, sealed))));
            ObjectNode patch = ChangeoverPatches.switchLineage(cluster, record, to.getSpec(), context.now());
            kube.writer().patchIfUnchanged(facts.ref(), patch);
            ends.deleteJobs(namespace);
            return "stops the database";
        }

        private String upgrading() {
            if (record.failure() != null) {
                if (!primaryIsReady() && isOverdue()) {
                    reportRollbackFailed();
                }
                return primaryIsReady()
                        ? fail(record.failure(), ChangeoverPatches.allowClients(record))
                        : "is being rolled back";
            }
            if (Objects.equals(
                    InstanceStatus.dataMajor(cluster),
                    requireNonNull(plan().image()).major())) {
                if (primaryIsReady() || isOverdue()) {
                    moveTo(Changeover.Step.PROVING, Json.object());
                }
                return "starts the new version";
            }
            // Roll back only when pg_upgrade can no longer succeed: it has failed, or has not started in time.
            List<Pod> runs =
                    new ClusterObjects(kube.live(), cluster).list(Pod.class, Cnpg.JOB_ROLE + "=" + Cnpg.UPGRADE_JOB);
            Optional<String> cause = new RestoreJobs(kube).failure(cluster, Cnpg.UPGRADE_JOB);
            if (cause.isEmpty()
                    && isOverdue()
                    && runs.stream()
                            .allMatch(pod -> "Pending".equals(pod.getStatus().getPhase()))) {
                cause = Optional.of("pg_upgrade did not start (" + facts.phaseText() + ")");
            }
            cause.ifPresent(text -> write(
                    record.failing(text).at(Changeover.Step.STARTING, context.now()),
                    ChangeoverPatches.rollBack(record)));
            return "runs pg_upgrade";
        }

        /** pg_upgrade disables the old data directory once it links. The seal stays: the archive is complete. */
        private void reportRollbackFailed() {
            String uid = facts.uid();
            context.failure(
                    ConditionType.DATABASE,
                    namespace,
                    Reason.UPGRADE_FAILED,
                    record.title() + " failed, and the old version does not start again ("
                            + facts.phaseText() + "). The archive " + plan().from()
                            + " has every commit. To restore it, remove the upgrade from the Tenant, set restoreFrom: {archive: "
                            + plan().from() + ", replaces: " + uid
                            + "} under the environment's postgres, and annotate the Tenant with "
                            + MetadataKeys.WAIVE_BACKUP + "=" + uid);
        }

        private String proving() {
            TenantArchive archive = archive(plan().to());
            var backup = new FirstBackup(
                    BackupValidation.of(kube.live(), cluster, archive, context.now()),
                    facts,
                    record,
                    timeouts,
                    context.now());
            boolean arrived = archive.getSpec().clusterUID() != null;
            if (arrived || backup.isValid()) {
                return finish(archive, null);
            }
            String cause = backup.terminalFailure().orElse(null);
            if (cause == null) {
                if (backup.isDue() && primaryIsReady()) {
                    kube.writer().create(backup.request().toBackup(kube.now()));
                }
                return "takes a base backup";
            }
            // After pg_upgrade, only a restore can return to the old version.
            return finish(archive, cause);
        }

        /** Unseals the old archive before clients can write again, since the seal does not cover newer commits. */
        private void unsealOldArchive() {
            TenantArchive from = archive(plan().from());
            kube.writer().change(from, Archives.unsealed(from));
        }

        private String fail(String cause, ObjectNode patch) {
            ends.deleteJobs(namespace);
            unsealOldArchive();
            write(record.failing(cause).at(Changeover.Step.FAILED, context.now()), patch);
            String state = primaryIsReady() ? "is unchanged" : "is being started again";
            recordEvent(true, Reason.UPGRADE_FAILED, "failed, and the database " + state + ": " + cause);
            return "is being rolled back";
        }

        private String finish(TenantArchive archive, @Nullable String unproven) {
            kube.writer()
                    .change(
                            archive,
                            Archives.withSpec(archive, archive.getSpec().withClusterUID(facts.uid())));
            if (plan().image() != null) {
                moveTo(Changeover.Step.ANALYZING, ChangeoverPatches.allowClients(record));
            } else {
                removeRecord(ChangeoverPatches.allowClients(record));
            }
            recordEvent(
                    unproven != null,
                    Reason.UPGRADE_DONE,
                    "is done" + (unproven == null ? "" : ", but has no backup yet: " + unproven) + "; the archive "
                            + plan().from() + " has the earlier backups");
            return "lets clients in";
        }

        private String analyzing(boolean leaving) {
            Optional<List<Notice>> remarks = leaving || facts.hibernated()
                    ? Optional.of(List.of())
                    : aftercare.advance(context, cluster, record);
            if (remarks.isPresent()) {
                removeRecord(Json.object());
                aftercare.statistics().deleteJobs(namespace);
                remarks.get().forEach(remark -> recordEvent(remark.warning(), remark.reason(), remark.message()));
                context.recheckIn(Duration.ZERO);
            }
            return record.updating() == null ? "gathers statistics" : "updates extensions";
        }

        private void removeRecord(ObjectNode patch) {
            MergePatch.annotations(patch).putNull(MetadataKeys.CHANGEOVER);
            kube.writer().patchIfUnchanged(facts.ref(), patch);
        }

        private void recordEvent(boolean warning, Reason reason, String what) {
            var notice = new Notice(warning, reason, namespace + ": " + record.title() + " " + what);
            kube.events().record(context.tenant(), notice);
            RolloutRecord.on(cluster).ifPresent(rollout -> rollouts.release(rollout.className(), namespace));
        }
    }
}
