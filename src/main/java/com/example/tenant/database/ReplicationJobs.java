package com.example.tenant.database;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Hashes;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Map;

/** Two checks of logical replication that no CNPG status covers. Each Job succeeds once its condition is true. */
public final class ReplicationJobs {
    public static final String AWAIT_TABLES = "await-tables-";
    public static final String RELEASE_SLOT = "release-slot-";

    private static final String TABLES = """
        failures=0
        while [ $failures -lt 12 ]; do
          if found=$(echo "select count(*) from pg_publication_tables where pubname = :'name'" |
              psql -X -q -t -A -v ON_ERROR_STOP=1 -v name="$1" 2>&1); then
            case $found in [1-9]*) exit 0 ;; esac
            failures=0
          else
            failures=$((failures + 1))
          fi
          sleep 5
        done
        echo "$found" >&2
        exit 1
        """;

    private static final String SLOT = """
        left=$(printf '%s\\n' \\
          "select pg_drop_replication_slot(slot_name) from pg_replication_slots" \\
          "  where slot_name = :'name' and slot_type = 'logical' and not active and :drop;" \\
          "select count(*) from pg_replication_slots where slot_name = :'name';" |
          psql -X -q -t -A -v ON_ERROR_STOP=1 -v name="$1" -v drop="$2") || exit 1
        case $left in *0) exit 0 ;; esac
        echo 'it is still there' >&2
        exit 1
        """;

    private ReplicationJobs() {}

    /** Succeeds once the publication has a table. A subscription that is created earlier never copies any. */
    public static Job awaitTables(
            EnvironmentId id, Cluster subscriber, ExternalClusters publisher, String publication) {
        Map<String, String> connection = publisher.getConnectionParameters();
        String name = AWAIT_TABLES + Hashes.ofJson(connection, publisher.getPassword(), publication);
        Map<String, String> variables = Map.of(
                "PGHOST", requireNonNull(connection.get("host")),
                "PGPORT", requireNonNull(connection.get("port")),
                "PGUSER", requireNonNull(connection.get("user")),
                "PGDATABASE", requireNonNull(connection.get("dbname")),
                "PGSSLMODE", requireNonNull(connection.get("sslmode")));
        Job job = PsqlJobs.of(
                metadata(id, subscriber, name),
                subscriber,
                TABLES,
                List.of(publication),
                variables,
                publisher.getPassword());
        // The network policies let only the database's pods through to a publisher.
        job.getSpec()
                .getTemplate()
                .setMetadata(new ObjectMetaBuilder()
                        .addToLabels(Cnpg.CLUSTER, subscriber.getMetadata().getName())
                        .build());
        return job;
    }

    /** Succeeds if the slot no longer exists. With {@code drop}, it first drops the slot unless that is active. */
    public static Job releaseSlot(EnvironmentId id, Cluster publisher, ReplicationSlot slot, boolean drop) {
        String cluster = publisher.getMetadata().getName();
        return PsqlJobs.of(
                metadata(id, publisher, RELEASE_SLOT + Hashes.of(slot.name(), Boolean.toString(drop))),
                publisher,
                SLOT,
                List.of(slot.name(), String.valueOf(drop)),
                Map.of("PGHOST", cluster + "-rw", "PGUSER", Sql.REPLICATOR, "PGDATABASE", slot.database()),
                new SecretKeySelector("password", Names.roleSecret(cluster, Sql.REPLICATOR), null));
    }

    /** The Cluster owns the Job, but not as its controller, or CNPG would treat the Job as one of its own. */
    private static ObjectMeta metadata(EnvironmentId id, Cluster cluster, String name) {
        ObjectMeta metadata = id.metadata(name + Hashes.of(cluster.getMetadata().getUid()), Component.DATABASE);
        metadata.setOwnerReferences(List.of(new OwnerReferenceBuilder()
                .withApiVersion(cluster.getApiVersion())
                .withKind(cluster.getKind())
                .withName(cluster.getMetadata().getName())
                .withUid(cluster.getMetadata().getUid())
                .build()));
        return metadata;
    }
}
