package com.example.tenant.cnpg;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.function.Predicate;

/** The pods of a Cluster's PostgreSQL instances. A Cluster's status lags behind them, and no watch reports them. */
public record Instances(ClusterFacts cluster, List<Pod> pods) {
    public List<InstanceFacts> facts() {
        return pods.stream().flatMap(pod -> InstanceFacts.of(pod).stream()).toList();
    }

    /** Whether the Cluster is healthy, and all its instances are ready and pass the test. */
    public boolean allReadyAnd(Predicate<Pod> test) {
        return cluster.phase() == ClusterPhase.HEALTHY
                && pods.size() >= cluster.instances()
                && facts().stream().allMatch(InstanceFacts::ready)
                && pods.stream().allMatch(test);
    }
}
