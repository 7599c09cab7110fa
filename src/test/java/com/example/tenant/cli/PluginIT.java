package com.example.tenant.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.Tables;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private Plugin plugin(String... arguments) {
        return Plugin.on(rig.kubectl(), "", arguments);
    }

    @Test
    void readingCommandsShowTheTenantAndNoControlCharacter() {
        rig.kubectl()
                .run(
                        "patch",
                        "tenant",
                        tenant.active().name,
                        "--type=merge",
                        "-p",
                        "{\"spec\": {\"displayName\": \"Evil\\u001b[2J\\u009b\"}}");

        tenant.await("StoreInspected", "StoreUnreadable");
        assertThat(plugin("list").succeeded().lines().filter(line -> line.startsWith(tenant.name + " ")))
                .singleElement()
                .asString()
                .matches("\\S+ +Active +1 +\\d+s ago +none +StoreUnreadable: .*");
        assertThat(plugin("status", tenant.name).succeeded()).contains("Evil?[2J?", "db-app", tenant.archiveName(0));
        Stream.of("json", "yaml")
                .forEach(format -> assertThat(
                                plugin("status", tenant.name, "-o", format).succeeded())
                        .contains("Evil")
                        .doesNotContain("\u001b", "\u009b"));
        assertThat(plugin("tree", tenant.name).succeeded())
                .containsPattern("PersistentVolumeClaim/db-1 +owned by it +removed")
                .containsPattern("Database/db-app +refers to it +removed")
                .containsPattern("TenantArchive/\\S+ +labelled +survives");
        plugin("status", "nobody").failedWith("there is no Tenant nobody");
        plugin("list", "--context", "other").failedWith("no context other");
    }

    @Test
    void checkDeleteAnswersWithItsExitStatusAndChangesNothing() {
        tenant.with("deletion: {gracePeriod: 1h}").active();
        assertThat(plugin("check-delete", tenant.name).succeeded())
                .contains("is valid; it ended", "grace period", "then taking a backup");
        assertThat(tenant.all(Backup.class)).hasSize(1);

        rig.admin()
                .resource(tenant.all(Backup.class).get(0))
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"status\": {\"stoppedAt\": \"2020-01-01T00:00:00Z\"}}");
        assertThat(plugin("check-delete", tenant.name))
                .satisfies(result -> assertThat(result.out()).contains("older than 24h"))
                .extracting(Plugin::status)
                .isEqualTo(1);
        assertThat(plugin("backup", "--wait", tenant.name).succeeded()).contains("completed");
        assertThat(plugin("check-delete", tenant.name, "-o", "json").succeeded())
                .contains("\"safe\" : true");

        tenant.with("deletion: {protected: true}").active();
        assertThat(plugin("check-delete", tenant.name))
                .satisfies(result -> assertThat(result.out()).contains("Blocked:", "protected"))
                .extracting(Plugin::status)
                .isEqualTo(1);
        Plugin.on(rig.kubectl(), "", "check-delete", "nobody").failedWith("no Tenant");
    }

    @Test
    void neitherCheckDeleteNorTheGateLetsAnotherTenantsStoreGo() {
        tenant.with("postgres: {enabled: false}").active();
        Sample guest = Sample.on(rig)
                .withClass("backup: {objectStore: {endpointURL: 'http://s3.%s.svc:9000'}}", tenant.namespace())
                .active();

        Eventually.holds(() -> assertThat(plugin("check-delete", tenant.name))
                .satisfies(result -> assertThat(result.out()).contains("Blocked:", guest.archiveName(0)))
                .extracting(Plugin::status)
                .isEqualTo(1));
        assertThat(tenant.delete().awaitBlocked("StoreWouldBeRemoved")).contains(guest.archiveName(0));
    }

    @Test
    void aColumnThatTheInstalledCrdLacksIsAClearError() {
        assertThatThrownBy(() -> new Tables(rig.admin()).columns(Tenant.class, "", List.of("Name", "Newer")))
                .hasMessageContaining("is older than this plugin");
    }

    @Test
    void deleteAsksAndRestoreBringsBackTheRowsFromAnExport() {
        tenant.storingIn(rig.bucket(tenant.name)).active().sql("create table kept as select 1");
        Plugin.on(rig.kubectl(), "y\n", "delete", tenant.name).failedWith("not confirmed");
        assertThat(tenant.tenant().isMarkedForDeletion()).isFalse();
        assertThat(Plugin.on(rig.kubectl(), tenant.name + "\n", "delete", tenant.name)
                        .succeeded())
                .contains("removes: Cluster db", "deleting namespaces", "is deleted");
        assertThat(plugin("archive", "list", tenant.name).succeeded()).containsPattern("Sealed .* Final");

        String export = plugin("archive", "export", tenant.name).succeeded();
        rig.kubectl()
                .run("annotate", "tenantarchive", tenant.archiveName(0), MetadataKeys.PREFIX + "allow-delete=true");
        rig.admin().resource(tenant.archives().get(0)).delete();
        plugin("restore", tenant.name).failedWith("no archive");
        assertThat(Plugin.on(rig.kubectl(), export, "archive", "import", "-f", "-")
                        .succeeded())
                .contains("imported");
        assertThat(Plugin.on(rig.kubectl(), export, "archive", "import", "-f", "-")
                        .succeeded())
                .contains("exists");

        assertThat(plugin("drill", tenant.name, "--query", "select false"))
                .satisfies(result -> assertThat(result.out()).contains("the query returned false"))
                .extracting(Plugin::status)
                .isEqualTo(1);
        assertThat(plugin("restore", tenant.name).succeeded()).contains("is restored");
        assertThat(tenant.sql("select * from kept")).containsExactly("1");
    }

    @Test
    void restoreToTimeRewindsARunningDatabase() {
        tenant.storingIn(rig.bucket(tenant.name)).active().sql("create table kept as select 1");
        String time = Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
        tenant.sql("delete from kept");

        plugin("restore", tenant.name).failedWith("--time");
        plugin("restore", tenant.name, "--to-time", time, "--yes").succeeded();

        assertThat(tenant.sql("select * from kept")).containsExactly("1");
    }

    @Test
    void restoreLeavesARunningDatabaseAloneAndAsksBeforeRewindingIt() {
        String uid = tenant.with("deletion: {policy: Retain}").active().clusterUid();
        tenant.delete().awaitGone();
        Plugin.on(rig.kubectl(), "no\n", "restore", tenant.name, "--archive", tenant.archiveName(0))
                .failedWith("not confirmed");
        assertThat(plugin("restore", tenant.name, "--timeout", "3m").succeeded())
                .contains("is still running");
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).clusterUid()).isEqualTo(uid);
    }

    @Test
    void oneEnvironmentIsRestoredAtTheSecondTryWhileAnotherHolds() {
        tenant.storingIn(rig.bucket(tenant.name))
                .with("environments: [{name: default}, {name: other}]")
                .active()
                .sql("create table kept as select 1");
        String between = Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
        tenant.sql("insert into kept values (2)");
        String unreachable = Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
        tenant.delete().awaitGone();

        assertThat(plugin("restore", tenant.name, "-e", "default", "--to-time", unreachable, "--timeout", "3m")
                        .status())
                .isOne();
        Eventually.holds(() -> assertThat(tenant.all(Secret.class)).noneMatch(Component.RESTORE::has));
        assertThat(plugin("restore", tenant.name, "-e", "default", "--to-time", between, "--timeout", "3m")
                        .succeeded())
                .contains("is restored; besides: " + tenant.namespace("other"));
        Eventually.holds(() -> assertThat(tenant.sql("select * from kept")).containsExactly("1"));
    }

    @Test
    void aRewindThatASyncTakesOutEndsTheCommandAndIsNotWrittenInKubectlsName() {
        tenant.active();
        // Without its class the rewind cannot begin.
        rig.kubectl().run("delete", "postgresclass", tenant.name);
        var rewind = CompletableFuture.supplyAsync(
                () -> plugin("restore", tenant.name, "--archive", tenant.archiveName(0), "--yes"));
        Eventually.present(() -> tenant.tenant().getSpec().environments().get(0).postgres());
        assertThat(tenant.tenant().getMetadata().getManagedFields())
                .as("Flux takes back what a manager of such a name has written")
                .noneMatch(entry -> entry.getManager().startsWith("kubectl"));

        rig.kubectl()
                .run(
                        "patch",
                        "tenant",
                        tenant.name,
                        "--type=json",
                        "-p",
                        "[{op: remove, path: /spec/environments/0/postgres}]");

        assertThat(rewind.join().out()).contains("called off: restoreFrom was taken out");
        assertThat(rewind.join().status()).isOne();
    }

    @Test
    void cancelCallsOffADeletionAndADroppedEnvironment() {
        String uid = tenant.with(
                        "{deletion: {gracePeriod: 1h}, environments: [{name: default, labels: {a: b}}, {name: other}]}")
                .active()
                .clusterUid();
        TenantSpec spec = tenant.tenant().getSpec();
        plugin("cancel", tenant.name).failedWith("nothing of");

        plugin("delete", tenant.name, "--yes", "--timeout", "1s").failedWith("not done after 1s");
        plugin("cancel", tenant.name).succeeded();
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).tenant().getSpec())
                .isEqualTo(spec);

        tenant.with("environments: [{name: other}]").applyTenant().awaitBlocked("InProgress");
        plugin("cancel", tenant.name).succeeded();
        assertThat(tenant.tenant().getSpec().environments()).containsExactlyInAnyOrderElementsOf(spec.environments());
        assertThat(tenant.clusterUid()).isEqualTo(uid);
    }

    @Test
    void theReleaseArchiveWorksOutsideTheCheckout(@TempDir Path folder) {
        Programs.unpackRelease(folder);
        Map<String, String> variables = Map.of(
                "PATH",
                folder + ":" + System.getenv("PATH"),
                "XDG_CACHE_HOME",
                folder.toString(),
                "KUBECONFIG",
                rig.kubectl().kubeconfig().toString(),
                "HTTP_PORT",
                "eighty");
        Function<String, Programs.Result> shell =
                command -> Programs.run(List.of("sh", "-c", "cd \"$0\"; " + command, folder.toString()), variables, "");

        assertThat(shell.apply("kubectl tenant status " + tenant.active().name).orThrow())
                .startsWith("Tenant:");
        assertThat(shell.apply("kubectl_complete-tenant status " + tenant.name).orThrow())
                .contains(tenant.name + "\n");
        assertThat(shell.apply("kubectl tenant render -f examples/class.yaml -f examples/tenant-full.yaml")
                        .orThrow())
                .contains("Pooler");
        assertThat(shell.apply("helm template deploy/helm/tenant-operator --kube-version 1.34.0")
                        .orThrow())
                .contains("tenants.tenant.example.com");
        assertThat(shell.apply("java -jar tenant-operator.jar"))
                .satisfies(result -> assertThat(result.output()).hasLineCount(1).contains("HTTP_PORT=eighty"))
                .extracting(Programs.Result::status)
                .isEqualTo(2);
    }

    @Test
    void deleteSaysThatItWasCalledOff() {
        tenant.with("deletion: {gracePeriod: 1h}").active();
        var deletion = CompletableFuture.supplyAsync(
                () -> plugin("delete", tenant.name, "--yes"), task -> new Thread(task).start());
        tenant.awaitBlocked("InProgress");
        plugin("cancel", tenant.name).succeeded();
        assertThat(deletion.join().out()).contains("called off").doesNotContain("is deleted");
        assertThat(deletion.join().status()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    postgres: {enabled: false}                        | no backup to restore
    environments: [{name: default, ephemeral: true}]  | no backup to restore
    deletion: {policy: Retain}                        | -default stays
    """)
    void deletePromisesNoRestoreWhereThereIsNone(String spec, String words) {
        assertThat(plugin("delete", tenant.with(spec).active().name, "--yes")
                        .succeeded()
                        .lines())
                .last()
                .asString()
                .contains("is deleted", words)
                .doesNotContain("brings");
    }

    @ParameterizedTest
    @CsvSource({"backup", "drill", "restore"})
    void aMistypedEnvironmentGetsTheList(String command) {
        plugin(
                        command,
                        tenant.with("environments: [{name: prod}, {name: test}]")
                                .active()
                                .name,
                        "-e",
                        "prd")
                .failedWith("prod, test");
    }

    @ParameterizedTest
    @CsvSource({"backup, completed", "drill, Passed"})
    void actingCommandsPrintTheirResultAsData(String command, String phase) {
        assertThat(Json.read(plugin(command, tenant.active().name, "-o", "json").succeeded(), JsonNode.class)
                        .at("/items/0/status/phase")
                        .asText())
                .isEqualTo(phase);
    }

    @Test
    void itActsAsSomeoneElse() {
        plugin("status", tenant.active().name, "--as", "nobody").failedWith("User \"nobody\" cannot get");
        plugin("status", tenant.name, "--as", "nobody", "--as-group", "system:masters")
                .succeeded();
    }

    @Test
    void aRolesSecretSaysWhereToConnect() {
        Map<String, String> secret = tenant.with("postgres: {roles: [{name: reader, login: true}]}")
                .active()
                .secret("default", "db-role-reader");
        String host = "db-rw." + tenant.namespace() + ".svc";
        assertThat(secret)
                .containsEntry("host", host)
                .containsEntry("uri", "postgresql://reader:" + secret.get("password") + "@" + host + ":5432/app");
    }
}
