package com.example.tenant.naming;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.k8s.Conventions;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How the operator marks its objects, and what is special about its kinds and CNPG's. */
@Shell
public enum TenantConventions implements Conventions {
    INSTANCE;

    /** An existing object of these kinds is taken over if it has the operator's name, as it can have no other use. */
    private static final Set<Class<?>> ALWAYS_OURS =
            Set.of(ResourceQuota.class, LimitRange.class, NetworkPolicy.class, RoleBinding.class);

    private static final Set<Class<?>> DISPOSABLE_KINDS = Set.of(
            RoleBinding.class,
            NetworkPolicy.class,
            Secret.class,
            ObjectStore.class,
            ScheduledBackup.class,
            Database.class,
            DatabaseRole.class,
            Publication.class,
            Subscription.class,
            Pooler.class,
            PodDisruptionBudget.class,
            HorizontalPodAutoscaler.class,
            VerticalPodAutoscaler.class,
            Job.class,
            Pod.class,
            RestoreDrill.class,
            TenantDatabase.class,
            DatabaseCopy.class,
            HistoryQuery.class);

    private static final Set<Class<?>> CAN_DROP =
            Set.of(Database.class, DatabaseRole.class, Publication.class, Subscription.class);

    /** The fields that the API server or CNPG does not allow to change. */
    private static final List<String> IMMUTABLE = List.of("/roleRef/name", "/type", "/spec/cluster/name");

    public static LiveView live(KubernetesClient client) {
        return new LiveView(client, INSTANCE);
    }

    @Override
    public String manager() {
        return MetadataKeys.OPERATOR;
    }

    @Override
    public String appliedAnnotation() {
        return MetadataKeys.APPLIED;
    }

    @Override
    public Map<String, String> labelsOf(String owner) {
        return MetadataKeys.of(owner);
    }

    /** Whoever applies an archive can change its labels, and that must not hide it from a legal hold or a report. */
    @Override
    public Optional<String> ownerField(Class<? extends HasMetadata> type) {
        return Optional.of("spec.tenant").filter(field -> type == TenantArchive.class);
    }

    @Override
    public Set<String> permanentLabels() {
        return Set.of(MetadataKeys.TENANT, MetadataKeys.MANAGED_BY, MetadataKeys.COMPONENT);
    }

    @Override
    public boolean mayTakeOver(HasMetadata namesake) {
        return ALWAYS_OURS.contains(namesake.getClass())
                || MetadataKeys.owner(namesake) != null
                || MetadataKeys.annotation(namesake, MetadataKeys.APPLIED) != null;
    }

    @Override
    public boolean mayRecreate(HasMetadata object) {
        return !(object instanceof Cluster);
    }

    @Override
    public boolean isDisposable(HasMetadata object) {
        return DISPOSABLE_KINDS.contains(object.getClass());
    }

    /** Sets the reclaim policy to retain. If someone had set it to delete, CNPG would run a DROP on deletion. */
    @Override
    public ObjectNode beforeDiscarding(HasMetadata object) {
        ObjectNode patch = Json.object();
        if (CAN_DROP.contains(object.getClass())) {
            String kind = object.getKind();
            String field = Character.toLowerCase(kind.charAt(0)) + kind.substring(1) + "ReclaimPolicy";
            patch.putObject("spec").put(field, "retain");
        }
        return patch;
    }

    /** A ScheduledBackup may own its Backups. */
    @Override
    public boolean orphansDependents(Class<? extends HasMetadata> type) {
        return type == ScheduledBackup.class;
    }

    /** A Tenant with an out-of-range number can still have access revoked and be deleted; any can report the error. */
    @Override
    public boolean toleratesUnreadable(HasMetadata object) {
        return object instanceof Tenant;
    }

    @Override
    public boolean needsReplacing(JsonNode patch) {
        return IMMUTABLE.stream().anyMatch(field -> !patch.at(field).isMissingNode());
    }

    /**
     * CNPG refuses an imageName together with a catalog, and its in-tree archiver together with a plugin. The bootstrap
     * fields name a source that may be deleted.
     */
    @Override
    public ObjectNode conflictingDefaults(HasMetadata desired) {
        if (!(desired instanceof Cluster cluster)) {
            return Json.object();
        }
        ObjectNode spec = Json.object();
        if (cluster.getSpec().getImageCatalogRef() != null) {
            spec.put("imageName", 0);
        }
        if (cluster.getSpec().getPlugins() != null) {
            spec.putObject("backup").put("barmanObjectStore", 0).put("retentionPolicy", 0);
        }
        ObjectNode bootstrap = spec.putObject("bootstrap").put("pg_basebackup", 0);
        bootstrap.putObject("initdb").put("import", 0);
        List.of("source", "backup", "volumeSnapshots", "recoveryTarget")
                .forEach(field -> bootstrap.withObjectProperty("recovery").put(field, 0));
        return Json.object().set("spec", spec);
    }

    /** CNPG adds its operator-wide plugins and monitoring queries. */
    @Override
    public boolean allowsExtraElements(String list) {
        return Set.of("plugins", "customQueriesConfigMap", "customQueriesSecret")
                .contains(list);
    }

    /** A Cluster's unchecked fields come from clusterOverlay. */
    @Override
    public boolean hasUncheckedFields(HasMetadata object) {
        return object instanceof Cluster;
    }
}
