package com.example.tenant.standin;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A stand-in Cluster's pods. They restart one at a time, replicas first, and not while one is unready. */
final class Instances {
    private static final Duration STEP = Duration.ofMillis(200);

    private final Life life;
    private final Map<Integer, Object> runningWith = new TreeMap<>();
    private final Map<Integer, Boolean> ready = new TreeMap<>();
    private final Set<Integer> unpullable = new HashSet<>();
    private Integer restarting;
    private Instant nextStep = Instant.MIN;

    Instances(Life life) {
        this.life = life;
    }

    /** Takes over the pods of a Cluster that was running before the stand-in started. */
    void adopt() {
        for (int serial = 1; serial <= life.volumes.count(); serial++) {
            Pod pod = pod(serial).get();
            if (pod != null) {
                runningWith.put(
                        serial,
                        Objects.equals(Metadata.annotation(pod, Metadata.RESTARTED_AT), token())
                                ? settings()
                                : "earlier");
                ready.put(serial, true);
                pod(serial)
                        .patch(
                                PatchContext.of(PatchType.JSON_MERGE),
                                Json.write(Map.of(
                                        "metadata", Map.of("labels", Map.of(Metadata.INSTANCE_ROLE, roleOf(serial))))));
            }
        }
    }

    long ready() {
        return ready.values().stream().filter(is -> is).count();
    }

    boolean none() {
        return runningWith.isEmpty();
    }

    /** No registry has an image whose tag ends in -missing. Its pod stays until someone deletes it. */
    boolean cannotPull(int serial) {
        return unpullable.contains(serial);
    }

    private String token() {
        return Metadata.annotation(life.cluster, Metadata.RESTARTED_AT);
    }

    /** What CNPG restarts an instance for. It reloads the cap on slots' WAL. */
    private Object settings() {
        ObjectNode spec =
                Json.tree(life.cluster.getSpec()).retain("postgresql", "resources", "imageName", "plugins", "affinity");
        spec.withObject("/postgresql/parameters").remove("max_slot_wal_keep_size");
        return Arrays.asList(token(), spec);
    }

    /** Returns whether a restart is under way. */
    boolean run() {
        int wanted = life.volumes.count();
        List.copyOf(runningWith.keySet()).stream()
                .filter(serial -> serial > wanted)
                .forEach(this::stop);
        if (life.cnpg.in(Pod.class, life.namespace).stream().anyMatch(Pod::isMarkedForDeletion)) {
            stopDeleted();
        }
        for (int serial : List.copyOf(unpullable)) {
            life.cnpg.wakeAfter(life.namespace, STEP);
            if (pod(serial).get() == null) {
                stop(serial);
            }
        }
        if (Instant.now().isBefore(nextStep)) {
            life.cnpg.wakeAfter(life.namespace, STEP);
            return true;
        }
        boolean restarted = restarting != null;
        restarting = null;
        IntStream.concat(IntStream.of(life.primary), IntStream.rangeClosed(1, wanted))
                .forEach(serial -> {
                    if (!runningWith.containsKey(serial)) {
                        start(serial);
                    }
                    setReady(
                            serial,
                            !cannotPull(serial)
                                    && !life.has(serial == life.primary ? Fault.PRIMARY_DOWN : Fault.REPLICA_DOWN));
                });
        Optional<Integer> outdated = runningWith.keySet().stream()
                .filter(serial -> !runningWith.get(serial).equals(settings()))
                .min(Comparator.comparing(serial -> serial == life.primary));
        if (outdated.isEmpty() || ready() < wanted || life.has(Fault.NO_RESTART)) {
            return false;
        }
        if (!restarted) {
            life.report(Life.UPGRADING);
            restarting = outdated.get();
            stop(restarting);
        }
        nextStep = Instant.now().plus(STEP);
        life.cnpg.wakeAfter(life.namespace, STEP);
        return true;
    }

    /** The primary goes first, as under CNPG's hibernation. */
    void stopAll() {
        runningWith.keySet().stream()
                .sorted(Comparator.comparing(serial -> serial != life.primary))
                .toList()
                .forEach(this::stop);
    }

    void stopDeleted() {
        List.copyOf(runningWith.keySet()).stream()
                .filter(serial -> Optional.ofNullable(pod(serial).get())
                        .map(Pod::isMarkedForDeletion)
                        .orElse(true))
                .forEach(this::stop);
    }

    private String roleOf(int serial) {
        return serial == life.primary ? "primary" : "replica";
    }

    private void start(int serial) {
        if (life.postgres != null && serial == life.primary) {
            life.postgres.startPrimary(life.cluster);
            if (!life.isReplica()) {
                life.postgres.promote();
                life.children.openFirstDatabase();
            }
            life.timeline = life.postgres.runningTimeline();
        } else if (life.postgres != null) {
            life.postgres.startStandby(serial, life.cluster);
        }
        Pod pod = life.pod(
                life.instance(serial), Map.of(Metadata.POD_ROLE, "instance", Metadata.INSTANCE_ROLE, roleOf(serial)));
        // A deleted pod stays until its server has stopped.
        pod.getSpec().setTerminationGracePeriodSeconds(life.postgres == null ? 0L : 1800L);
        pod.getMetadata()
                .getAnnotations()
                .put("cnpg.io/operatorVersion", life.has(Fault.OLD_VERSION) ? "1.28.1" : "1.30.0");
        if (token() != null) {
            pod.getMetadata().getAnnotations().put(Metadata.RESTARTED_AT, token());
        }
        life.cnpg.in(ObjectStore.class, life.namespace).stream()
                .filter(store -> life.cluster.getSpec().getPlugins() != null)
                .limit(1)
                .forEach(store -> pod.getSpec()
                        .getContainers()
                        .add(new ContainerBuilder(pod.getSpec().getContainers().get(0))
                                .withName(Life.SIDECAR)
                                .withResources(store.getSpec()
                                        .getInstanceSidecarConfiguration()
                                        .getResources())
                                .build()));
        life.cnpg.client.resource(pod).create();
        if (life.version.image().endsWith("-missing")) {
            unpullable.add(serial);
        }
        runningWith.put(serial, settings());
    }

    private void setReady(int serial, boolean is) {
        if (!Objects.equals(ready.get(serial), is)) {
            life.cnpg.patchStatus(
                    pod(serial).require(),
                    Map.of(
                            "phase",
                            "Running",
                            "conditions",
                            List.of(Map.of("type", "Ready", "status", is ? "True" : "False"))));
            ready.put(serial, is);
        }
    }

    private void stop(int serial) {
        if (life.postgres != null) {
            (serial == life.primary ? life.postgres.primary : life.postgres.standby(serial)).stop(true);
        }
        pod(serial).withGracePeriod(0).delete();
        runningWith.remove(serial);
        ready.remove(serial);
        unpullable.remove(serial);
    }

    private Resource<Pod> pod(int serial) {
        return life.cnpg.client.pods().inNamespace(life.namespace).withName(life.instance(serial));
    }
}
