package com.example.tenant.standin;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One life of a stand-in Cluster: its volumes, pods and status. */
final class Life {
    private static final String HEALTHY = "Cluster in healthy state";

    final StandIn cnpg;
    final String namespace;
    final String name;
    final String uid;
    Cluster cluster;
    Postgres postgres;
    int primary = 1;
    long timeline = 1;

    private final BackupRunner backups = new BackupRunner(this);
    private final Children children = new Children(this);
    private int volumes;
    private int pods;
    private boolean bootstrapped;
    private boolean restoreFailed;
    private Object runningWith;
    private Object reported;

    Life(StandIn cnpg, Cluster cluster) {
        this.cnpg = cnpg;
        this.namespace = cluster.getMetadata().getNamespace();
        this.name = cluster.getMetadata().getName();
        this.uid = cluster.getMetadata().getUid();
    }

    boolean has(Fault fault) {
        return cnpg.has(namespace, fault);
    }

    void reconcile(Cluster current) {
        cluster = current;
        if (!bootstrapped && !bootstrap()) {
            return;
        }
        if (hibernated()) {
            stopInstances();
        } else {
            runInstances();
        }
        boolean down = has(Fault.PRIMARY_DOWN);
        report(
                has(Fault.UNFAMILIAR_PHASE)
                        ? "Pondering"
                        : down ? "Waiting for the instances to become active" : HEALTHY);
        if (!down) {
            backups.reconcile();
        }
        if (!down && !hibernated()) {
            children.reconcile();
        }
    }

    boolean hibernated() {
        return "on".equals(Marks.annotation(cluster, Cnpg.HIBERNATION));
    }

    private boolean bootstrap() {
        if (volumes == 0) {
            addVolume();
        }
        if (reported == null) {
            report("Cluster cannot proceed to reconciliation due to an error while interacting with plugins");
        }
        report("Setting up primary");
        if (has(Fault.NEVER_STARTS) || restoreFailed) {
            return false;
        }
        var data = new FirstData(this);
        postgres = data.server();
        try {
            data.fill(postgres);
        } catch (IllegalStateException e) {
            failRestore(e.getMessage());
            return false;
        }
        timeline = data.restores() ? 2 : 1;
        bootstrapped = true;
        markVolume(1);
        return true;
    }

    /** CNPG leaves the phase at "Setting up primary"; only the Job's pod tells. */
    private void failRestore(String cause) {
        restoreFailed = true;
        Pod pod = cnpg.client
                .resource(pod(name + "-1-full-recovery", Map.of(Cnpg.JOB_ROLE, "full-recovery")))
                .create();
        cnpg.patchStatus(pod, endedWith("Failed", cause));
        Job job = new JobBuilder()
                .withMetadata(
                        owned(pod.getMetadata().getName(), pod.getMetadata().getLabels()))
                .withNewSpec()
                .withNewTemplate()
                .withSpec(pod("", Map.of()).getSpec())
                .endTemplate()
                .endSpec()
                .build();
        children.end(cnpg.client.resource(job).create(), false);
    }

    static Map<String, Object> endedWith(String phase, String message) {
        return Map.of(
                "phase",
                phase,
                "containerStatuses",
                List.of(Map.of(
                        "name",
                        "postgres",
                        "ready",
                        false,
                        "restartCount",
                        0,
                        "image",
                        "",
                        "imageID",
                        "",
                        "state",
                        Map.of("terminated", Map.of("exitCode", 1, "message", message)))));
    }

    private void runInstances() {
        int wanted = Math.toIntExact(cluster.getSpec().getInstances());
        while (volumes < wanted) {
            addVolume();
            markVolume(volumes);
        }
        for (; volumes > wanted; volumes--) {
            cnpg.client
                    .persistentVolumeClaims()
                    .inNamespace(namespace)
                    .withName(name + "-" + volumes)
                    .delete();
        }
        String token = Marks.annotation(cluster, Cnpg.RESTARTED_AT);
        Object settings = Arrays.asList(
                token, Json.write(Json.tree(cluster.getSpec().getPostgresql())), wanted, has(Fault.PRIMARY_DOWN));
        if (settings.equals(runningWith) || (pods > 0 && has(Fault.NO_RESTART))) {
            return;
        }
        deletePods();
        if (postgres != null) {
            postgres.run(cluster);
            children.openFirstDatabase();
        }
        while (pods < wanted) {
            Pod pod = pod(name + "-" + (pods + 1), Map.of(Cnpg.POD_ROLE, "instance"));
            if (token != null) {
                pod.getMetadata().getAnnotations().put(Cnpg.RESTARTED_AT, token);
            }
            pod = cnpg.client.resource(pod).create();
            pods++;
            cnpg.patchStatus(
                    pod,
                    Map.of(
                            "phase",
                            "Running",
                            "conditions",
                            List.of(Map.of("type", "Ready", "status", has(Fault.PRIMARY_DOWN) ? "False" : "True"))));
        }
        runningWith = settings;
        // Gives the operator an event for the restart, as CNPG's changes of phase do.
        report("Upgrading cluster");
    }

    private void stopInstances() {
        if (postgres != null) {
            postgres.stop(true);
        }
        deletePods();
        runningWith = null;
    }

    private void deletePods() {
        if (runningWith != null || pods > 0) {
            cnpg.client
                    .pods()
                    .inNamespace(namespace)
                    .withLabel(Cnpg.CLUSTER, name)
                    .withLabel(Cnpg.POD_ROLE)
                    .delete();
        }
        pods = 0;
    }

    void failOver() {
        primary = primary % Math.max(volumes, 1) + 1;
        timeline++;
        report(HEALTHY);
    }

    private void report(String phase) {
        Map<String, Object> status = new HashMap<>(Map.of(
                "phase", phase, "fieldOfANewerVersion", Map.of("nested", true), "targetPrimary", name + "-" + primary));
        if (bootstrapped) {
            boolean archiving = !has(Fault.ARCHIVING_FAILS)
                    && (postgres == null || !postgres.primary.running() || postgres.archiving());
            status.putAll(Map.of(
                    "currentPrimary",
                    name + "-" + primary,
                    "currentPrimaryTimestamp",
                    cluster.getMetadata().getCreationTimestamp(),
                    "timelineID",
                    timeline,
                    "image",
                    requireNonNullElse(cluster.getSpec().getImageName(), "ghcr.io/cloudnative-pg/postgresql:17"),
                    "conditions",
                    List.of(Map.of(
                            "type",
                            "ContinuousArchiving",
                            "status",
                            archiving ? "True" : "False",
                            "reason",
                            archiving ? "ContinuousArchivingSuccess" : "ContinuousArchivingFailing",
                            "message",
                            archiving
                                    ? "Continuous archiving is working"
                                    : "unexpected failure invoking barman-cloud-wal-archive: exit status 4",
                            "lastTransitionTime",
                            cluster.getMetadata().getCreationTimestamp()))));
        }
        if (!status.equals(reported)) {
            cnpg.patchStatus(cluster, status);
            reported = status;
        }
    }

    private void addVolume() {
        var claim = new PersistentVolumeClaimBuilder()
                .withMetadata(owned(name + "-" + (volumes + 1), Map.of("cnpg.io/pvcRole", "PG_DATA")))
                .editMetadata()
                .addToAnnotations(Cnpg.PVC_STATUS, "initializing")
                .endMetadata()
                .withNewSpec()
                .withAccessModes("ReadWriteOnce")
                .withNewResources()
                .addToRequests(
                        "storage", new Quantity(cluster.getSpec().getStorage().getSize()))
                .endResources()
                .endSpec()
                .build();
        cnpg.client.resource(claim).serverSideApply();
        volumes++;
    }

    private void markVolume(int serial) {
        cnpg.client
                .persistentVolumeClaims()
                .inNamespace(namespace)
                .withName(name + "-" + serial)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Json.write(Map.of(
                                "metadata",
                                Map.of(
                                        "labels",
                                        Map.of("cnpg.io/instanceRole", serial == primary ? "primary" : "replica"),
                                        "annotations",
                                        Map.of(Cnpg.PVC_STATUS, "ready")))));
    }

    Pod pod(String podName, Map<String, String> labels) {
        return new PodBuilder()
                .withMetadata(owned(podName, labels))
                .withNewSpec()
                .withRestartPolicy("Never")
                .addNewContainer()
                .withName("postgres")
                .withImage("stand-in")
                .withResources(cluster.getSpec().getResources())
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .endContainer()
                .endSpec()
                .build();
    }

    private ObjectMeta owned(String objectName, Map<String, String> labels) {
        return new ObjectMetaBuilder()
                .withName(objectName)
                .withNamespace(namespace)
                .addToLabels(labels)
                .addToLabels(Cnpg.CLUSTER, name)
                .withOwnerReferences(ownedBy(cluster))
                .build();
    }

    static OwnerReference ownedBy(HasMetadata owner) {
        return new OwnerReferenceBuilder()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .withController(true)
                .build();
    }

    void end() {
        if (postgres != null) {
            postgres.destroy();
        }
    }
}
