package com.example.tenant.tenancy;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.DeletionRules;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Site;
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
        Site site = environment.site();
        var metadata = new ObjectMeta();
        metadata.setName(site.namespace());
        Map<String, String> labels = metadata.getLabels();
        environment.labels().forEach((key, value) -> {
            if (LABEL_KEY.matcher(key).matches()
                    && !key.startsWith(Marks.PREFIX)
                    && !key.equals("kubernetes.io/metadata.name")) {
                labels.put(key, value);
            }
        });
        labels.putAll(Marks.of(site.tenant()));
        labels.put(Marks.DISPLAY_NAME_LABEL, Names.labelValue(environment.displayName()));
        labels.put(Marks.ENVIRONMENT, site.environment());
        if (environment.ephemeral()) {
            labels.put(Marks.EPHEMERAL, "true");
        }
        if (Utils.isNotNullOrEmpty(environment.nodePool())) {
            labels.put(Marks.NODE_POOL, environment.nodePool());
        }
        // The guard protects the volumes of the Cluster that is named here, so a name once written stays.
        boolean neverHadDatabase =
                !environment.hasDatabase() && (stored == null || "".equals(Marks.annotation(stored, Marks.CLUSTER)));
        metadata.setAnnotations(new TreeMap<>(Map.of(
                Marks.DISPLAY_NAME,
                environment.displayName(),
                Marks.CLUSTER,
                neverHadDatabase ? "" : environment.clusterName(),
                Marks.DELETION,
                Json.write(DeletionRules.Remembered.on(stored).updated(environment, postgresClass)))));
        var namespace = new Namespace();
        namespace.setMetadata(metadata);
        return namespace;
    }

    /** What stands in for each label if it is refused: its stored value, and for a new security level the strictest. */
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
                        Aspect.NAMESPACE,
                        "InvalidLabel",
                        "\"" + key + "\" is no label key; write letters, digits, -, _ and ., as in cost-center"))
                .toList();
    }

    /** Throws a {@link Problem} if the namespace that exists must be left alone. */
    public static void requireUsable(Namespace existing, EnvironmentSettings environment) {
        if (!environment.site().tenant().equals(Marks.owner(existing))) {
            throw new Problem(
                    "NamespaceConflict",
                    "the namespace exists and is not this Tenant's; it is left alone, so give the environment another name");
        }
        if (existing.isMarkedForDeletion()) {
            throw new Problem(
                    "NamespaceTerminating", "the namespace is being deleted; it is made again once it has gone");
        }
        if (isEphemeral(existing) != environment.ephemeral()) {
            throw new Problem(
                    "EphemeralChanged",
                    "the namespace was made with ephemeral: " + isEphemeral(existing)
                            + "; write that, and add another environment if you need the other sort");
        }
    }

    public static boolean isEphemeral(Namespace namespace) {
        return "true".equals(Marks.label(namespace, Marks.EPHEMERAL));
    }
}
