package com.example.tenant.standin;

import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.BackupSpec;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.ScheduledBackupSpec;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a stand-in Cluster's Backups as CNPG does: one at a time, oldest first, and none behind an unfinished one. */
final class BackupRunner {
    private static final String IMMEDIATE = "cnpg.io/immediateBackup";

    private final Life life;
    private final Set<String> handled = new HashSet<>();
    private final Set<String> ended = new HashSet<>();
    private final Set<String> interrupted = new HashSet<>();

    BackupRunner(Life life) {
        this.life = life;
    }

    void reconcile() {
        life.cnpg.in(ScheduledBackup.class, life.namespace).stream()
                .filter(schedule -> schedule.getSpec().getCluster().getName().equals(life.name))
                .filter(schedule -> !Boolean.TRUE.equals(schedule.getSpec().getSuspend()))
                .forEach(this::follow);
        life.cnpg.in(Backup.class, life.namespace).stream()
                .filter(backup -> !ended.contains(backup.getMetadata().getUid())
                        && backup.getSpec().getCluster().getName().equals(life.name)
                        && unfinished(backup))
                .min(Comparator.comparing(backup -> backup.getMetadata().getCreationTimestamp()
                        + backup.getMetadata().getName()))
                // One that was given a phase by anyone else stays as it is, and holds up the rest.
                .filter(backup -> (phase(backup).isEmpty()
                                || interrupted.remove(backup.getMetadata().getUid()))
                        && !"disabled".equals(Metadata.annotation(backup, "cnpg.io/reconciliationLoop"))
                        && handled.add(backup.getMetadata().getUid()))
                .ifPresent(backup -> retriable(backup, () -> run(backup)));
    }

    /** CNPG reconciles again after a write that failed. */
    private void retriable(HasMetadata object, Runnable work) {
        try {
            work.run();
        } catch (KubernetesClientException e) {
            handled.remove(object.getMetadata().getUid());
            interrupted.add(object.getMetadata().getUid());
            throw e;
        }
    }

    private static String phase(Backup backup) {
        return Json.tree(backup.getStatus()).path("phase").asText();
    }

    private static boolean unfinished(Backup backup) {
        return !phase(backup).matches("completed|failed");
    }

    /** An unfinished child halts its schedule, and an earlier life's immediate Backup stands for this one's. */
    private void follow(ScheduledBackup schedule) {
        List<Backup> earlier = life.cnpg.in(Backup.class, life.namespace);
        if (schedule.getStatus() == null
                && Boolean.TRUE.equals(schedule.getSpec().getImmediate())
                && handled.add(schedule.getMetadata().getUid())) {
            if (earlier.stream().noneMatch(backup -> "true".equals(Metadata.label(backup, IMMEDIATE)))) {
                retriable(schedule, () -> request(schedule, true));
            }
        } else if (earlier.stream().noneMatch(backup -> Metadata.label(backup, IMMEDIATE) != null && unfinished(backup))
                && life.cnpg.takeDue(schedule)) {
            request(schedule, false);
        }
    }

    private void request(ScheduledBackup schedule, boolean immediate) {
        ScheduledBackupSpec spec = schedule.getSpec();
        var backup = new Backup();
        backup.setMetadata(new ObjectMetaBuilder()
                .withNamespace(life.namespace)
                .withName(schedule.getMetadata().getName() + "-" + System.currentTimeMillis())
                .addToLabels(Metadata.CLUSTER, life.name)
                .addToLabels(IMMEDIATE, String.valueOf(immediate))
                .build());
        backup.setSpec(Json.as(
                Json.tree(spec).retain("cluster", "method", "target", "online", "pluginConfiguration"),
                BackupSpec.class));
        if (!spec.getBackupOwnerReference().equals("none")) {
            backup.getMetadata()
                    .setOwnerReferences(List.of(
                            Life.ownedBy(spec.getBackupOwnerReference().equals("self") ? schedule : life.cluster)));
        }
        life.cnpg.client.resource(backup).create();
        life.cnpg.patchStatus(schedule, Map.of("lastCheckTime", Metadata.now()));
    }

    private void run(Backup backup) {
        boolean last = Json.tree(life.cluster.getSpec())
                .at("/postgresql/pg_hba/0")
                .asText()
                .endsWith(" reject");
        if (life.has(Fault.BACKUP_GETS_NO_STATUS)) {
            return;
        }
        if (life.has(Fault.BACKUP_GETS_UNKNOWN_PHASE)
                || life.has(Fault.BACKUP_HANGS)
                || life.has(Fault.ARCHIVING_FAILS)
                || (last && life.has(Fault.FINAL_BACKUP_HANGS))) {
            life.cnpg.patchStatus(
                    backup, Map.of("phase", life.has(Fault.BACKUP_GETS_UNKNOWN_PHASE) ? "succeeded" : "started"));
            return;
        }
        Map<String, Object> status = new HashMap<>(Map.of(
                "startedAt",
                Metadata.now(),
                "instanceID",
                Map.of("podName", life.name + "-" + life.primary),
                "fieldOfANewerVersion",
                1));
        try {
            if (life.hibernated() || life.has(Fault.BACKUP_FAILS) || (last && life.has(Fault.FINAL_BACKUP_FAILS))) {
                throw new IllegalStateException(
                        life.hibernated()
                                ? "cannot backup a hibernated cluster"
                                : "rpc error: code = Unknown desc = exit status 4");
            }
            if (life.postgres != null) {
                life.cnpg.patchStatus(backup, Map.of("phase", "started"));
            }
            status.putAll(
                    "volumeSnapshot".equals(backup.getSpec().getMethod())
                            ? life.cnpg.snapshotter().take(life, backup)
                            : Map.of(
                                    "backupId",
                                    life.postgres == null
                                            ? "id-" + backup.getMetadata().getUid()
                                            : life.postgres.backUp(),
                                    "pluginMetadata",
                                    Map.of("clusterUID", life.uid, "timeline", String.valueOf(life.timeline))));
            status.putAll(Map.of("phase", "completed", "stoppedAt", Metadata.now()));
            if (last && life.has(Fault.FAILOVER_DURING_FINAL_BACKUP)) {
                life.failOver();
            }
        } catch (IllegalStateException e) {
            status.putAll(Map.of("phase", "failed", "error", e.getMessage()));
            if (e.getMessage().contains("exit status")) {
                life.logStoreFault("barman-cloud-backup");
            }
        }
        life.cnpg.patchStatus(backup, status);
        ended.add(backup.getMetadata().getUid());
    }
}
