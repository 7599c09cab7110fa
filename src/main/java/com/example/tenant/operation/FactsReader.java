package com.example.tenant.operation;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.BackupValidation;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns an operation's objects into the facts that its gate decides on. */
@Shell
record FactsReader(Kube kube, Installation.GateTimeouts timeouts) {
    private static final int CRASH_LOOP_RESTARTS = 3;

    OperationFacts read(OperationObjects objects, VolumeSwitch volumes, boolean leaving, boolean waived) {
        TenantArchive next = objects.next();
        DatabaseOperation.Phase phase = objects.operation().phase();
        boolean needsBackup = objects.cluster() != null
                && (phase == DatabaseOperation.Phase.FINISHING
                        || (phase == DatabaseOperation.Phase.STARTING
                                && !objects.spec().type().switchesVolumes()));

        return OperationFactsBuilder.builder()
                .leaving(leaving)
                .waived(leaving && waived)
                .database(objects.cluster() == null ? null : database(objects))
                .oldVolumes(volumes.oldFacts())
                .newVolumes(volumes.newFacts())
                .strayClaims(volumes.hasStrayClaims())
                .oldArchiveSealed(
                        objects.previous() != null && objects.previous().seal() != null)
                .newArchivePending(next != null && next.getSpec().clusterUID() == null && next.seal() == null)
                .scratch(objects.ofCopy()
                        .flatMap(copy -> kube.live().find(Namespace.class, copy.namespace()))
                        .map(namespace -> namespace.isMarkedForDeletion()
                                ? OperationFacts.ScratchState.TERMINATING
                                : OperationFacts.ScratchState.PRESENT)
                        .orElse(OperationFacts.ScratchState.GONE))
                .copyRuns(phase == DatabaseOperation.Phase.STOPPING
                        && objects.ofCopy()
                                .filter(copy -> OperationObjects.serverPods(copy).stream()
                                        .anyMatch(pod -> !hasEnded(pod)))
                                .isPresent())
                .firstBackup(needsBackup ? firstBackup(objects).state() : OperationFacts.BackupState.AWAITED)
                .build();
    }

    private static boolean hasEnded(Pod pod) {
        return List.of("Succeeded", "Failed")
                .contains(String.valueOf(pod.getStatus().getPhase()));
    }

    FirstBackup firstBackup(OperationObjects objects) {
        Cluster cluster = objects.requireCluster();
        return new FirstBackup(
                BackupValidation.of(kube.caches(), cluster, objects.to(), kube.now()),
                ClusterFacts.of(cluster),
                objects.operation(),
                timeouts,
                kube.now());
    }

    private OperationFacts.Database database(OperationObjects objects) {
        Cluster cluster = objects.requireCluster();
        ClusterFacts facts = ClusterFacts.of(cluster);
        List<Pod> primary = objects.pods().stream()
                .filter(pod -> pod.getMetadata().getName().equals(facts.primary()))
                .toList();
        List<Pod> upgrading = objects.pods().stream()
                .filter(pod -> Cnpg.UPGRADE_JOB.equals(MetadataKeys.label(pod, Cnpg.JOB_ROLE)))
                .toList();
        Integer major = ImmutableSettings.imageOf(cluster).major();
        int dataMajor = InstanceStatus.dataMajor(cluster);
        return OperationFactsDatabaseBuilder.builder()
                .pausedAt(
                        "disabled".equals(MetadataKeys.annotation(cluster, Cnpg.RECONCILIATION))
                                ? Times.instant(MetadataKeys.annotation(cluster, MetadataKeys.PAUSED_AT))
                                : null)
                .switched(!objects.spec().from().equals(facts.archive()))
                .hibernated(facts.hibernated())
                .failingOver(!facts.primarySettled())
                .hasPods(!objects.pods().isEmpty())
                .serving(primary.stream()
                        .anyMatch(pod -> InstanceFacts.of(pod)
                                        .filter(InstanceFacts::ready)
                                        .isPresent()
                                && Cnpg.PRIMARY.equals(MetadataKeys.label(pod, Cnpg.INSTANCE_ROLE))))
                .crashing(primary.stream()
                        .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
                        .anyMatch(container -> container.getRestartCount() >= CRASH_LOOP_RESTARTS))
                .rejectsClients(Json.tree(cluster.getSpec())
                        .at("/postgresql/pg_hba/0")
                        .asText()
                        .equals(ClusterFacts.REJECT_ALL))
                .otherDataVersion(major != null && dataMajor != 0 && dataMajor != major)
                .upgradeFailure(
                        upgrading.stream().anyMatch(FactsReader::hasEnded)
                                ? new RestoreJobs(kube)
                                        .failure(cluster, Cnpg.UPGRADE_JOB)
                                        .orElse(null)
                                : lostUpgrade(objects, upgrading))
                .upgradeRuns(upgrading.stream()
                        .anyMatch(pod -> !"Pending".equals(pod.getStatus().getPhase())))
                .appliedChildren(!objects.appliedChildren().isEmpty())
                .pooler(objects.pooler()
                        .map(pooler -> Json.tree(pooler.getSpec())
                                        .at("/pgbouncer/paused")
                                        .asBoolean()
                                ? OperationFacts.Pooler.PAUSED
                                : OperationFacts.Pooler.RUNNING)
                        .orElse(OperationFacts.Pooler.NONE))
                .build();
    }

    /** A pod that was evicted or deleted leaves only a failed Job. */
    private @Nullable String lostUpgrade(OperationObjects objects, List<Pod> upgrading) {
        boolean possible = upgrading.isEmpty()
                && objects.spec().type() == DatabaseOperation.Type.UPGRADE
                && objects.operation().phase() == DatabaseOperation.Phase.SWITCHING;
        return possible
                        && new ClusterObjects(kube.live(), objects.requireCluster())
                                .list(Job.class, Cnpg.JOB_ROLE + "=" + Cnpg.UPGRADE_JOB).stream()
                                        .anyMatch(job -> new JobResult(kube.live(), job).failed())
                ? "the pod of pg_upgrade was deleted"
                : null;
    }
}
