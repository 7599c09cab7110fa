package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Seal;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.Scratch;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.LocationRecord;
import com.example.tenant.model.Marks;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.model.Site;
import com.example.tenant.model.StoreFacts;
import com.example.tenant.postgres.ObjectStores;
import com.example.tenant.postgres.RestoredSnapshots;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Secret;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotClass;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a namespace access to backups: lastingly to its own, and to another life's while a restore runs. */
record StoreAccess(Kube kube, Lookups lookups) {

    void own(DatabaseSettings settings, @Nullable StoreConfig store) {
        if (store == null) {
            return;
        }
        Site site = settings.site();
        kube.caches().require(ObjectStore.class);
        List<Secret> credentials = credentials(site, store);
        apply(ObjectStores.desired(
                site.metadata(settings.clusterName(), Component.BACKUP),
                store,
                requireNonNull(settings.backup()).retentionPolicy(),
                settings.sidecar()));
        kube.applier().prune(site.namespace(), Component.BACKUP, credentials, List.of(Secret.class));
    }

    /** An edit of the operator's own that leaves the location alone voids no backup. */
    private void apply(ObjectStore desired) {
        ObjectStore before = kube.caches()
                .get(
                        ObjectStore.class,
                        desired.getMetadata().getNamespace(),
                        desired.getMetadata().getName());
        LocationRecord record = before == null ? LocationRecord.NEW : LocationRecord.on(before);
        desired.getMetadata().getAnnotations().put(Marks.LOCATION, Json.write(record));
        ObjectStore after = kube.applier().apply(desired);
        if (before != null
                && record.covers(before)
                && record.afterOwnEdit().covers(after)
                && StoreFacts.of(before).location().equals(StoreFacts.of(after).location())) {
            kube.writer().annotate(after, Marks.LOCATION, Json.write(record.afterOwnEdit()));
        }
    }

    /** Needs only the archives, so rotated credentials still arrive when the settings are unusable or gone. */
    void renewCredentials(Pass pass, List<ClusterFacts> clusters) {
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, pass.name());
        clusters.stream()
                .flatMap(cluster -> Archives.find(archives, cluster).stream())
                .map(TenantArchive::getSpec)
                .filter(spec -> spec.objectStore() != null)
                .forEach(spec -> pass.attempt(
                        Aspect.BACKUP,
                        spec.namespace(),
                        () -> credentials(Site.of(spec), requireNonNull(spec.objectStore()))));
    }

    private List<Secret> credentials(Site site, StoreConfig store) {
        return kube.applier()
                .applyAll(ObjectStores.credentials(
                        store, lookups.secrets(site.tenant()), name -> site.metadata(name, Component.BACKUP)));
    }

    void lend(
            RestoreSource source,
            String cluster,
            ResourceRequirements sidecar,
            Function<String, @Nullable Secret> originals,
            Function<String, ObjectMeta> metadata) {
        StoreConfig store = source.spec().objectStore();
        if (store != null) {
            kube.applier().applyAll(ObjectStores.origin(cluster, store, sidecar, originals, metadata));
        }
        source.snapshots()
                .forEach(snapshot -> kube.applier()
                        .applyAll(RestoredSnapshots.desired(cluster, snapshot, classIfPresent(snapshot), metadata)));
    }

    /** A content that names a missing class never becomes ready. Where the class exists, the driver may need its Secrets. */
    private @Nullable String classIfPresent(Seal.Snapshot snapshot) {
        return snapshot.className() != null
                        && kube.live().get(VolumeSnapshotClass.class, null, snapshot.className()) != null
                ? snapshot.className()
                : null;
    }

    void lend(RestoreSource source, DatabaseSettings settings) {
        lend(
                source,
                settings.clusterName(),
                settings.sidecar(),
                lookups.secrets(settings.site().tenant()),
                name -> settings.site().metadata(name, Component.RESTORE));
    }

    void takeBack(String namespace) {
        kube.applier().prune(namespace, Component.RESTORE, List.of(), List.of(ObjectStore.class, Secret.class));
    }

    /** The source's ObjectStore stays, since the Cluster still names it. */
    void takeBackCredentials(String namespace) {
        kube.applier().prune(namespace, Component.RESTORE, List.of(), List.of(Secret.class));
    }

    /** Snapshot contents are cluster-scoped, so they do not go with their namespace. */
    void takeBackSnapshots(String owner, Predicate<String> namespaceStillRestores) {
        for (VolumeSnapshotContent content : kube.caches().of(VolumeSnapshotContent.class, owner)) {
            var bound = content.getSpec().getVolumeSnapshotRef();
            if (!namespaceStillRestores.test(bound.getNamespace())) {
                Scratch.borrowed(
                                content, kube.caches().get(VolumeSnapshot.class, bound.getNamespace(), bound.getName()))
                        .forEach(kube.remover()::remove);
            }
        }
    }
}
