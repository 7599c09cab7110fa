package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Sql;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Jobs that run a fixed shell script around psql. Users' text reaches it only as arguments and variables. */
public final class PsqlJobs {
    /** Waits for the server, because a network plugin takes a moment to apply its policies to a new pod. */
    private static final String PREAMBLE = """
            exec 2>/dev/termination-log
            export PGCONNECT_TIMEOUT=20
            for pause in 0.2 0.3 0.5 1 3 5 5 5 5 5; do pg_isready -q && break; sleep $pause; done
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

    /** Connects to the database postgres as the first database's owner. The Job is deleted with the Cluster. */
    public static Job asOwner(ObjectMeta metadata, Cluster cluster, String script, Map<String, String> variables) {
        Map<String, String> all = new TreeMap<>(variables);
        all.put("PGHOST", cluster.getMetadata().getName() + "-rw");
        all.put("PGDATABASE", Sql.SUPERUSER);
        all.put(
                "PGUSER",
                requireNonNullElse(
                        BootstrapPlan.firstDatabase(cluster.getSpec()).getOwner(), "app"));
        var password = new SecretKeySelector("password", BootstrapPlan.ownerSecret(cluster), null);
        Job job = of(metadata, cluster, script, List.of(), all, password);
        job.addOwnerReference(cluster);
        return job;
    }
}
