package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.database.CatchUp;
import com.example.tenant.database.EndReader;
import com.example.tenant.database.ScriptJobs;
import com.example.tenant.database.UpgradeRepair;
import com.example.tenant.drill.Scratch;
import com.example.tenant.drill.ScratchSetup;
import com.example.tenant.k8s.Kube;
import com.example.tenant.restore.Undeletes;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.Optional;

/** Carries out the actions that run a Job. Each returns at once, and records the result once the Job has ended. */
@Shell
record JobActions(Kube kube, EndReader ends, ScratchSetup setup, OperationObjects objects) {
    /** From the stopped primary's claims. */
    void readEnd() {
        Cluster cluster = objects.requireCluster();
        ends.read(
                        cluster,
                        ScriptJobs.imageOf(cluster),
                        objects.primaryClaims(),
                        Hashes.of(objects.operation().uid()))
                .ifPresent(read -> {
                    objects.record(objects.state().withEnd(endOf(read)));
                    ends.deleteJobs(objects.spec().namespace());
                });
    }

    /** After the switch, so that clients do not wait for it. The volumes get claims in the scratch namespace for that. */
    void readRetainedEnd() {
        TenantArchive archive = objects.from();
        Scratch scratch = objects.scratch().orElseThrow();
        Cluster like = objects.cluster();
        String stop = Hashes.of(objects.operation().uid(), "old");
        Optional<DatabaseEnd> read =
                Optional.of(DatabaseEnd.unreadable(stop, "the Cluster or the scratch namespace has gone"));
        if (like != null && !Undeletes.databaseVolumes(archive.getSpec()).isEmpty() && setup.open(scratch)) {
            read = new RetainedVolumeReader(kube, ends)
                    .read(archive, scratch, like, "old-" + objects.spec().clusterName(), stop);
        }
        read.map(JobActions::endOf).ifPresent(end -> {
            kube.writer().change(archive, VolumeSwitch.withEnd(archive, end));
            objects.record(objects.state().withEnd(end));
        });
    }

    private static DatabaseOperation.End endOf(DatabaseEnd read) {
        return new DatabaseOperation.End(read.position(), read.unarchived(), read.unloggedTables(), read.problem());
    }

    void catchUp() {
        DatabaseOperation.End end = requireNonNull(objects.state().end());
        if (end.unarchived() != null) {
            throw new Problem(
                    Reason.OPERATION_FAILED,
                    "it stopped before its WAL was archived, from the segment " + end.unarchived() + " on");
        }
        Cluster standby =
                objects.copy().orElseThrow(() -> new Problem(Reason.OPERATION_FAILED, "the standby has gone"));
        JobResult result = JobResult.of(
                kube,
                CatchUp.past(
                        requireNonNull(end.position()).lsn(),
                        objects.scratch().orElseThrow().metadata("reach-end"),
                        standby));
        result.failure().ifPresent(cause -> {
            throw new Problem(Reason.OPERATION_FAILED, "the standby did not reach the last commit: " + cause);
        });
        if (result.succeeded()) {
            objects.record(objects.state().withCaughtUp(true));
        }
    }

    /** If the repair fails, the rollback still goes on, so that the Cluster can be restored from its archive. */
    void repair() {
        Cluster cluster = objects.requireCluster();
        new ClusterObjects(kube.live(), cluster).list(Job.class, Cnpg.JOB_ROLE).forEach(kube.remover()::discard);
        String image = requireNonNull(objects.from().getSpec().imageName());
        JobResult result = JobResult.of(
                kube,
                UpgradeRepair.job(objects.operation().uid(), cluster, image, objects.primaryClaims(), ends.timeout()));
        if (result.succeeded() || result.failed()) {
            DatabaseOperation.State state = objects.state().withRepaired(true);
            objects.record(result.failure()
                    .map(cause -> state.withFailure(
                            Messages.message(state.failure() + "; it cannot be undone (" + cause + "), but the archive "
                                    + objects.spec().from() + " has every commit, and kubectl tenant restore "
                                    + objects.spec().tenant() + " --archive "
                                    + objects.spec().from() + " restores it")))
                    .orElse(state));
            kube.remover().discard(result.job());
        }
    }
}
