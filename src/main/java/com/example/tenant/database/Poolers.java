package com.example.tenant.database;

import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.PoolerSpec;
import io.cnpg.postgresql.v1.poolerspec.Pgbouncer;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The Pooler. Its pods do not inherit the Cluster's resources or placement, so they get their own. */
public final class Poolers {
    private Poolers() {}

    public static List<Pooler> desired(DatabaseSettings settings) {
        DatabaseSettings.Pooling pooling = settings.pooler();
        if (pooling == null) {
            return List.of();
        }
        String name = Names.pooler(settings.clusterName());
        var spec = new PoolerSpec();
        spec.setCluster(new LocalObjectReference(settings.clusterName()));
        spec.setType("rw");
        spec.setInstances(settings.hibernated() ? 0L : pooling.instances());
        spec.setPgbouncer(new Pgbouncer());
        spec.getPgbouncer().setPoolMode(pooling.mode());
        Map<String, String> parameters = new TreeMap<>(Optionals.orEmpty(pooling.parameters()));
        // CloudNativePG salts each password anew when a primary starts, so PgBouncer's next login fails. By default it
        // would then refuse all clients for 15 seconds.
        parameters.putIfAbsent("server_login_retry", "0.2");
        spec.getPgbouncer().setParameters(parameters);
        spec.setTemplate(new PodTemplateSpec(
                null,
                new PodSpecBuilder()
                        .addNewContainer()
                        .withName("pgbouncer")
                        .withResources(pooling.resources())
                        .endContainer()
                        .addNewInitContainer()
                        .withName("bootstrap-controller")
                        .withResources(pooling.resources())
                        .endInitContainer()
                        .withNodeSelector(settings.placement().nodeSelector())
                        .withTolerations(Json.each(settings.placement().tolerations(), Toleration.class))
                        .withTopologySpreadConstraints(
                                Placements.spread(settings.placement(), Map.of("cnpg.io/poolerName", name)))
                        .build()));
        var pooler = new Pooler();
        pooler.setMetadata(settings.id().metadata(name, Component.DATABASE));
        pooler.setSpec(spec);
        return List.of(pooler);
    }

    /** Keeps one of several pods up during a node drain. A single pod gets no budget, which would block the drain. */
    public static List<PodDisruptionBudget> budget(DatabaseSettings settings) {
        if (settings.pooler() == null || settings.pooler().instances() < 2) {
            return List.of();
        }
        String name = Names.pooler(settings.clusterName());
        return List.of(new PodDisruptionBudgetBuilder()
                .withMetadata(settings.id().metadata(name, Component.DATABASE))
                .withNewSpec()
                .withNewMinAvailable(1)
                .withUnhealthyPodEvictionPolicy("AlwaysAllow")
                .withNewSelector()
                .addToMatchLabels("cnpg.io/poolerName", name)
                .endSelector()
                .endSpec()
                .build());
    }
}
