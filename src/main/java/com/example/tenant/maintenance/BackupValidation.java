package com.example.tenant.maintenance;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.LocationRecord;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.k8s.View;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;

/** Judges a running database's backups by the deletion gate's rules. */
@Shell
public final class BackupValidation {
    private BackupValidation() {}

    public static BackupFlaws of(View view, Cluster cluster, TenantArchive archive, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        ClusterFacts facts = ClusterFacts.of(cluster);
        ObjectStore store =
                spec.objectStore() == null ? null : view.get(ObjectStore.class, spec.namespace(), spec.clusterName());
        return new BackupFlaws(
                facts,
                spec,
                Lineage.current(view.of(TenantArchive.class, spec.tenant()), facts),
                InventoryReader.read(view, spec.namespace()),
                store == null || LocationRecord.on(store).inherited()
                        ? Instant.MIN
                        : StoreFacts.of(store).unchangedSince(),
                now);
    }
}
