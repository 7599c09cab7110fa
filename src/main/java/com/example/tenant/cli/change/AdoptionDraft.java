package com.example.tenant.cli.change;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.adoption.MatchingSettings;
import com.example.tenant.adoption.RunningCluster;
import com.example.tenant.adoption.RunningClusters;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.cli.common.Schemas;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Tenant that would adopt a namespace. Building the draft changes nothing in the cluster.
 *
 * @param before the existing Tenant, if there is one
 * @param running null where there is no Cluster to adopt
 */
record AdoptionDraft(
        @Nullable Tenant before,
        Tenant tenant,
        EnvironmentSettings environment,
        @Nullable RunningCluster running,
        @Nullable PostgresClass postgresClass) {

    record Choices(
            @Nullable String tenant,
            @Nullable String environment,
            @Nullable String cluster,
            @Nullable String className) {}

    static AdoptionDraft of(LiveView live, Namespace place, Choices choices) {
        String namespace = place.getMetadata().getName();
        String name = tenantFor(place, choices.tenant());
        Tenant before = live.get(Tenant.class, name);
        if (before != null && before.isMarkedForDeletion()) {
            throw new Problem(name + " is being deleted; wait until it has gone, or use kubectl tenant cancel");
        }
        Cluster cluster = clusterIn(live, namespace, choices.cluster());
        ObjectNode spec = before == null ? newSpec(name, cluster) : Json.tree(before.getSpec());
        ObjectNode entry = entryFor(spec, before, namespace, choices.environment());
        ObjectNode postgres = entry.withObjectProperty("postgres");
        if (cluster == null) {
            postgres.put("enabled", false);
            return validated(before, name, spec, namespace, null, null);
        }
        if (!TenantEdits.hasDatabase(spec, entry)) {
            postgres.put("enabled", true);
        }
        if (choices.className() != null) {
            postgres.put("className", choices.className());
        }
        String className =
                Json.merge(spec.get("postgres"), postgres).path("className").asText("default");
        PostgresClass postgresClass = live.find(PostgresClass.class, className)
                .orElseThrow(() -> new Problem("there is no PostgresClass " + className + "; name one with --class"));
        RunningCluster running = RunningClusters.read(live, cluster);
        if (name.equals(MetadataKeys.owner(cluster))) {
            postgres.setAll(MatchingSettings.adoptOnly(cluster));
        } else {
            JsonNode defaults = defaults(live, cluster);
            var inherited = Json.merge(postgresClass.getSpec(), spec.get("postgres"));
            postgres.setAll(new MatchingSettings(running, defaults, postgresClass.getSpec(), inherited).postgres());
        }
        return validated(before, name, spec, namespace, running, postgresClass);
    }

    private static String tenantFor(Namespace place, @Nullable String chosen) {
        String namespace = place.getMetadata().getName();
        String named = Optional.ofNullable(MetadataKeys.owner(place))
                .orElse(MetadataKeys.annotation(place, MetadataKeys.ADOPTABLE_BY));
        if (named != null && chosen != null && !named.equals(chosen)) {
            throw new Problem("the namespace " + namespace + " belongs or is offered to the tenant " + named);
        }
        return requireNonNullElse(named, requireNonNullElse(chosen, namespace));
    }

    private static @Nullable Cluster clusterIn(LiveView live, String namespace, @Nullable String chosen) {
        List<Cluster> clusters =
                CopyClusters.withoutCopies(LiveView.ifInstalled(() -> live.in(Cluster.class, namespace))).stream()
                        .filter(cluster -> chosen == null
                                || chosen.equals(cluster.getMetadata().getName()))
                        .toList();
        if (clusters.size() > 1) {
            throw new Problem(namespace + " has several Clusters; name one with --cluster: "
                    + clusters.stream()
                            .map(cluster -> cluster.getMetadata().getName())
                            .collect(Collectors.joining(", ")));
        }
        if (clusters.isEmpty() && chosen != null) {
            throw new Problem(namespace + " has no Cluster " + chosen);
        }
        return clusters.isEmpty() ? null : clusters.get(0);
    }

    private static ObjectNode newSpec(String name, @Nullable Cluster cluster) {
        ObjectNode spec = Json.object().put("displayName", name).put("namespacePrefix", Names.prefixFor(name));
        if (cluster != null) {
            spec.putObject("postgres").put("clusterName", cluster.getMetadata().getName());
        }
        return spec;
    }

    /** The environment entry that already uses the namespace, or a new entry. */
    private static ObjectNode entryFor(
            ObjectNode spec, @Nullable Tenant before, String namespace, @Nullable String chosen) {
        Optional<ObjectNode> present = Optional.ofNullable(before)
                .flatMap(tenant -> EnvironmentSettings.find(EnvironmentSettings.of(tenant), namespace))
                .flatMap(one -> TenantEdits.environment(spec, one.name()));
        if (present.isPresent()) {
            return present.get();
        }
        String name = requireNonNullElse(chosen, "default");
        if (TenantEdits.environment(spec, name).isPresent()) {
            throw new Problem("the Tenant has an environment " + name + " already; name another with --environment");
        }
        return spec.withArrayProperty("environments")
                .addObject()
                .put("name", name)
                .put("namespace", namespace);
    }

    /** The defaults that CNPG fills into a Cluster's spec, found with a dry run. */
    private static JsonNode defaults(LiveView live, Cluster cluster) {
        var bare = new Cluster();
        bare.setMetadata(new ObjectMetaBuilder()
                .withNamespace(cluster.getMetadata().getNamespace())
                .withGenerateName("defaults-")
                .build());
        bare.setSpec(Json.as(
                Json.tree(cluster.getSpec()).retain("imageName", "imageCatalogRef", "instances", "storage"),
                ClusterSpec.class));
        return Json.tree(live.client().resource(bare).dryRun().create().getSpec())
                .without("storage");
    }

    private static AdoptionDraft validated(
            @Nullable Tenant before,
            String name,
            ObjectNode spec,
            String namespace,
            @Nullable RunningCluster running,
            @Nullable PostgresClass postgresClass) {
        Tenant tenant = new Schemas().read(manifest(name, spec), Tenant.class);
        EnvironmentSettings environment = EnvironmentSettings.find(EnvironmentSettings.of(tenant), namespace)
                .orElseThrow();
        return new AdoptionDraft(before, tenant, environment, running, postgresClass);
    }

    ObjectNode manifest() {
        return manifest(tenant.name(), Json.sorted(tenant.getSpec()));
    }

    private static ObjectNode manifest(String name, JsonNode spec) {
        ObjectNode manifest = Json.object()
                .put("apiVersion", HasMetadata.getApiVersion(Tenant.class))
                .put("kind", HasMetadata.getKind(Tenant.class));
        manifest.putObject("metadata").put("name", name);
        return manifest.set("spec", spec);
    }
}
