package com.example.tenant.postgres;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.model.Defaults;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Jobs that run a fixed shell script around psql. Users' text reaches it only as arguments and variables. */
public final class PsqlJobs {
    /** A plugin that enforces network policies takes a moment to let a new pod through. */
    private static final String PREAMBLE = """
            exec 2>/dev/termination-log
            export PGCONNECT_TIMEOUT=20
            for try in 1 2 3 4 5 6; do pg_isready -q && break; sleep 5; done
            """;

    private PsqlJobs() {}

    /** It runs once, and what it writes to standard error is its termination message. */
    public static Job of(
            ObjectMeta metadata,
            String image,
            String script,
            List<String> arguments,
            Map<String, String> variables,
            SecretKeySelector password) {
        Container container = new ContainerBuilder()
                .withName("psql")
                .withImage(image)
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
                .withContainers(container)
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
    }

    /** The Cluster's own image has a psql of the right version, and is on the nodes already. */
    public static String imageOf(Cluster cluster) {
        return requireNonNullElse(
                cluster.getStatus().getImage(), cluster.getSpec().getImageName());
    }

    /** The kubelet expands $(NAME) and $$ in commands and variables. */
    private static String literal(String text) {
        return text.replace("$", "$$");
    }
}
