package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Hold;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds, and what keeps an archive that is due. */
class ErasureIT {
    private static final String PAST = "{eraseAfter: '2020-01-01T00:00:00Z'}";

    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private Plugin plugin(String... arguments) {
        return Plugin.on(rig.kubectl(), "", arguments);
    }

    private String retention() {
        return tenant.child(ObjectStore.class, "db").require().getSpec().getRetentionPolicy();
    }

    @Test
    void aHoldSuspendsRetentionEvenWithoutUsableSettingsVoidsNoBackupAndIsInherited() {
        tenant.withClass("{onExistingArchive: StartEmpty, backup: {retentionPolicy: 7d}}")
                .active();
        TenantStatus.GoodBackup good = tenant.status().postgres().get(0).lastGoodBackup();
        rig.kubectl().run("delete", "postgresclass", tenant.name);
        tenant.awaitPhase(TenantStatus.Phase.DEGRADED);

        plugin("archive", "hold", tenant.name, "--name", "case", "--reason", "a court")
                .succeeded();
        Eventually.holds(() -> assertThat(retention()).isNull());
        assertThat(tenant.active().status().postgres().get(0).lastGoodBackup()).isEqualTo(good);
        assertThat(retention()).isNull();
        assertThat(rig.get("/metrics")).contains("tenant_archive_held{archive=\"" + tenant.archiveName(0));

        assertThat(tenant.delete().awaitGone().active().newestArchive().holds())
                .containsExactly(new Hold("case", "a court"));
        assertThat(retention()).isNull();
        plugin("archive", "release", tenant.name, "--name", "other").failedWith("write one of case");
        assertThat(plugin("archive", "release", tenant.name, "--name", "case").succeeded())
                .hasLineCount(2);
        Eventually.holds(() -> assertThat(retention()).isEqualTo("7d"));
    }

    @Test
    void aReplacedLifeStaysUntilItsSuccessorHasAnIntactBackup() {
        tenant.storingIn(rig.bucket(tenant.name))
                .withClass("onExistingArchive: Hold")
                .active()
                .delete()
                .awaitGone()
                .apply()
                .await("DatabaseReady", "ArchiveExists");
        assertThat(tenant.editArchive(0, PAST)
                        .awaitExpiry(0, Expiry.Reason.IN_USE)
                        .message())
                .contains(tenant.namespace());

        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_FAILS);
        tenant.withClass("onExistingArchive: Restore").apply();
        assertThat(tenant.awaitExpiry(0, Expiry.Reason.SUCCESSOR_UNPROVEN).message())
                .contains(tenant.archiveName(1));
        assertThat(rig.get("/metrics"))
                .containsPattern(
                        "tenant_archive_erase_in_seconds.archive=\"" + tenant.archiveName(0) + "\".* (-\\d|0)");

        rig.cnpg().mend(tenant.namespace());
        tenant.awaitErased(0);
        plugin("archive", "erase", tenant.name, "--yes").failedWith("never erased");
        plugin("archive", "inspect", tenant.name).succeeded();
        assertThat(rig.kubectl()
                        .attempt("patch", "tenantarchive", tenant.archiveName(1), "--type=merge", "-p", "spec: " + PAST)
                        .output())
                .contains("a Live archive cannot have eraseAfter");
    }

    @Test
    void eraseAsksForTheNameUsesItsOwnKeysAndNeverCallsADeniedArchiveErased() {
        Platform.Bucket bucket = rig.bucket(tenant.name);
        Consumer<String> erasureKey = key -> rig.kubectl()
                .run(
                        "patch",
                        "secret",
                        "backup-" + tenant.name,
                        "-n",
                        "tenant-system",
                        "-p",
                        "stringData: {erasure.KEY: " + key + "}");
        tenant.storingIn(bucket).applyClass();
        erasureKey.accept("wrong-key");
        String path = tenant.active().delete().awaitGone().newestArchive().serverName();
        Plugin unconfirmed = Plugin.on(rig.kubectl(), "yes\n", "archive", "erase", tenant.name);
        unconfirmed.failedWith("not confirmed");
        assertThat(unconfirmed.out()).contains("loses, for good", path);
        assertThat(tenant.newestArchive().eraseAfter()).isNull();

        Plugin denied = Plugin.on(rig.kubectl(), tenant.name + "\n", "archive", "erase", tenant.name);
        assertThat(denied.status()).as(denied.toString()).isOne();
        assertThat(denied.out()).contains("not erased", "denied access").doesNotContain("wrong-key");
        assertThat(tenant.newestArchive().erasure()).isNull();

        erasureKey.accept(Platform.Bucket.SECRET_KEY);
        assertThat(tenant.awaitErased(0).ground()).isEqualTo(Erasure.Ground.ERASE_NOW);
        assertThat(bucket.shell("find . -type f -path '*/" + path + "/*'")).isEmpty();
        JsonNode life = Json.read(plugin("report", tenant.name, "-o", "json").succeeded(), JsonNode.class)
                .at("/lives/0");
        assertThat(Stream.of("/phase", "/seal/basis", "/erasure/ground")
                        .map(field -> life.at(field).asText()))
                .containsExactly("Erased", "Final", "EraseNow");
        plugin("archive", "hold", tenant.name, "--name", "late", "--reason", "too late")
                .failedWith("left to hold");
    }

    /** The stand-in's pods cannot be entered, so the dump breaks off after the restore. */
    @Test
    void aDumpThatFailsLeavesNoFileAndNoCopy(@TempDir Path folder) throws IOException {
        tenant.storingIn(rig.bucket(tenant.name))
                .with("postgres: {databases: [{name: a, owner: a}, {name: b, owner: b}]}")
                .active();
        String file = folder.resolve("dump.sql").toString();
        plugin("dump", tenant.name, "-f", file).failedWith("one of a, b");
        plugin("dump", tenant.name, "--database", "b", "-f", file, "--time", "2999-01-01T00:00:00Z")
                .failedWith("cannot reach");
        plugin("dump", tenant.name, "--database", "b", "-f", file + "/below").failedWith("cannot create a file");
        plugin("dump", tenant.name, "--database", "b", "-f", file).failedWith("the dump failed");
        assertThat(folder).isEmptyDirectory();
        Eventually.holds(() -> assertThat(TenantConventions.live(rig.admin()).of(RestoreDrill.class, tenant.name))
                .isEmpty());

        Files.writeString(Path.of(file), "earlier");
        plugin("dump", tenant.name, "--database", "b", "-f", file).failedWith("exists already");
        assertThat(Path.of(file)).hasContent("earlier");
    }

    @Test
    void liftingAHoldAndErasingEarlyTakeTheVerbErase() {
        String archive = tenant.with("deletion: {keepBackupsFor: 1y}")
                .active()
                .delete()
                .awaitGone()
                .archiveName(0);
        String editor = tenant.name;
        rig.kubectl()
                .run(
                        "create",
                        "clusterrole",
                        editor,
                        "--verb=get,list,create,patch,update,delete",
                        "--resource=tenantarchives");
        rig.kubectl().run("create", "clusterrolebinding", editor, "--clusterrole=" + editor, "--user=" + editor);
        BiFunction<String, String, Programs.Result> patch = (dryRun, change) -> rig.kubectl()
                .attempt(
                        "patch",
                        "tenantarchive",
                        archive,
                        "--as",
                        editor,
                        "--dry-run=" + dryRun,
                        "--type=merge",
                        "-p",
                        change);
        Eventually.holds(() -> patch.apply(
                        "none", "spec: {holds: [{name: case, reason: court}], eraseAfter: '2999-01-01T00:00:00Z'}")
                .orThrow());
        tenant.awaitExpiry(0, Expiry.Reason.HELD);
        List<String> reserved = List.of(
                "spec: {holds: null}",
                "status: {holds: null}",
                "spec: {holds: [{name: case, reason: other}]}",
                "spec: {eraseAfter: '2998-01-01T00:00:00Z'}",
                "metadata: {annotations: {tenant.example.com/erase-now: x}}",
                "status: {expiry: {warnedAt: '2020-01-01T00:00:00Z'}}",
                "spec: {objectStore: {destinationPath: 's3://rival'}}",
                "spec: {seal: {retainedVolumes: [rivals]}}",
                "spec: {erasure: {ground: EraseNow, startedAt: x, erasedAt: x, files: 0, bytes: 0}}");
        reserved.forEach(change ->
                assertThat(patch.apply("server", change).output()).as(change).contains("the verb erase"));
        patch.apply("server", "spec: {eraseAfter: null, restorableBy: [other]}").orThrow();
        rig.kubectl().run("annotate", "tenantarchive", archive, MetadataKeys.PREFIX + "allow-delete=true");
        assertThat(rig.kubectl()
                        .attempt("delete", "tenantarchive", archive, "--as", editor)
                        .output())
                .contains("the verb erase");
        String copy = plugin("archive", "export", tenant.name)
                .succeeded()
                .replace(archive, archive + "-copy")
                .replace(tenant.newestArchive().serverName(), "elsewhere");
        Plugin.on(rig.kubectl(), copy, "archive", "import", "-f", "-", "--as", editor)
                .failedWith("the verb erase");

        rig.kubectl()
                .run(
                        "patch",
                        "clusterrole",
                        editor,
                        "--type=json",
                        "-p",
                        "[{op: add, path: /rules/0/verbs/-, value: erase}]");
        reserved.forEach(
                change -> Eventually.holds(() -> patch.apply("server", change).orThrow()));
    }
}
