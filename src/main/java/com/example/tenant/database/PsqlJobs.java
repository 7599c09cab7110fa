package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.example.tenant.settings.Defaults;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.clusterspec.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Jobs that run a fixed shell script around psql. Users' text reaches it only as arguments and variables. */
public final class PsqlJobs {
    /** A plugin that enforces network policies takes a moment to let a new pod through. */
    private static final String PREAMBLE = """
            exec 2>/dev/termination-log
            export PGCONNECT_TIMEOUT=20
            for try in 1 2 3 4 5 6; do pg_isready -q && break; sleep 5; done
            """;

    private PsqlJobs() {}

    /** It runs once, where and as whom the Cluster's instances do. What it writes to standard error is its termination message. */
    public static Job of(
            ObjectMeta metadata,
            Cluster cluster,
            String script,
            List<String> arguments,
            Map<String, String> variables,
            SecretKeySelector password) {
        ObjectNode spec = Json.tree(cluster.getSpec());
        Affinity affinity = requireNonNullElseGet(cluster.getSpec().getAffinity(), Affinity::new);
        Container container = new ContainerBuilder()
                .withName("psql")
                .withImage(imageOf(cluster))
                .withImagePullPolicy("IfNotPresent")
                .withCommand("/bin/sh", "-c", literal(PREAMBLE + script), metadata.getName())
                .withArgs(arguments.stream().map(PsqlJobs::literal).toList())
                .addAllToEnv(new TreeMap<>(variables)
                        .entrySet().stream()
                                .map(variable -> new EnvVar(variable.getKey(), literal(variable.getValue()), null))
                                .toList())
                .addNewEnv()
                .withName("PGPASSWORD")
                .withNewValueFrom()
                .withSecretKeyRef(password)
                .endValueFrom()
                .endEnv()
                .withResources(Defaults.resources(null, Defaults.POOLER))
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(userOf(spec))
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .build();
        return new JobBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withBackoffLimit(0)
                .withNewTemplate()
                .withNewSpec()
                .withRestartPolicy("Never")
                .withTerminationGracePeriodSeconds(1L)
                .withAutomountServiceAccountToken(false)
                .withImagePullSecrets(
                        Json.each(spec.path("imagePullSecrets").valueStream().toList(), LocalObjectReference.class))
                .withNodeSelector(affinity.getNodeSelector())
                .withTolerations(affinity.getTolerations())
                .withContainers(container)
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
    }

    /** Null for the usual one, which is the image's own, and which OpenShift must be free to replace. */
    private static @Nullable Long userOf(JsonNode spec) {
        JsonNode user = RestoreNeeds.of(spec).get("postgresUID");
        return user.isNumber() ? user.asLong() : null;
    }

    /** The Cluster's own image has a psql of the right version, and is on the nodes already. */
    private static String imageOf(Cluster cluster) {
        return requireNonNullElse(
                cluster.getStatus().getImage(), cluster.getSpec().getImageName());
    }

    /** The kubelet expands $(NAME) and $$ in commands and variables. */
    private static String literal(String text) {
        return text.replace("$", "$$");
    }
}
