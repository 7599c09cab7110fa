package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.ArchiveSpecBuilder;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.WalPosition;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One environment of the {@link World}: what the API server would show of it, and the truth behind that. */
final class SimulatedDatabase {

    /** The archiver is so far behind that CloudNativePG would give up waiting for it at a stop. */
    boolean archiverLags;
    /** A job inside the server commits, whoever is shut out. */
    boolean runsJobs;

    String stoppedAt;
    Instant tablespacesSince = Instant.MIN;

    final World world;
    final String namespace;
    final String uid;
    final List<Taken> backups = new ArrayList<>();
    final List<VolumeFacts> volumes = new ArrayList<>();
    final List<ObjectRef> databaseObjects = new ArrayList<>();
    final List<ClusterFacts> foreign = new ArrayList<>();
    final Set<String> addresses = new HashSet<>();
    List<InstanceFacts> pods = new ArrayList<>();
    TenantArchive archive;
    /** The archive without a database that its removal has made, if any. */
    TenantArchive record;

    ObjectRef cluster;
    ObjectRef namespaceRef;
    GateState gate = GateState.UNTOUCHED;
    ClusterPhase phase = ClusterPhase.HEALTHY;
    TenantStatus.Extent extent = TenantStatus.Extent.ENVIRONMENT;
    Boolean archiving = true;
    String serverName = "server";
    String primary = "db-1";
    String token;
    Long timeline = 1L;
    boolean ephemeral;
    boolean snapshotsWentWithVolume;
    boolean hasSuccessor;
    boolean lost;
    boolean hibernated;
    boolean fenced;
    boolean rejects;
    boolean settled = true;
    /** Unlike the condition, which changes only when WAL is next archived. */
    boolean storeDown;

    /** The database reaches its store, and the operator does not. */
    boolean storeHidden;

    Instant storeSince = Instant.MIN;
    long generation = 1;
    long instances = 1;
    int commits;
    int archivedCommits;
    int looks;

    SimulatedDatabase(World world, String namespace, BackupConfig.Method method, String endpoint) {
        this.world = world;
        this.namespace = namespace;
        namespaceRef = world.ref(Namespace.class, null, namespace);
        cluster = world.ref(Cluster.class, namespace, "db");
        uid = cluster.uid();
        databaseObjects.add(world.ref(ScheduledBackup.class, namespace, "db"));
        restart();
        StoreConfig store = endpoint == null
                ? null
                : new StoreConfig("s3://backups", endpoint, null, null, null, null, null, null, null, null);
        archive = Archives.of(
                new ObjectMetaBuilder().withName("archive-" + namespace).build(),
                ArchiveSpecBuilder.builder()
                        .tenant("acme")
                        .environment(namespace)
                        .life(1)
                        .createdAt(world.now.toString())
                        .namespace(namespace)
                        .clusterName("db")
                        .clusterUID(uid)
                        .tenantSpec(Json.object())
                        .storage(new Sizing.Storage(null, null, null))
                        .databases(List.of(new ArchiveSpec.Held("app", "app")))
                        .method(method)
                        .objectStore(store)
                        .serverName("server")
                        .build());
        inspecting(InspectionMode.OFF);
        addVolume("db", false);
    }

    SimulatedDatabase inspecting(InspectionMode mode) {
        archive = World.edited(archive, spec -> spec.putPOJO("inspection", mode));
        return this;
    }

    /** What the archive's reconciler would record. */
    void inspect(String request) {
        List<Inspection.BaseBackup> bases = backups.stream()
                .filter(backup -> backup.phase.equals("completed") && backup.inArchive)
                .map(backup -> new Inspection.BaseBackup(
                        "id-" + backup.ref.name(), null, null, 0, backup.damaged ? "a segment is missing" : null))
                .toList();
        List<String> problems = bases.stream()
                .flatMap(base -> Stream.ofNullable(base.problem()))
                .toList();
        Inspection last = archive.getStatus().inspection();
        boolean unreadable = storeDown || storeHidden;
        archive = Archives.inspected(
                archive,
                new Inspection(
                        world.now.toString(),
                        unreadable
                                ? Inspection.Verdict.UNREADABLE
                                : problems.isEmpty() ? Inspection.Verdict.INTACT : Inspection.Verdict.DAMAGED,
                        unreadable ? "cannot connect" : null,
                        unreadable
                                ? Optional.ofNullable(last)
                                        .map(Inspection::unreadableSince)
                                        .orElse(world.now.toString())
                                : null,
                        unreadable
                                ? (last == null ? null : last.contents())
                                : new Inspection.Contents(
                                        world.now.toString(),
                                        List.of(),
                                        bases,
                                        0,
                                        problems,
                                        false,
                                        segment(archivedCommits),
                                        null,
                                        null),
                        null,
                        request,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null),
                true);
        looks++;
    }

    /** Each commit fills a segment. */
    private String segment(int commit) {
        return "%08X%016X".formatted(timeline, commit);
    }

    /** What the Job would read from its volume. */
    DatabaseEnd end() {
        return new DatabaseEnd(
                facts().shutdownId(),
                null,
                new WalPosition(segment(commits), "0/" + commits),
                archivedCommits < commits ? segment(archivedCommits + 1) : null,
                false,
                null);
    }

    VolumeFacts addVolume(String ofCluster, boolean initializing) {
        ObjectRef claim = world.ref(
                PersistentVolumeClaim.class,
                namespace,
                requireNonNullElse(ofCluster, "files") + "-" + (volumes.size() + 1));
        ObjectRef disk = snapshots() || world.bindsEveryClaim
                ? world.ref(PersistentVolume.class, null, "disk-" + world.nextId())
                : null;
        RetainedVolume entry = disk == null
                ? null
                : new RetainedVolume(
                        disk.name(),
                        disk.uid(),
                        ofCluster == null ? RetainedVolume.Use.APPLICATION : RetainedVolume.Use.DATABASE,
                        "Delete",
                        null,
                        new RetainedVolume.Claim(
                                claim.name(),
                                claim.uid(),
                                ofCluster == null ? null : Map.of(Cnpg.CLUSTER, ofCluster),
                                null,
                                null,
                                null,
                                null,
                                null),
                        null,
                        RetainedVolume.State.RETAINED,
                        null,
                        null,
                        null);
        var volume = new VolumeFacts(claim, ofCluster, initializing, disk, false, entry, null, false);
        volumes.add(volume);
        return volume;
    }

    void retain(ObjectRef disk, String forArchive) {
        volumes.replaceAll(volume -> disk.equals(volume.disk())
                ? new VolumeFacts(
                        volume.ref(),
                        volume.cluster(),
                        volume.initializing(),
                        disk,
                        true,
                        volume.entry(),
                        forArchive,
                        false)
                : volume);
    }

    /** The claims of the primary and of the application, whose volumes must outlive them. */
    Stream<VolumeFacts> precious() {
        return volumes.stream()
                .filter(volume -> volume.disk() != null
                        && (volume.cluster() == null
                                ? extent == TenantStatus.Extent.ENVIRONMENT
                                        && world.applicationVolumes == DeletionSpec.Policy.RETAIN
                                : volume.ref().name().equals(primary)));
    }

    /** Its snapshots live inside its first volume. */
    void removeVolumes(Predicate<VolumeFacts> which) {
        if (!Optionals.isTrue(archive.getSpec().independentSnapshots())
                && volumes.stream()
                        .anyMatch(volume ->
                                which.test(volume) && volume.ref().name().equals("db-1") && !volume.diskRetained())) {
            snapshotsWentWithVolume = true;
        }
        volumes.removeIf(which);
    }

    /** Points the store elsewhere and back, with the operator noting the edit. Whatever was written meanwhile is astray. */
    void misdirectStore() {
        backups.forEach(backup -> backup.laterWalInArchive = false);
        headOfQueue().ifPresent(backup -> backup.inArchive = false);
        storeSince = world.now.plusSeconds(11);
    }

    boolean snapshots() {
        return archive.getSpec().method() == BackupConfig.Method.VOLUME_SNAPSHOT;
    }

    void touch() {
        if (cluster != null) {
            cluster = World.changed(cluster, cluster.deletingSince(), cluster.owners());
        }
    }

    void restart() {
        if (!pods.isEmpty() && storeDown) {
            archiving = false;
        } else if (!pods.isEmpty() && Optionals.isTrue(archiving) && !archiverLags) {
            archivedCommits = commits;
        }
        stoppedAt = hibernated ? world.nextId() : null;
        pods = hibernated ? List.of() : List.of(new InstanceFacts(primary, world.nextId(), "db", true, token));
        touch();
    }

    /** Sessions from before a shut-out go on until their pod is replaced. */
    boolean acceptsCommits() {
        return cluster != null
                && primary != null
                && pods.stream()
                        .anyMatch(pod -> !rejects
                                || (runsJobs && archive.getSpec().objectStore() != null)
                                || !Objects.equals(pod.restartToken(), token));
    }

    Taken request(String purpose) {
        var backup = new Taken();
        backup.ref = world.ref(Backup.class, namespace, "backup-" + world.nextId());
        backup.purpose = purpose;
        backup.method = Cnpg.method(archive.getSpec().method());
        backup.cold = archive.getSpec().objectStore() == null;
        backups.add(backup);
        return backup;
    }

    Taken complete(Taken backup) {
        backup.phase = "completed";
        backup.life = uid;
        backup.pod = primary;
        backup.timeline = timeline;
        backup.stoppedAt = world.now;
        backup.commits = commits;
        return backup;
    }

    Taken goodBackup() {
        return complete(request(null));
    }

    Taken newest() {
        return backups.get(backups.size() - 1);
    }

    Optional<Taken> headOfQueue() {
        return backups.stream()
                .filter(backup -> backup.listed && !backup.phase.matches("completed|failed"))
                .findFirst();
    }

    /** One step of a CNPG that works. */
    void runCnpg() {
        if (cluster == null) {
            return;
        }
        if (hibernated != pods.isEmpty()
                || pods.stream().anyMatch(pod -> !Objects.equals(pod.restartToken(), token) || !pod.ready())) {
            restart();
        } else if (!hibernated && !storeDown && Optionals.isTrue(archiving)) {
            headOfQueue().filter(backup -> backup.phase.isEmpty()).ifPresent(this::complete);
        }
    }

    ClusterFacts facts() {
        boolean store = archive.getSpec().objectStore() != null;
        return new ClusterFacts(
                cluster,
                generation,
                archive.getMetadata().getName(),
                phase,
                phase.name(),
                instances,
                pods.size(),
                primary,
                settled && primary != null,
                primary != null,
                timeline,
                archiving,
                "exit status 4",
                store ? "db" : null,
                store ? serverName : null,
                hibernated,
                hibernated && pods.isEmpty(),
                fenced,
                store,
                stoppedAt,
                tablespacesSince,
                rejects,
                token,
                gate);
    }

    NamespaceInventory inventory() {
        List<BackupFacts> listed = new ArrayList<>();
        List<SnapshotFacts> snapshots = new ArrayList<>();
        for (Taken backup : backups) {
            String name = backup.ref.name();
            boolean hasSnapshot = snapshots() && backup.phase.equals("completed");
            if (backup.listed) {
                listed.add(new BackupFacts(
                        backup.ref,
                        "db",
                        backup.method,
                        backup.onPrimary,
                        backup.cold,
                        backup.phase,
                        "exit status 4",
                        "id-" + name,
                        backup.stoppedAt,
                        backup.life,
                        backup.pod,
                        backup.timeline,
                        hasSnapshot ? List.of(name) : List.of(),
                        backup.purpose,
                        null));
            }
            if (hasSnapshot) {
                var content = new SnapshotFacts.Content(
                        new ObjectRef(
                                VolumeSnapshotContent.class,
                                null,
                                name,
                                "content-" + name,
                                "1",
                                world.now,
                                null,
                                List.of(),
                                List.of()),
                        backup.contentRetained,
                        "handle-" + name,
                        "driver",
                        null,
                        null);
                snapshots.add(new SnapshotFacts(
                        new ObjectRef(
                                VolumeSnapshot.class,
                                namespace,
                                name,
                                "snapshot-" + name,
                                "1",
                                backup.ref.createdAt(),
                                null,
                                backup.snapshotOwners,
                                List.of()),
                        "db-1",
                        backup.snapshotReady,
                        Map.of(Cnpg.BACKUP_NAME, name),
                        Map.of(Cnpg.CLUSTER_MANIFEST, "{\"metadata\": {\"uid\": \"" + backup.life + "\"}}"),
                        content));
            }
        }
        return new NamespaceInventory(
                Stream.concat(cluster == null ? Stream.empty() : Stream.of(facts()), foreign.stream())
                        .toList(),
                List.copyOf(volumes),
                listed,
                snapshots);
    }

    Evidence.NamespaceEvidence place() {
        return namespaceRef == null
                ? Evidence.NamespaceEvidence.GONE
                : new Evidence.NamespaceEvidence(
                        namespaceRef,
                        inventory(),
                        pods,
                        archive.getSpec().objectStore() == null
                                ? Map.of()
                                : Map.of(
                                        "db",
                                        new StoreFacts(
                                                StoreLocation.of(
                                                        archive.getSpec().objectStore()),
                                                storeSince)),
                        Set.copyOf(addresses),
                        List.copyOf(databaseObjects),
                        "a finalizer remains");
    }
}
