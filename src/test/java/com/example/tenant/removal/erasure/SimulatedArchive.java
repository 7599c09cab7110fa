package com.example.tenant.removal.erasure;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Sample;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** One life of a database: its archive, and what is really so. */
final class SimulatedArchive {
    static final String PATH = "s3://backups/acme";

    final String name;
    final String folder;
    TenantArchive archive;

    boolean clusterRemains = true;
    boolean read;
    boolean intact = true;
    boolean duplicated;

    /** When people were warned of each date since the last hold, by the true time. */
    final Map<String, Instant> warnings = new HashMap<>();

    /** The dates for which someone waived the warning since then. */
    final Set<String> consents = new HashSet<>();

    /** The snapshots that the storage system has, by handle. */
    final Set<String> bytes = new TreeSet<>();

    final List<SnapshotFacts> snapshots = new ArrayList<>();
    final List<ErasureEvidence.Content> contents = new ArrayList<>();
    final List<ErasureEvidence.Disk> disks = new ArrayList<>();

    /** What only the running operator knows. */
    Eraser.Outcome outcome;

    SimulatedArchive(int life, Instant now) {
        name = "acme-prod-" + life;
        // Each folder's name begins with that of the one before.
        folder = "db-" + "1".repeat(life);
        archive = Archives.of(
                new ObjectMetaBuilder().withName(name).withUid("uid-" + life).build(),
                Json.as(
                        Map.of(
                                "tenant",
                                "acme",
                                "environment",
                                "prod",
                                "namespace",
                                "acme-prod",
                                "clusterName",
                                "db",
                                "life",
                                life,
                                "createdAt",
                                Times.stamp(now),
                                "clusterUID",
                                "cluster-" + life,
                                "serverName",
                                folder,
                                "method",
                                "plugin",
                                "objectStore",
                                Map.of("destinationPath", PATH)),
                        ArchiveSpec.class));
        edit("installation: here");
    }

    boolean pathIsWrong() {
        return !spec().objectStore().destinationPath().equals(PATH);
    }

    /** The object is lost, and made again from an export that knows of no hold and no erasure. */
    void importAgain(String path) {
        archive = Archives.of(
                new ObjectMetaBuilder()
                        .withName(name)
                        .withUid(archive.getMetadata().getUid() + "+")
                        .build(),
                spec());
        edit("{holds: null, erasure: null, objectStore: {destinationPath: '%s'}}", path);
        outcome = null;
        warnings.clear();
        consents.clear();
    }

    static ObjectRef ref(Class<? extends HasMetadata> type, String name) {
        return new ObjectRef(type, null, name, "uid-" + name, "1", Instant.EPOCH, null, List.of(), List.of());
    }

    ArchiveSpec spec() {
        return archive.getSpec();
    }

    Expiry expiry() {
        return Archives.state(archive).expiry();
    }

    void edit(String yaml, Object... arguments) {
        archive = Archives.withSpec(
                archive,
                Json.as(
                        Sample.withoutNulls(Json.merge(spec(), Sample.yaml(yaml.formatted(arguments)))),
                        ArchiveSpec.class));
    }

    /** {@code kinds} has a for a snapshot that is still in its namespace, b for a bare content, and c for one on another cluster. */
    void seal(Instant now, String keepFor, String kinds) {
        List<Seal.Snapshot> sealed = new ArrayList<>();
        for (char kind : kinds.toCharArray()) {
            String handle = name + kind;
            bytes.add(handle);
            ObjectRef content = ref(VolumeSnapshotContent.class, handle);
            ObjectRef snapshot = kind == 'a' ? ref(VolumeSnapshot.class, "snapshot-" + handle) : null;
            if (snapshot != null) {
                snapshots.add(new SnapshotFacts(
                        snapshot,
                        null,
                        true,
                        Map.of(),
                        Map.of(),
                        new SnapshotFacts.Content(content, true, handle, "csi", null, null)));
            } else {
                sealed.add(new Seal.Snapshot(handle, handle, "csi", null, null, Map.of(), Map.of()));
            }
            if (kind != 'c') {
                contents.add(new ErasureEvidence.Content(content, handle, snapshot, true, true));
            }
        }
        if (!kinds.isEmpty()) {
            disks.add(new ErasureEvidence.Disk(ref(PersistentVolume.class, "disk-" + name), "claim", true));
        }
        archive = Archives.sealed(
                archive,
                SealBuilder.builder()
                        .basis(Seal.Basis.FINAL)
                        .sealedAt(Times.stamp(now))
                        .backupName("final")
                        .backupID(ErasureWorld.BACKUP)
                        .snapshots(sealed)
                        .clearedUIDs(List.of("claim"))
                        .retainedVolumes(
                                disks.stream().map(disk -> disk.ref().name()).toList())
                        .build()
                        .forErasure(keepFor, null),
                spec().clusterUID());
    }

    void setDate(Instant date) {
        archive = Archives.withEraseAfter(archive, date == null ? null : Times.stamp(date));
    }

    void eraseNow(Instant now) {
        setDate(now);
        consents.add(spec().eraseAfter());
        archive.setMetadata(archive.getMetadata().toBuilder()
                .addToAnnotations(MetadataKeys.ERASE_NOW, ExpirySchedule.eraseNowValue(archive))
                .build());
    }

    void hold(boolean held) {
        archive = Archives.withHolds(archive, held ? List.of(new Hold("case", "a court")) : List.of());
    }

    void inspect(Instant at, String walUntil) {
        archive = Archives.inspected(
                archive,
                new Inspection(
                        at.toString(),
                        intact ? Inspection.Verdict.INTACT : Inspection.Verdict.DAMAGED,
                        null,
                        null,
                        new Inspection.Contents(
                                at.toString(),
                                List.of(new Inspection.Range(walUntil, walUntil, "id", true, null, null, null, null)),
                                List.of(new Inspection.BaseBackup("id", walUntil, walUntil, 1, null)),
                                1,
                                List.of(),
                                !intact,
                                null,
                                null,
                                null),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null),
                true);
    }
}
