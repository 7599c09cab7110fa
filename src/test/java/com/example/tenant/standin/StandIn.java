package com.example.tenant.standin;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.util.Json;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.utils.Utils;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plays CloudNativePG, its Barman plugin, the snapshot controller and a node. Pods are only
 * objects. Behind a Cluster that uses a {@link Storage} bucket runs real PostgreSQL; the others have no data.
 */
public final class StandIn implements AutoCloseable {
    static final List<Class<? extends HasMetadata>> DECLARATIVE =
            List.of(DatabaseRole.class, Database.class, Publication.class, Subscription.class);
    private static final String CLUSTER_SCOPE = "";
    private static final Logger LOG = LoggerFactory.getLogger(StandIn.class);

    final KubernetesClient client;
    final Storage storage;
    final Kubelet kubelet;
    final Disks disks = new Disks(this);
    private final VolumeJobs volumeJobs = new VolumeJobs(this);
    private final Map<Class<?>, SharedIndexInformer<? extends HasMetadata>> informers = new HashMap<>();
    private final Map<String, Set<Fault>> faults = new ConcurrentHashMap<>();
    private final Map<String, Life> lives = new ConcurrentHashMap<>();
    private final Set<String> dirty = ConcurrentHashMap.newKeySet();
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final ExecutorService workers = Executors.newFixedThreadPool(16, Utils.daemonThreadFactory(this));
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(Utils.daemonThreadFactory(this));
    private final Snapshotter snapshotter = new Snapshotter(this);
    private final Set<String> dueSchedules = ConcurrentHashMap.newKeySet();
    private Instant schedulesCheckedAt = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    public StandIn(KubernetesClient client, Storage storage) {
        this.client = client;
        this.storage = storage;
        this.kubelet = new Kubelet(client);
        Stream.concat(
                        DECLARATIVE.stream(),
                        Stream.of(
                                Cluster.class,
                                Backup.class,
                                ScheduledBackup.class,
                                ObjectStore.class,
                                Pooler.class,
                                Job.class,
                                Pod.class,
                                VolumeSnapshot.class,
                                VolumeSnapshotContent.class,
                                PersistentVolume.class,
                                PersistentVolumeClaim.class))
                .forEach(this::watch);
        clock.scheduleWithFixedDelay(this::dispatch, 0, 30, TimeUnit.MILLISECONDS);
        clock.scheduleWithFixedDelay(this::checkSchedules, 1, 1, TimeUnit.SECONDS);
        clock.scheduleWithFixedDelay(
                () -> lives.values().stream()
                        .filter(life -> life.postgres != null)
                        .forEach(life -> dirty.add(life.namespace)),
                1,
                1,
                TimeUnit.SECONDS);
    }

    private <T extends HasMetadata> void watch(Class<T> type) {
        SharedIndexInformer<T> informer = client.resources(type)
                .inAnyNamespace()
                .runnableInformer(0)
                .exceptionHandler((started, failure) -> true);
        informer.addEventHandler(new ResourceEventHandler<T>() {
            @Override
            public void onAdd(T object) {
                dirty.add(requireNonNullElse(object.getMetadata().getNamespace(), CLUSTER_SCOPE));
            }

            @Override
            public void onUpdate(T before, T object) {
                onAdd(object);
            }

            @Override
            public void onDelete(T object, boolean stateUnknown) {
                if (object instanceof VolumeSnapshot snapshot) {
                    snapshotter.deleted(snapshot);
                } else if (object instanceof PersistentVolumeClaim claim) {
                    disks.deleted(claim);
                }
                onAdd(object);
            }
        });
        informers.put(type, informer);
        informer.start();
    }

    private void checkSchedules() {
        while (schedulesCheckedAt.plusSeconds(1).isBefore(Instant.now())) {
            schedulesCheckedAt = schedulesCheckedAt.plusSeconds(1);
            for (HasMetadata object :
                    informers.get(ScheduledBackup.class).getStore().list()) {
                if (new Cron(((ScheduledBackup) object).getSpec().getSchedule()).firesAt(schedulesCheckedAt)) {
                    dueSchedules.add(object.getMetadata().getUid());
                    dirty.add(object.getMetadata().getNamespace());
                }
            }
        }
    }

    /** However many times were missed, a schedule catches up once. */
    boolean takeDue(ScheduledBackup schedule) {
        return dueSchedules.remove(schedule.getMetadata().getUid());
    }

    void wakeAfter(String namespace, Duration wait) {
        clock.schedule(() -> dirty.add(namespace), wait.toMillis(), TimeUnit.MILLISECONDS);
    }

    public void fail(String namespace, Fault... added) {
        faults.computeIfAbsent(namespace, key -> ConcurrentHashMap.newKeySet()).addAll(List.of(added));
        dirty.add(namespace);
    }

    /** Stops the tenant's databases, and leaves its namespaces alone from now on. */
    public void abandon(String tenant) {
        lives.values().stream()
                .map(life -> life.namespace)
                .filter(namespace -> namespace.startsWith(tenant + "-"))
                .forEach(namespace -> fail(namespace, Fault.ABANDONED));
    }

    public void mend(String namespace) {
        faults.remove(namespace);
        dirty.add(namespace);
    }

    boolean has(String namespace, Fault fault) {
        return faults.getOrDefault(namespace, Set.of()).contains(fault);
    }

    /** Of the Cluster that the Service is named after. */
    public int portOf(String namespace, String service) {
        return lives.values().stream()
                .filter(life -> life.namespace.equals(namespace)
                        && service.startsWith(life.name + "-")
                        && life.postgres != null)
                .findFirst()
                .orElseThrow()
                .postgres
                .primary
                .port;
    }

    /** Runs a script in the folder of a claim's volume. A new claim gets one. */
    public String onVolume(String namespace, String claimName, String script) {
        PersistentVolumeClaim claim = client.persistentVolumeClaims()
                .inNamespace(namespace)
                .withName(claimName)
                .require();
        disks.bind(claim);
        Eventually.holds(() ->
                assertThat(disks.isBound(claim)).as("%s is bound", claimName).isTrue());
        return Programs.run(
                        "sh",
                        "-ec",
                        "cd \"$0\"; " + script,
                        disks.folderOf(claim).toString())
                .orThrow();
    }

    /** An operation needs PersistentVolumes even where there is no data. Its name begins with its database's namespace. */
    void bindVolumesFor(String operation) {
        lives.values().stream()
                .filter(life -> operation.startsWith(life.namespace + "-"))
                .forEach(life -> {
                    life.needsVolumes = true;
                    dirty.add(life.namespace);
                });
    }

    public boolean snapshotExists(String handle) {
        return Files.exists(storage.snapshot(handle));
    }

    Snapshotter snapshotter() {
        return snapshotter;
    }

    /** Not by the informer's index, which lacks an object while it is updated. A Cluster would lose its data. */
    <T extends HasMetadata> List<T> in(Class<T> type, String namespace) {
        return all(type).stream()
                .filter(object -> namespace.equals(object.getMetadata().getNamespace()))
                .toList();
    }

    void patchStatus(HasMetadata object, Object status) {
        client.resource(object)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Json.write(Map.of(
                                "metadata", Map.of("uid", object.getMetadata().getUid()), "status", status)));
    }

    private void dispatch() {
        for (String namespace : dirty) {
            if (busy.add(namespace)) {
                dirty.remove(namespace);
                workers.execute(() -> work(namespace));
            }
        }
    }

    private void work(String namespace) {
        try {
            reconcile(namespace);
        } catch (RuntimeException e) {
            LOG.info("{}: {}", namespace, e.toString());
            wakeAfter(namespace, Duration.ofMillis(500));
        } finally {
            busy.remove(namespace);
        }
    }

    private <T extends HasMetadata> List<T> all(Class<T> type) {
        return informers.get(type).getStore().list().stream().map(type::cast).toList();
    }

    private void reconcile(String namespace) {
        if (namespace.equals(CLUSTER_SCOPE)) {
            all(VolumeSnapshotContent.class).forEach(snapshotter::reconcile);
            all(PersistentVolume.class).forEach(disks::reconcile);
            return;
        }
        List<Cluster> clusters = in(Cluster.class, namespace).stream()
                .filter(cluster -> !cluster.isMarkedForDeletion() && !has(namespace, Fault.ABANDONED))
                .toList();
        Set<String> uids =
                clusters.stream().map(cluster -> cluster.getMetadata().getUid()).collect(Collectors.toSet());
        lives.forEach((uid, life) -> {
            if (life.namespace.equals(namespace) && !uids.contains(uid)) {
                lives.remove(uid).end();
            }
        });
        // As the kubelet does once a pod's processes have ended. A paused Cluster first stops the server.
        in(Pod.class, namespace).stream()
                .filter(pod -> pod.isMarkedForDeletion() && clusters.stream().noneMatch(pod::hasOwnerReferenceFor))
                .forEach(pod -> client.resource(pod).withGracePeriod(0).delete());
        if (!has(namespace, Fault.KEEPS_FINALIZERS) && !has(namespace, Fault.ABANDONED)) {
            DECLARATIVE.forEach(type -> in(type, namespace).stream()
                    .filter(child -> !child.getFinalizers().isEmpty()
                            && clusters.stream()
                                    .noneMatch(cluster -> Children.isOf(
                                            child, cluster.getMetadata().getName())))
                    .forEach(child -> Children.setFinalizers(client, child, List.of())));
        }
        clusters.forEach(
                cluster -> lives.computeIfAbsent(cluster.getMetadata().getUid(), uid -> new Life(this, cluster))
                        .reconcile(cluster));
        if (!has(namespace, Fault.ABANDONED)) {
            volumeJobs.reconcile(namespace, uids.stream().map(lives::get).toList());
        }
    }

    @Override
    public void close() {
        informers.values().forEach(SharedIndexInformer::stop);
        clock.shutdownNow();
        workers.shutdownNow();
        lives.values().forEach(Life::end);
        kubelet.close();
        client.close();
    }
}
