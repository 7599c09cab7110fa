package com.example.tenant.database;

import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Map;

/** Jobs that run a fixed shell script around psql. Users' text reaches it only as arguments and variables. */
public final class PsqlJobs {
    /** Waits for the server, because a network plugin takes a moment to apply its policies to a new pod. */
    private static final String PREAMBLE = """
            exec 2>/dev/termination-log
            export PGCONNECT_TIMEOUT=20
            for try in 1 2 3 4 5 6; do pg_isready -q && break; sleep 5; done
            """;

    private PsqlJobs() {}

    /** The script's standard error becomes the pod's termination message. */
    public static Job of(
            ObjectMeta metadata,
            Cluster cluster,
            String script,
            List<String> arguments,
            Map<String, String> variables,
            SecretKeySelector password) {
        String image = ScriptJobs.imageOf(cluster);
        var source = new EnvVarSourceBuilder().withSecretKeyRef(password).build();
        var container = ScriptJobs.container("psql", cluster, image, PREAMBLE + script, arguments, variables)
                .addToEnv(new EnvVar("PGPASSWORD", null, source));
        return ScriptJobs.of(metadata, cluster, container.build());
    }
}
