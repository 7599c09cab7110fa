package com.example.tenant.adoption;

import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;

/** Reads a Cluster that is to be adopted, and the related objects in its namespace. */
@Shell
public final class RunningClusters {
    private RunningClusters() {}

    public static RunningCluster read(LiveView live, Cluster cluster) {
        String namespace = cluster.getMetadata().getNamespace();
        String name = cluster.getMetadata().getName();
        return new RunningCluster(
                cluster,
                LiveView.ifInstalled(() -> live.in(ObjectStore.class, namespace)),
                live.in(ScheduledBackup.class, namespace),
                new ClusterObjects(live, cluster).list(PersistentVolumeClaim.class),
                CopyClusters.withoutCopies(live.in(Cluster.class, namespace)).stream()
                        .filter(other -> !other.getMetadata().getName().equals(name))
                        .toList());
    }
}
