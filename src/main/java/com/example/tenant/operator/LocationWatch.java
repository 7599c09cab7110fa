package com.example.tenant.operator;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Json;
import com.example.tenant.model.LocationRecord;
import com.example.tenant.model.Marks;
import com.example.tenant.model.StoreFacts;
import com.example.tenant.model.Stores;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.util.Optional;

/** Keeps the {@link LocationRecord} of each live database's store, whether or not its settings can be applied. */
record LocationWatch(Kube kube) {
    /** The operator's own repair of the store raises no event. */
    private static final Duration POLL = Duration.ofSeconds(2);

    void run(Pass pass) {
        for (TenantArchive archive : kube.caches().of(TenantArchive.class, pass.name())) {
            ArchiveSpec spec = archive.getSpec();
            if (spec.objectStore() != null && spec.lostAt() == null) {
                pass.attempt(Aspect.BACKUP, spec.namespace(), () -> watch(pass, archive));
            }
        }
    }

    private void watch(Pass pass, TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        Optional<ClusterFacts> cluster = Optional.ofNullable(
                        kube.caches().get(Cluster.class, spec.namespace(), spec.clusterName()))
                .map(ClusterFacts::of)
                .filter(facts -> Archives.describes(archive, facts));
        ObjectStore store =
                cluster.isEmpty() ? null : kube.caches().get(ObjectStore.class, spec.namespace(), spec.clusterName());
        if (store == null) {
            return;
        }
        if (!cluster.get().archivesTo(spec)
                || !spec.clusterName().equals(cluster.get().store())
                || !StoreFacts.of(store).location().equals(Stores.location(spec.objectStore()))) {
            kube.writer().annotate(store, Marks.LOCATION, Json.write(LocationRecord.ASTRAY));
            pass.recheckIn(POLL);
        } else if (!LocationRecord.on(store).covers(store)) {
            kube.writer().annotate(store, Marks.LOCATION, Json.write(LocationRecord.begunAnew(store, pass.now)));
        }
    }
}
