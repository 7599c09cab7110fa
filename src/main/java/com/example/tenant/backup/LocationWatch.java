package com.example.tenant.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.LocationRecord;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.cnpg.TablespaceRecord;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Updates each live database's {@link LocationRecord} and {@link TablespaceRecord}, even if its settings fail. */
@Shell
public record LocationWatch(Kube kube) {
    /** Polling is needed because the operator's own repair of the ObjectStore triggers no reconcile. */
    private static final Duration POLL = Duration.ofSeconds(2);

    public void run(ReconcileContext context, String namespace) {
        context.attempt(ConditionType.BACKUP, namespace, () -> {
            for (Cluster cluster : kube.caches().in(Cluster.class, namespace)) {
                TablespaceRecord.due(cluster, context.now())
                        .ifPresent(record ->
                                kube.writer().annotate(cluster, MetadataKeys.TABLESPACES, Json.write(record)));
            }
            List<TenantArchive> archives = kube.caches().of(TenantArchive.class, context.name(), namespace);
            for (TenantArchive archive : archives) {
                ArchiveSpec spec = archive.getSpec();
                if (spec.objectStore() != null && spec.lostAt() == null) {
                    watch(context, archive, archives);
                }
            }
        });
    }

    private void watch(ReconcileContext context, TenantArchive archive, List<TenantArchive> archives) {
        ArchiveSpec spec = archive.getSpec();
        Optional<ClusterFacts> cluster = kube.caches()
                .find(Cluster.class, spec.namespace(), spec.clusterName())
                .map(ClusterFacts::of)
                .filter(facts -> Lineage.archiveOf(archives, facts).equals(Optional.of(archive)));
        ObjectStore store =
                cluster.isEmpty() ? null : kube.caches().get(ObjectStore.class, spec.namespace(), spec.clusterName());
        if (store == null) {
            return;
        }
        if (!cluster.get().archivesTo(spec)
                || !spec.clusterName().equals(cluster.get().store())
                || !StoreFacts.of(store).isAt(spec.objectStore())) {
            kube.writer().annotate(store, MetadataKeys.LOCATION, Json.write(LocationRecord.UNVERIFIED));
            context.recheckIn(POLL);
        } else if (!LocationRecord.on(store).covers(store)) {
            kube.writer()
                    .annotate(store, MetadataKeys.LOCATION, Json.write(LocationRecord.restarted(store, context.now())));
        }
    }
}
