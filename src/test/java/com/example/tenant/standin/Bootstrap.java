package com.example.tenant.standin;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a stand-in Cluster its first data: from the volumes that it finds, from a restore, or empty. */
final class Bootstrap {
    private static final Pattern RECORD = Pattern.compile(".*?(LOG|FATAL|PANIC): +(.*)");

    private final Life life;
    private boolean lookedForVolumes;
    private boolean foundVolumes;
    private boolean gaveUp;
    private Pod laterTry;

    Bootstrap(Life life) {
        this.life = life;
    }

    /** Returns whether the instances may start. */
    boolean run() {
        if (!lookedForVolumes) {
            life.volumes.adoptOrphans().ifPresent(serial -> {
                life.primary = serial;
                foundVolumes = true;
            });
            lookedForVolumes = true;
            life.report("Cluster cannot proceed to reconciliation due to an error while interacting with plugins");
        }
        if (life.volumes.count() == 0 && !foundVolumes) {
            life.volumes.add();
        }
        life.report("Setting up primary");
        if (life.has(Fault.NEVER_STARTS) || gaveUp) {
            return false;
        }
        var data = new FirstData(life);
        life.postgres = data.server();
        if (!foundVolumes && (data.namesAMissingBackup() || !fill(data))) {
            return false;
        }
        life.timeline = life.postgres != null ? life.postgres.timeline() : data.restores() && !foundVolumes ? 2 : 1;
        life.volumes.mark(life.primary);
        if (FirstData.archiveOf(life) != null
                && life.cnpg
                                .client
                                .secrets()
                                .inNamespace(life.namespace)
                                .withName(life.name + "-ca")
                                .get()
                        == null) {
            life.cnpg
                    .client
                    .resource(new SecretBuilder()
                            .withMetadata(life.owned(life.name + "-ca", Map.of()))
                            .addToStringData("ca.crt", "of " + life.uid)
                            .build())
                    .create();
        }
        return true;
    }

    /** CNPG leaves the phase at "Setting up primary"; only the Job's pods tell of a failure. */
    private boolean fill(FirstData data) {
        if (laterTry != null && data.sourceThrottles()) {
            return false;
        }
        try {
            if (life.postgres != null && laterTry == null) {
                life.postgres.setDataAside();
            }
            data.fill(life.postgres);
            return true;
        } catch (IllegalStateException e) {
            Pod failed = tryPod(laterTry == null ? "" : "-last");
            if (e instanceof Server.Ended ended) {
                ended.log.forEach(line -> log(failed, line));
            }
            life.cnpg.patchStatus(failed, Life.endedWith("Failed", e instanceof Server.Ended ? "" : e.getMessage()));
            if (data.sourceThrottles()) {
                life.postgres.setDataAside();
                laterTry = tryPod("-again");
                life.cnpg.patchStatus(laterTry, Map.of("phase", "Running"));
            } else {
                giveUp(failed);
            }
            return false;
        }
    }

    /** As with any Job's pods, no two have the same name, so none has another's log. */
    private Pod tryPod(String suffix) {
        String name = life.name + "-1-full-recovery-" + life.uid.substring(0, 5) + suffix;
        return life.cnpg
                .client
                .resource(life.pod(name, Map.of(Metadata.JOB_ROLE, "full-recovery")))
                .create();
    }

    private void log(Pod pod, String line) {
        Matcher record = RECORD.matcher(line);
        life.cnpg.kubelet.log(
                life.namespace,
                pod.getMetadata().getName(),
                "postgres",
                record.matches()
                        ? Map.of(
                                "logger",
                                "postgres",
                                "msg",
                                "record",
                                "record",
                                Map.of("error_severity", record.group(1), "message", record.group(2)))
                        : Map.of("logger", "barman-cloud-wal-restore", "msg", line));
    }

    private void giveUp(Pod failed) {
        gaveUp = true;
        Job job = new JobBuilder()
                .withMetadata(life.owned(
                        failed.getMetadata().getName(), failed.getMetadata().getLabels()))
                .withNewSpec()
                .withNewTemplate()
                .withSpec(life.pod("", Map.of()).getSpec())
                .endTemplate()
                .endSpec()
                .build();
        Jobs.end(life.cnpg, life.cnpg.client.resource(job).create(), false);
    }
}
