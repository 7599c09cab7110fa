package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.ErasureEvidence;
import com.example.tenant.removal.erasure.Readers;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the erasure gate's evidence from the API server, and throws where it cannot. The caches only say where to look:
 * for other tenants' archives that name the same backups, and for the contents of a snapshot.
 */
record ErasureReads(Kube kube) {
    /** Without it a content is deleted before the driver is called. The controller adds it only to bound contents. */
    static final String CONTENT_FINALIZER = "snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection";

    /** The driver is called only for a content whose snapshot this annotation marks as deleted. */
    static final String SNAPSHOT_GONE = "snapshot.storage.kubernetes.io/volumesnapshot-being-deleted";

    /** The archive's own tenant, and those that may restore it. */
    record TenantsWithAccess(List<Tenant> tenants, List<TenantArchive> archives, List<String> readers) {}

    TenantsWithAccess tenantsWithAccess(TenantArchive archive) {
        LiveView live = kube.live();
        List<String> names = Stream.concat(
                        Stream.of(archive.tenant()),
                        Optionals.orEmpty(archive.getSpec().restorableBy()).stream())
                .distinct()
                .toList();
        // Read in the order in which a restore creates these, so that one which advances meanwhile is still seen.
        List<Tenant> tenants = names.stream()
                .flatMap(name -> live.find(Tenant.class, name).stream())
                .toList();
        tenants.forEach(tenant -> Unreadable.problem(tenant).ifPresent(problem -> {
            throw problem;
        }));
        List<RestoreDrill> drills = kube.caches().namesOf(RestoreDrill.class, archive.name()).stream()
                .flatMap(name -> live.find(RestoreDrill.class, name).stream())
                .toList();
        List<Cluster> clusters = names.stream()
                .flatMap(name -> live.of(Cluster.class, name).stream())
                .toList();
        List<TenantArchive> archives = names.stream()
                .flatMap(name -> live.of(TenantArchive.class, name).stream())
                .toList();
        return new TenantsWithAccess(
                tenants,
                archives,
                Readers.of(
                        archive,
                        tenants,
                        clusters,
                        archives,
                        drills,
                        DatabaseOperations.using(kube.caches(), archive),
                        kube.now()));
    }

    ErasureEvidence evidence(TenantArchive archive, Eraser.@Nullable Outcome store, String installation, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        TenantsWithAccess access = tenantsWithAccess(archive);
        NamespaceInventory inventory = InventoryReader.read(kube.live(), spec.namespace());
        List<SnapshotFacts> snapshots = inventory.snapshotsOf(Lineage.of(archive, access.archives()));
        return new ErasureEvidence(
                archive,
                Stream.concat(
                                access.archives().stream(),
                                kube.caches().allOrFail(TenantArchive.class).stream()
                                        .filter(other -> ErasureEvidence.overlap(spec, other.getSpec())))
                        .toList(),
                access.archives().stream()
                        .filter(other -> isBackedUp(other, access, now))
                        .map(other -> other.name())
                        .collect(Collectors.toSet()),
                Readers.databaseRemains(archive, access.tenants(), inventory.clusters()),
                access.readers(),
                snapshots,
                contents(ErasureEvidence.handles(spec, snapshots)),
                spec.unlistedSnapshotVolumes()
                        .flatMap(name -> kube.live().find(PersistentVolume.class, name).stream())
                        .map(ErasureReads::disk)
                        .toList(),
                store,
                installation);
    }

    private boolean isBackedUp(TenantArchive other, TenantsWithAccess access, Instant now) {
        if (other.seal() != null || LastInspection.of(other).authoritative()) {
            return false;
        }
        NamespaceInventory inventory =
                InventoryReader.read(kube.live(), other.getSpec().namespace());
        return inventory.goodBackups(Lineage.of(other, access.archives()), now).stream()
                .anyMatch(backup -> backup.snapshots().isEmpty() || inventory.hasSnapshotsOf(backup));
    }

    private List<ErasureEvidence.Content> contents(Set<String> handles) {
        if (handles.isEmpty()) {
            return List.of();
        }
        kube.caches().require(VolumeSnapshotContent.class);
        return kube.caches().allOrFail(VolumeSnapshotContent.class).stream()
                .filter(cached -> handles.contains(handle(cached)))
                .map(cached -> cached.getMetadata().getName())
                .flatMap(name -> kube.live().find(VolumeSnapshotContent.class, name).stream())
                .map(this::content)
                .toList();
    }

    private static String handle(VolumeSnapshotContent content) {
        return content.getStatus() != null && content.getStatus().getSnapshotHandle() != null
                ? content.getStatus().getSnapshotHandle()
                : requireNonNullElse(content.getSpec().getSource().getSnapshotHandle(), "");
    }

    private ErasureEvidence.Content content(VolumeSnapshotContent content) {
        var claim = content.getSpec().getVolumeSnapshotRef();
        VolumeSnapshot bound = kube.live().get(VolumeSnapshot.class, claim.getNamespace(), claim.getName());
        return new ErasureEvidence.Content(
                ObjectRef.of(content),
                handle(content),
                bound != null && isBoundTo(bound, content.getMetadata().getName()) ? ObjectRef.of(bound) : null,
                content.getStatus() != null && content.getStatus().getSnapshotHandle() != null,
                !"Delete".equals(content.getSpec().getDeletionPolicy())
                        || MetadataKeys.annotation(content, SNAPSHOT_GONE) == null
                        || !content.hasFinalizer(CONTENT_FINALIZER));
    }

    /** Checks the binding, because a later snapshot of the same name has another content. */
    private static boolean isBoundTo(VolumeSnapshot snapshot, String content) {
        return content.equals(snapshot.getSpec().getSource().getVolumeSnapshotContentName())
                || (snapshot.getStatus() != null
                        && content.equals(snapshot.getStatus().getBoundVolumeSnapshotContentName()));
    }

    private static ErasureEvidence.Disk disk(PersistentVolume volume) {
        var claim = volume.getSpec().getClaimRef();
        // Failed is a released volume that its driver could not delete.
        boolean released = volume.getStatus() != null
                && List.of("Released", "Failed")
                        .contains(String.valueOf(volume.getStatus().getPhase()));
        return new ErasureEvidence.Disk(
                ObjectRef.of(volume),
                released && claim != null ? claim.getUid() : null,
                !"Delete".equals(volume.getSpec().getPersistentVolumeReclaimPolicy()));
    }
}
