package com.example.tenant.standin;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.util.Json;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One life of a stand-in Cluster: its volumes, pods and status. */
final class Life {
    static final String UPGRADING = "Upgrading cluster";
    static final String SIDECAR = "plugin-barman-cloud";
    private static final String HEALTHY = "Cluster in healthy state";

    final StandIn cnpg;
    final String namespace;
    final String name;
    final String uid;
    Cluster cluster;
    Postgres postgres;
    int primary = 1;
    long timeline = 1;

    final Volumes volumes = new Volumes(this);
    final Children children = new Children(this);

    final MajorUpgrade version = new MajorUpgrade(this);

    private final Instances instances = new Instances(this);
    private final BackupRunner backups = new BackupRunner(this);
    private final Jobs jobs = new Jobs(this);
    private boolean bootstrapped;
    private final Bootstrap firstData = new Bootstrap(this);
    private String stoppedAt;
    private String notReadySince;
    private boolean joining;
    private boolean slept;
    private String volumeWhenPaused;
    private boolean onOtherVolume;
    volatile boolean needsVolumes;
    private List<Long> storeGenerations;
    private Object reported;

    Life(StandIn cnpg, Cluster cluster) {
        this.cnpg = cnpg;
        this.namespace = cluster.getMetadata().getNamespace();
        this.name = cluster.getMetadata().getName();
        this.uid = cluster.getMetadata().getUid();
    }

    boolean has(Fault fault) {
        return cnpg.has(namespace, fault) || (fault == Fault.PRIMARY_DOWN && onOtherVolume);
    }

    void reconcile(Cluster current) {
        cluster = current;
        if (!bootstrapped && !bootstrap()) {
            return;
        }
        if (isPaused()) {
            return;
        }
        int wanted = Math.toIntExact(cluster.getSpec().getInstances());
        if (has(Fault.REPLICA_CANNOT_JOIN) && volumes.count() < wanted) {
            failToJoin();
            return;
        }
        if (postgres != null) {
            postgres.primary.setArchiverLags(has(Fault.ARCHIVER_LAGS));
        }
        boolean restarting = false;
        if (hibernated()) {
            stoppedAt = requireNonNullElse(stoppedAt, stopTimeOf(cluster));
            instances.stopAll();
            slept = true;
        } else if (!version.run(instances)) {
            return;
        } else {
            followStore();
            slept = false;
            stoppedAt = null;
            volumes.resize(wanted);
            restarting = instances.run();
        }
        boolean down = has(Fault.PRIMARY_DOWN) || instances.cannotPull(primary);
        report(
                has(Fault.UNFAMILIAR_PHASE)
                        ? "Pondering"
                        : has(Fault.DISK_FULL)
                                ? "Not enough disk space"
                                : down
                                        ? "Waiting for the instances to become active"
                                        : restarting ? UPGRADING : HEALTHY);
        // A real Backup would wait for its WAL, which this thread cannot do.
        if (!down && !restarting && (postgres == null || !postgres.refusesWal())) {
            backups.reconcile();
        }
        if (!down && !restarting && !hibernated()) {
            children.reconcile();
            // The operator's Jobs are for a namespace's database, not for the copies beside it.
            if (!"copy".equals(Metadata.label(cluster, "tenant.example.com/component"))) {
                jobs.reconcile();
            }
        }
    }

    /** While CNPG leaves a Cluster alone, its pods can still be deleted. Afterwards it goes on with the claims that it finds. */
    private boolean isPaused() {
        boolean paused = "disabled".equals(Metadata.annotation(cluster, "cnpg.io/reconciliationLoop"));
        if (volumeWhenPaused == null && (paused || needsVolumes)) {
            volumes.bindEach();
            needsVolumes = false;
        }
        if (paused) {
            volumeWhenPaused = volumeWhenPaused != null ? volumeWhenPaused : volumes.ofPrimary();
            instances.stopDeleted();
        } else if (volumeWhenPaused != null) {
            instances.stopDeleted();
            version.resume();
            if (!volumeWhenPaused.equals(volumes.ofPrimary())) {
                switchVolume();
            }
            volumeWhenPaused = null;
            reported = null;
            slept = true;
        }
        return paused;
    }

    private void switchVolume() {
        onOtherVolume = !onOtherVolume && has(Fault.OTHER_VOLUMES_FAIL);
        volumes.recount();
        children.forgetFirstDatabase();
        if (postgres != null) {
            postgres.destroy();
            postgres = new FirstData(this).server();
            timeline = postgres.timeline();
        }
    }

    boolean isReplica() {
        return Json.tree(cluster.getSpec()).at("/replica/enabled").asBoolean();
    }

    private void followStore() {
        List<Long> generations = cnpg.in(ObjectStore.class, namespace).stream()
                .map(store -> store.getMetadata().getGeneration())
                .toList();
        if (postgres != null && (slept || (!generations.isEmpty() && !generations.equals(storeGenerations)))) {
            Stream.ofNullable(FirstData.archiveOf(this)).forEach(postgres::archiveTo);
            storeGenerations = generations;
        }
    }

    /** One that was stopped before the stand-in started keeps its time. */
    private String stopTimeOf(Cluster stopping) {
        return Json.tree(stopping.getStatus())
                .path("conditions")
                .valueStream()
                .filter(condition ->
                        instances.none() && condition.path("type").asText().equals(Metadata.HIBERNATION))
                .map(condition -> condition.path("lastTransitionTime").asText())
                .findFirst()
                .orElse(Metadata.now());
    }

    String instance(int serial) {
        return name + "-" + serial;
    }

    /** CNPG's status gives only Barman's exit status; the cause is in the sidecar's log. */
    void logStoreFault(String command) {
        cnpg.kubelet.log(
                namespace,
                instance(primary),
                SIDECAR,
                Map.of(
                        "level",
                        "info",
                        "logger",
                        command,
                        "pipe",
                        "stderr",
                        "msg",
                        "2026-03-01 12:00:00,000 [52] ERROR: Can't connect to cloud provider: Could not connect to the endpoint URL"));
    }

    /** The Job tries for ever, and says why only in its log. */
    private void failToJoin() {
        if (!joining) {
            Pod pod = cnpg.client
                    .resource(pod(instance(volumes.count() + 1) + "-join", Map.of(Metadata.JOB_ROLE, "join")))
                    .create();
            cnpg.patchStatus(pod, Map.of("phase", "Running"));
            cnpg.kubelet.log(
                    namespace,
                    pod.getMetadata().getName(),
                    "postgres",
                    Map.of(
                            "level",
                            "info",
                            "msg",
                            "DB not available, will retry",
                            "err",
                            "hostname resolving error: lookup " + name + "-rw: no such host"));
            joining = true;
        }
        report("Creating a new replica");
    }

    boolean hibernated() {
        return "on".equals(Metadata.annotation(cluster, Metadata.HIBERNATION));
    }

    private boolean bootstrap() {
        if (reported == null
                && cluster.getStatus() != null
                && cluster.getStatus().getCurrentPrimary() != null) {
            volumes.resize(Math.toIntExact(cluster.getSpec().getInstances()));
            instances.adopt();
            timeline = cluster.getStatus().getTimelineID();
            bootstrapped = true;
            return true;
        }
        String operation = Metadata.annotation(cluster, "tenant.example.com/operation");
        if (operation != null) {
            needsVolumes = true;
            cnpg.bindVolumesFor(operation);
        }
        bootstrapped = firstData.run();
        return bootstrapped;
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

    void failOver() {
        int former = primary;
        primary = primary % Math.max(volumes.count(), 1) + 1;
        timeline++;
        IntStream.of(former, primary).forEach(volumes::mark);
        report(HEALTHY);
    }

    void report(String phase) {
        Map<String, Object> status = new HashMap<>(Map.of(
                "phase", phase, "fieldOfANewerVersion", Map.of("nested", true), "targetPrimary", name + "-" + primary));
        if (bootstrapped) {
            boolean archiving = !has(Fault.ARCHIVING_FAILS) && (postgres == null || postgres.archiving());
            List<Object> conditions = new ArrayList<>(List.of(
                    archiving
                            ? condition(
                                    "ContinuousArchiving",
                                    true,
                                    "ContinuousArchivingSuccess",
                                    "Continuous archiving is working")
                            : condition(
                                    "ContinuousArchiving",
                                    false,
                                    "ContinuousArchivingFailing",
                                    "unexpected failure invoking barman-cloud-wal-archive: exit status 4")));
            notReadySince = phase.equals(HEALTHY) ? null : requireNonNullElse(notReadySince, Metadata.now());
            conditions.add(
                    notReadySince == null
                            ? condition("Ready", true, "ClusterIsReady", "Cluster is Ready")
                            : condition("Ready", false, "ClusterIsNotReady", "Cluster Is Not Ready"));
            if (hibernated() && instances.none()) {
                conditions.add(condition(Metadata.HIBERNATION, true, "Hibernated", "Cluster has been hibernated"));
            }
            if (!archiving) {
                logStoreFault("barman-cloud-wal-archive");
            }
            status.put(
                    "tablespacesStatus",
                    Json.tree(cluster.getSpec())
                            .path("tablespaces")
                            .valueStream()
                            .map(tablespace ->
                                    Map.of("name", tablespace.path("name").asText(), "state", "reconciled"))
                            .toList());
            if (postgres != null) {
                status.put("systemID", postgres.systemId());
            }
            status.putAll(Map.of(
                    "currentPrimary",
                    name + "-" + primary,
                    "currentPrimaryTimestamp",
                    cluster.getMetadata().getCreationTimestamp(),
                    "timelineID",
                    timeline,
                    "image",
                    version.image(),
                    "pgDataImageInfo",
                    version.dataImageInfo(),
                    "instances",
                    volumes.count(),
                    "readyInstances",
                    instances.ready(),
                    "conditions",
                    conditions));
        }
        if (!status.equals(reported)) {
            cnpg.patchStatus(cluster, status);
            reported = status;
        }
    }

    private Object condition(String type, boolean holds, String reason, String message) {
        String since = switch (type) {
            case Metadata.HIBERNATION -> stoppedAt;
            case "Ready" -> notReadySince;
            default -> null;
        };
        return Map.of(
                "type",
                type,
                "status",
                holds ? "True" : "False",
                "reason",
                reason,
                "message",
                message,
                "lastTransitionTime",
                requireNonNullElse(since, cluster.getMetadata().getCreationTimestamp()));
    }

    Pod pod(String podName, Map<String, String> labels) {
        return pod(owned(podName, labels), cluster.getSpec().getResources());
    }

    static Pod pod(ObjectMeta metadata, ResourceRequirements resources) {
        return new PodBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withRestartPolicy("Never")
                .withNodeName(Kubelet.NODE)
                .withTerminationGracePeriodSeconds(0L)
                .addNewContainer()
                .withName("postgres")
                .withImage("stand-in")
                .withResources(resources)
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

    ObjectMeta owned(String objectName, Map<String, String> labels) {
        return new ObjectMetaBuilder()
                .withName(objectName)
                .withNamespace(namespace)
                .addToLabels(Json.tree(cluster.getSpec())
                        .at("/inheritedMetadata/labels")
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, label -> label.getValue().asText())))
                .addToLabels(labels)
                .addToLabels(Metadata.CLUSTER, name)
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
        jobs.killAll();
        if (postgres != null) {
            postgres.destroy();
        }
    }
}
