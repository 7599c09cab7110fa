package com.example.tenant.tenancy;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.Utils;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The namespace of an environment. */
public final class Namespaces {
    private static final Pattern LABEL_KEY = Pattern.compile(
            "((?=[^/]{1,253}/)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");
    private static final String SECURITY_LEVEL = "pod-security.kubernetes.io/enforce";

    private Namespaces() {}

    public static Namespace desired(
            EnvironmentSettings environment, @Nullable Namespace stored, @Nullable PostgresClass postgresClass) {
        EnvironmentId id = environment.id();
        var metadata = new ObjectMeta();
        metadata.setName(id.namespace());
        Map<String, String> labels = metadata.getLabels();
        environment.labels().forEach((key, value) -> {
            if (LABEL_KEY.matcher(key).matches()
                    && !key.startsWith(MetadataKeys.PREFIX)
                    && !key.equals("kubernetes.io/metadata.name")) {
                labels.put(key, value);
            }
        });
        labels.putAll(MetadataKeys.of(id.tenant()));
        labels.put(MetadataKeys.DISPLAY_NAME_LABEL, Names.labelValue(environment.displayName()));
        labels.put(MetadataKeys.ENVIRONMENT, id.environment());
        if (environment.ephemeral()) {
            labels.put(MetadataKeys.EPHEMERAL, "true");
        }
        if (Utils.isNotNullOrEmpty(environment.nodePool())) {
            labels.put(MetadataKeys.NODE_POOL, environment.nodePool());
        }
        // The guard protects the volumes of the Cluster that is named here, so a name once written stays.
        boolean neverHadDatabase = !environment.hasDatabase()
                && (stored == null || "".equals(MetadataKeys.annotation(stored, MetadataKeys.CLUSTER)));
        metadata.setAnnotations(new TreeMap<>(Map.of(
                MetadataKeys.DISPLAY_NAME,
                environment.displayName(),
                MetadataKeys.CLUSTER,
                neverHadDatabase ? "" : environment.clusterName(),
                MetadataKeys.DELETION,
                Json.write(DeletionRules.SavedDeletionRules.on(stored).updated(environment, postgresClass)))));
        var namespace = new Namespace();
        namespace.setMetadata(metadata);
        return namespace;
    }

    /** The value for each label if it is refused: the stored one, or restricted for a new Pod Security level. */
    public static Map<String, String> fallbackLabels(EnvironmentSettings environment, @Nullable Namespace stored) {
        Map<String, String> labels = new TreeMap<>(Map.of(SECURITY_LEVEL, "restricted"));
        labels.putAll(stored == null ? Map.of() : stored.getMetadata().getLabels());
        labels.keySet().retainAll(environment.labels().keySet());
        return labels;
    }

    /** Labels that are left out because Kubernetes would refuse the whole namespace for them. */
    public static List<Finding> invalidLabels(EnvironmentSettings environment) {
        return environment.labels().keySet().stream()
                .filter(key -> !LABEL_KEY.matcher(key).matches())
                .map(key -> Finding.failed(
                        ConditionType.NAMESPACE,
                        Reason.INVALID_LABEL,
                        "\"" + key + "\" is not a valid label key; use letters, digits, -, _ and ., as in cost-center"))
                .toList();
    }

    /** Throws a {@link Problem} if the operator must not change the existing namespace. */
    public static void requireUsable(Namespace existing, EnvironmentSettings environment) {
        if (!environment.id().tenant().equals(MetadataKeys.owner(existing))) {
            throw new Problem(
                    Reason.NAMESPACE_CONFLICT,
                    "the namespace exists and is not this Tenant's; it is left alone, so give the environment another name, or see kubectl tenant adopt");
        }
        String own = MetadataKeys.label(existing, MetadataKeys.ENVIRONMENT);
        if (environment.adoptsNamespace() && own != null && !own.equals(environment.name())) {
            throw new Problem(
                    Reason.NAMESPACE_CONFLICT, "the namespace belongs to the environment " + own + "; use that name");
        }
        requireActiveAndSameEphemeral(existing, environment);
    }

    /** Throws a {@link Problem} unless the namespace is the tenant's already, or is annotated as adoptable by it. */
    public static void requireAdoptable(Namespace existing, EnvironmentSettings environment) {
        String tenant = environment.id().tenant();
        String owner = MetadataKeys.owner(existing);
        if (tenant.equals(owner)) {
            requireUsable(existing, environment);
            return;
        }
        if (owner != null) {
            throw new Problem(
                    Reason.NAMESPACE_CONFLICT,
                    "the namespace belongs to the tenant " + owner + ", so it is left alone");
        }
        if (!tenant.equals(MetadataKeys.annotation(existing, MetadataKeys.ADOPTABLE_BY))) {
            throw new Problem(
                    Reason.NAMESPACE_CONFLICT,
                    "the namespace is left alone until its owner gives it the annotation " + MetadataKeys.ADOPTABLE_BY
                            + "=" + tenant);
        }
        requireActiveAndSameEphemeral(existing, environment);
    }

    private static void requireActiveAndSameEphemeral(Namespace existing, EnvironmentSettings environment) {
        if (existing.isMarkedForDeletion()) {
            throw new Problem(
                    Reason.NAMESPACE_TERMINATING, "the namespace is being deleted; it is made again once it has gone");
        }
        if (isEphemeral(existing) != environment.ephemeral()) {
            throw new Problem(
                    Reason.EPHEMERAL_CHANGED,
                    "the namespace was made with ephemeral: " + isEphemeral(existing)
                            + "; set that value again, and add another environment if you need the opposite");
        }
    }

    public static boolean isEphemeral(Namespace namespace) {
        return "true".equals(MetadataKeys.label(namespace, MetadataKeys.EPHEMERAL));
    }
}
