package com.example.tenant.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClustersTest {
    private static final String CLONE =
            "annotations: {" + MetadataKeys.RESTORED_FROM + ": a, " + MetadataKeys.COPY + ": 'true'}";

    private static JsonNode specUnder(String metadata, String spec, String postgres) {
        DatabaseSettings settings = Specs.database(Specs.STORE, "postgres: {" + postgres + "}");
        Cluster running = Specs.of(Cluster.class, "{metadata: {name: db, " + metadata + "}, spec: {" + spec + "}}");
        return Json.tree(Clusters.desiredForExisting(
                        running, settings, ImmutableSettings.forNew(settings), null, List.of(), true)
                .getSpec());
    }

    private static List<String> queries(String present, String postgres) {
        return specUnder("uid: u", "monitoring: {customQueriesSecret: [" + present + "]}", postgres)
                .at("/monitoring/customQueriesSecret")
                .findValuesAsText("name");
    }

    @Test
    void someoneElsesQueriesStayAndThoseThatLeftTheOverlayGo() {
        String own = "{name: db-health.queries, key: queries}";
        String theirs = "{name: theirs, key: q}";

        assertThat(queries(theirs, "")).containsExactly("db-health.queries", "theirs");
        assertThat(queries("{name: overlaid, key: q}, " + own + ", " + theirs, ""))
                .containsExactly("db-health.queries", "theirs");
        assertThat(queries(theirs, "clusterOverlay: {monitoring: {customQueriesSecret: [" + theirs + "]}}"))
                .containsExactly("theirs", "db-health.queries");
    }

    @Test
    void aListOfRolesThatTheOperatorDidNotWriteIsNotTakenOver() {
        assertThat(specUnder("uid: u", "managed: {roles: [{name: app, createdb: true}]}", "")
                        .at("/managed/roles"))
                .isEmpty();
    }

    @Test
    void anEarlierCloneGetsNoParameterThatWouldRestartIt() {
        String parameters = "parameters: {cron.launch_active_jobs: 'on'}";

        assertThat(specUnder(CLONE, "postgresql: {" + parameters + "}", parameters)
                        .at("/postgresql/parameters")
                        .fieldNames())
                .toIterable()
                .contains("cron.launch_active_jobs")
                .doesNotContain("timescaledb.max_background_workers");
    }

    @Test
    void onlyARestoredDatabaseOfTheSuperuserLetsThatOneLogIn() {
        String ofSuperuser = "databases: [{name: shop, owner: postgres}]";

        assertThat(specUnder(CLONE, "", ofSuperuser)
                        .path("enableSuperuserAccess")
                        .asBoolean())
                .isTrue();
        assertThat(specUnder(CLONE, "", ofSuperuser).at("/superuserSecret/name").asText())
                .isEqualTo("db-role-postgres");
        assertThat(specUnder(CLONE, "", "").has("enableSuperuserAccess")).isFalse();
    }
}
