package com.example.tenant.database;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Custom metrics queries for what no CNPG status shows: the state of databases, roles and subscriptions. */
final class HealthQueries {
    private static final String KEY = "queries";
    private static final String POINTER = "/monitoring/customQueriesSecret";

    /** Each query runs in the database postgres, since any other may have been dropped. */
    private static final String QUERIES = """
            tenant_database:
              target_databases: [postgres]
              query: select datname as name, (datallowconn and datconnlimit <> -2)::int as open from pg_catalog.pg_database
              metrics: [{name: {usage: LABEL, description: The database}}, {open: {usage: GAUGE, description: 1 if it takes connections}}]
            tenant_role:
              target_databases: [postgres]
              query: >-
                select rolname as name, (rolconnlimit <> 0 and coalesce(rolvaliduntil > now(), true))::int as login
                from pg_catalog.pg_roles where rolcanlogin
              metrics: [{name: {usage: LABEL, description: The role}}, {login: {usage: GAUGE, description: 1 if it can log in}}]
            tenant_subscription:
              target_databases: [postgres]
              query: >-
                select subname as name, max((pid is not null and relid is null)::int) as running
                from pg_catalog.pg_stat_subscription group by subname
              metrics: [{name: {usage: LABEL, description: The subscription}}, {running: {usage: GAUGE, description: 1 while its worker runs}}]
            tenant_subscription_stats:
              target_databases: [postgres]
              runonserver: ">=15.0.0"
              query: >-
                select subname as name, sum(apply_error_count + sync_error_count)::bigint as errors
                from pg_catalog.pg_stat_subscription_stats group by subname
              metrics: [{name: {usage: LABEL, description: The subscription}}, {errors: {usage: COUNTER, description: Errors of its workers}}]
            """;

    private HealthQueries() {}

    private static String name(String cluster) {
        return cluster + "-health.queries";
    }

    static Secret secret(DatabaseSettings settings) {
        ObjectMeta metadata = settings.id().metadata(name(settings.clusterName()), Component.DATABASE);
        metadata.getLabels().put(Cnpg.RELOAD, "true");
        return LoginSecrets.secret(metadata, "Opaque", Map.of(KEY, QUERIES));
    }

    /** Adds the operator's entry to customQueriesSecret, after the overlay's entries. */
    static void addTo(ClusterSpec spec, String cluster, ClusterOverlay overlay) {
        JsonNode own = Json.object().put("name", name(cluster)).put("key", KEY);
        Stream<JsonNode> ofOverlay = overlay.tree().at(POINTER).valueStream().filter(entry -> !entry.equals(own));
        set(spec, Stream.concat(ofOverlay, Stream.of(own)));
    }

    /** Keeps entries that someone else added. They follow the operator's, which tells them from the overlay's. */
    static void keepOthers(ClusterSpec spec, Cluster running) {
        List<JsonNode> present =
                Json.tree(running.getSpec()).at(POINTER).valueStream().toList();
        List<JsonNode> wanted = Json.tree(spec).at(POINTER).valueStream().toList();
        int own = present.indexOf(wanted.get(wanted.size() - 1));
        set(spec, Stream.concat(wanted.stream(), present.stream().skip(own + 1L)));
    }

    private static void set(ClusterSpec spec, Stream<JsonNode> entries) {
        spec.setAdditionalProperty(
                "monitoring",
                Json.as(Map.of("customQueriesSecret", entries.distinct().toList()), Object.class));
    }
}
