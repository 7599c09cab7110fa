package com.example.tenant.removal.execute;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.gate.BackupRetention;
import com.example.tenant.removal.gate.Clearance;
import com.example.tenant.status.ReconcileContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deletes the Backups and snapshots that {@link BackupRetention} clears. */
public record BackupExpiry(Kube kube) {
    /** With no policy, no snapshot expires. The cache only says whether it is worth asking the API server. */
    public void run(
            ReconcileContext context, NamespaceInventory cached, ClusterFacts cluster, @Nullable String policy) {
        List<TenantArchive> known = kube.caches().of(TenantArchive.class, context.name(), cluster.namespace());
        List<Clearance> expected = BackupRetention.expired(cached, cluster, known, policy, context.now());
        if (expected.isEmpty()) {
            return;
        }
        NamespaceInventory live = InventoryReader.read(kube.live(), cluster.namespace());
        List<TenantArchive> archives = kube.live().of(TenantArchive.class, context.name());
        live.clusters().stream()
                .filter(same -> same.uid().equals(cluster.uid()))
                .flatMap(same -> BackupRetention.expired(live, same, archives, policy, context.now()).stream())
                .forEach(kube.remover()::remove);
    }
}
