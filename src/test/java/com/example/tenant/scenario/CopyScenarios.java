package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a tenant's admin can do with no right outside the namespace. */
public interface CopyScenarios extends Scenario {
    @Test
    @Tag("smoke")
    default void anAdminGetsRowsBackFromACopyUnderAWriterAndTheTenantStillPassesTheGate(@TempDir Path folder) {
        Sample tenant = sample().with(
                        "{access: [{kind: ServiceAccount, name: lead, role: admin}], networkPolicy: {egressIsolation: true}, postgres: {selfService: {copies: 1}}}");
        String namespace = tenant.active().namespace();
        platform().kubectl().run("create", "serviceaccount", "lead", "-n", namespace);
        Kubectl lead = platform().kubectl().as(namespace, "lead", folder.resolve("kubeconfig"));
        tenant.sql(CREATE + "; create table orders as select generate_series(1, 50) as n");
        Eventually.holds(
                () -> assertThat(Plugin.on(lead, "", "status", "-n", namespace).succeeded())
                        .containsPattern("Restorable: +20\\S+ to now"));
        assertThat(lead.run("get", "cluster,backup,tenantdatabase", "-n", namespace))
                .containsPattern("/db +Healthy +Healthy");
        Plugin.on(lead, "", "status", tenant.name).failedWith("forbidden");

        try (var writes = new Writes(() -> tenant.connect("default"))) {
            writes.awaitMore();
            int failuresBefore = writes.failures();
            String before = tenant.sql("select to_char(now() at time zone 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"')")
                    .get(0);
            tenant.sql("delete from orders where n > 10");

            assertThat(Plugin.on(lead, "", "copy", "rescue", "-n", namespace, "--time", before, "--timeout", "10m")
                            .succeeded())
                    .contains("as it was at " + before, "Secret rescue-copy");
            assertThat(tenant.all(Backup.class)).as("it takes no backup").hasSize(1);
            assertThat(lead.run("get", "secret", "rescue-copy", "-n", namespace, "-o", "name"))
                    .contains("rescue-copy");
            tenant.sql("insert into orders values ("
                    + String.join("), (", tenant.sqlInCopy("rescue", "select n from orders where n > 10")) + ")");
            assertThat(tenant.sql("select count(distinct n) from orders")).containsExactly("50");

            tenant.sqlInCopy("rescue", "drop table if exists orders");
            assertThat(tenant.sqlInCopy("rescue", "show max_logical_replication_workers"))
                    .containsExactly("0");
            assertThat(tenant.sqlInCopy("rescue", "show cron.launch_active_jobs"))
                    .containsExactly("off");
            writes.awaitMore();
            assertThat(writes.failures()).isEqualTo(failuresBefore);
        }
        assertThat(tenant.sql("select count(*) from orders")).containsExactly("50");
        assertThat(tenant.condition("Ready")).isEqualTo("True");
        assertThat(Plugin.on(lead, "", "status", "-n", namespace).succeeded()).contains("rescue-copy");
        assertThat(plugin("check-delete", tenant.name).succeeded()).doesNotContain("copy-");

        Seal seal = tenant.delete().awaitGone().newestArchive().seal();
        assertThat(seal.basis()).isEqualTo(Seal.Basis.FINAL);
        assertThat(tenant.events()).extracting(Event::getReason).doesNotContain("WritersLetIn");
        // On a busy machine Kubernetes may take long enough over the namespace for that to be reported.
        assertThat(tenant.events())
                .filteredOn(event -> event.getReason().equals("DeletionBlocked"))
                .extracting(Event::getMessage)
                .allMatch(message -> message.startsWith("Namespace " + namespace + ": it was deleted"));
        assertThat(tenant.archives()).hasSize(1);
    }

    @Test
    default void theManualsBackupWorksWithoutSelfService(@TempDir Path folder) throws IOException {
        Sample tenant = sample().with("access: [{kind: ServiceAccount, name: lead, role: admin}]")
                .active();
        String namespace = tenant.namespace();
        platform().kubectl().run("create", "serviceaccount", "lead", "-n", namespace);
        Kubectl lead = platform().kubectl().as(namespace, "lead", folder.resolve("kubeconfig"));
        String manifest = Files.readString(Path.of("docs/your-database.md"))
                .replaceFirst("(?s).*?```yaml\n(apiVersion: postgresql.*?)```.*", "$1");

        lead.feed(manifest, "create", "-n", namespace, "-f", "-").orThrow();
        assertThat(Plugin.on(lead, "", "backup", "-n", namespace).succeeded()).contains("completed");

        Eventually.holds(
                () -> assertThat(Plugin.on(lead, "", "status", "-n", namespace).succeeded())
                        .containsPattern("before-migration +20\\S+ +completed")
                        .contains("db-manual-", "selfService is off"));
        assertThat(tenant.all(TenantDatabase.class)).isEmpty();
        Plugin refused = Plugin.on(lead, "", "copy", "-n", namespace);
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.out()).contains("NotAllowed", "postgres.selfService.copies");
    }

    @Test
    default void aTenantsOwnAdminFindsADropAndCopiesWhatARewindLeftBehind(@TempDir Path folder) {
        Sample tenant = withRow(
                sample().with(
                                "{access: [{kind: ServiceAccount, name: lead, role: admin}], postgres: {selfService: {copies: 1}}}"));
        platform().startWorker();
        String beforeAll = now(tenant);
        tenant.sql("insert into rows values (2)");
        tenant.sql("drop table rows");
        tenant.with(SwitchScenarios.RESTORE, beforeAll, tenant.clusterUid())
                .apply()
                .awaitOperation(0, DatabaseOperation.Phase.SUCCEEDED);
        platform().kubectl().run("create", "serviceaccount", "lead", "-n", tenant.namespace());
        Kubectl admin = platform().kubectl().as(tenant.namespace(), "lead", folder.resolve("kubeconfig"));

        JsonNode commits = Json.read(
                Plugin.on(admin, "", "history", "-n", tenant.namespace(), "-o", "json")
                        .succeeded(),
                JsonNode.class);
        JsonNode drop = commits.get(commits.size() - 1);
        assertThat(drop.at("/changes/0").toString()).contains("app.public.rows", "Dropped");
        assertThat(drop.path("archive").asText()).isEqualTo(tenant.archiveName(0));
        Plugin.on(
                        admin,
                        "",
                        "copy",
                        "old",
                        "-n",
                        tenant.namespace(),
                        "--before-transaction",
                        drop.path("transaction").asText(),
                        "--time",
                        drop.path("time").asText())
                .succeeded();

        assertThat(tenant.sqlInCopy("old", ROWS)).containsExactly("1", "2");
        assertThat(tenant.sql(ROWS)).containsExactly("1");
    }
}
