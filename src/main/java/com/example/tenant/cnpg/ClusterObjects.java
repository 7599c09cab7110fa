package com.example.tenant.cnpg;

import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what CloudNativePG has made for one Cluster, from the API server. */
@Shell
public record ClusterObjects(LiveView live, String namespace, String cluster) {
    public ClusterObjects(LiveView live, Cluster cluster) {
        this(live, cluster.getMetadata().getNamespace(), cluster.getMetadata().getName());
    }

    public static Instances instances(LiveView live, ClusterFacts cluster) {
        return new Instances(
                cluster,
                of(live, cluster).list(Pod.class).stream()
                        .filter(pod -> InstanceFacts.of(pod).isPresent())
                        .toList());
    }

    public static ClusterObjects of(LiveView live, ClusterFacts cluster) {
        return new ClusterObjects(live, cluster.namespace(), cluster.name());
    }

    /** {@code selectors} narrow the list by further labels. */
    public <T extends HasMetadata> List<T> list(Class<T> type, String... selectors) {
        return live.labelled(
                type,
                namespace,
                Stream.concat(Stream.of(Cnpg.CLUSTER + "=" + cluster), Stream.of(selectors))
                        .collect(Collectors.joining(",")));
    }
}
