package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.KeptSecrets;
import com.example.tenant.cli.Plugin;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.ClaimHold;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is kept of a removed environment, who may end that, and what becomes of volumes that someone has meddled with. */
@Order(2) // Its tests wait long, so at the end they would leave the cores idle.
class RetentionIT {
    private static final String ALLOW_DELETE = MetadataKeys.PREFIX + "allow-delete=true";

    private final Rig rig = Rig.shared();
    private final Kubectl kubectl = rig.kubectl();
    private final Sample tenant = Sample.on(rig);

    private Plugin plugin(String... arguments) {
        return Plugin.on(kubectl, "", arguments);
    }

    private Sample withoutDatabase() {
        return tenant.with("postgres: {enabled: false}").active();
    }

    private Sample deletedWithARow() {
        tenant.withClass("onExistingArchive: Restore")
                .storingIn(rig.bucket(tenant.name))
                .active()
                .sql("create table rows as select 1");
        return tenant.delete().awaitGone();
    }

    /** One who may edit archives, and lacks the verb erase. */
    private String editor() {
        kubectl.run("create", "clusterrole", tenant.name, "--verb=get,list,patch", "--resource=tenantarchives");
        kubectl.run(
                "create", "clusterrolebinding", tenant.name, "--clusterrole=" + tenant.name, "--user=" + tenant.name);
        Eventually.holds(() -> kubectl.run("get", "tenantarchives", "--as", tenant.name));
        return tenant.name;
    }

    @Test
    void anEnvironmentWithoutADatabaseGetsARecordAndItsClaimsAndSecretsBack() {
        withoutDatabase()
                .withFile("uploads", "invoice")
                .withSecret("small", "hunter2")
                .withSecret("huge", "x".repeat(KeptSecrets.MAX_BYTES));
        assertThat(plugin("check-delete", tenant.name).out())
                .contains("Secrets kept: small", "Secrets NOT kept, beyond 512 KiB in all: huge");
        assertThat(plugin("tree", tenant.name).succeeded())
                .containsPattern("PersistentVolume/\\S+ +bound to it +survives");

        ArchiveSpec record = tenant.delete().awaitGone().newestArchive();
        assertThat(record.seal().basis()).isEqualTo(Seal.Basis.NO_DATABASE);
        assertThat(record.retained().secretsLeftOut()).containsExactly("huge");
        assertThat(kubectl.run("get", "tenantarchive", tenant.archiveName(0), "-o", "yaml"))
                .doesNotContain("hunter2", "aHVudGVyMg");

        plugin("restore", tenant.name).succeeded();
        assertThat(tenant.file("uploads")).isEqualTo("invoice");
        assertThat(tenant.child(PersistentVolumeClaim.class, "uploads")
                        .require()
                        .getMetadata()
                        .getLabels())
                .containsEntry("app", "shop");
        assertThat(tenant.secret("default", "small")).containsEntry("key", "hunter2");

        tenant.awaitVolume(0, "uploads", RetainedVolume.State.RESTORED);
        assertThat(tenant.delete().awaitGone().apply().file("uploads"))
                .as("after a second deletion")
                .isEqualTo("invoice");
    }

    @Test
    void anEnvironmentWithNothingToKeepLeavesNoRecord() {
        assertThat(withoutDatabase().delete().awaitGone().archives()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"deletion: {applicationVolumes: Delete}", "environments: [{name: default, ephemeral: true}]"})
    void anApplicationsVolumeGoesAtOnceWhereItsOwnerSaysSo(String spec) {
        tenant.with(spec);
        String disk = withoutDatabase()
                .withFile("uploads", "invoice")
                .child(PersistentVolumeClaim.class, "uploads")
                .require()
                .getSpec()
                .getVolumeName();
        assertThat(plugin("check-delete", tenant.name).out())
                .contains("the volume of uploads is destroyed at once, with no backup");

        tenant.delete().awaitGone();

        Eventually.holds(() ->
                assertThat(rig.admin().persistentVolumes().withName(disk).get()).isNull());
    }

    @Test
    void aClaimThatNamesAnothersVolumeDoesNotGetItRetained() {
        String disk = withoutDatabase()
                .withFile("uploads", "invoice")
                .child(PersistentVolumeClaim.class, "uploads")
                .require()
                .getSpec()
                .getVolumeName();
        Sample thief = Sample.on(rig).with("postgres: {enabled: false}").active();
        kubectl.apply(
                "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: loot, namespace: %s}, spec: {volumeName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
                        .formatted(thief.namespace(), disk));

        assertThat(thief.delete().awaitGone().archives()).isEmpty();
    }

    @Test
    void theGuardKeepsWhatIsRetainedAndGivingItUpTakesTheVerbErase() {
        withoutDatabase()
                .withFile("uploads", "invoice")
                .withSecret("key", "hunter2")
                .delete()
                .awaitGone();
        String disk = "pv/" + tenant.volume(0, "uploads").name();
        String archive = "tenantarchive/" + tenant.archiveName(0);
        String editor = editor();
        List<List<String>> refused = List.of(
                List.of("delete", disk, "--wait=false"),
                List.of("patch", disk, "-p", "spec: {persistentVolumeReclaimPolicy: Delete}"),
                List.of("patch", disk, "-p", "spec: {claimRef: null}"),
                List.of("label", disk, MetadataKeys.RETAINED_DATA + "-"),
                List.of("delete", "secret", "-n", "tenant-system", Names.keptSecrets(tenant.archiveName(0))),
                List.of(
                        "patch",
                        "secret",
                        "-n",
                        "tenant-system",
                        Names.keptSecrets(tenant.archiveName(0)),
                        "-p",
                        "data: {key: null}"),
                List.of(
                        "patch",
                        archive,
                        "--as",
                        editor,
                        "--type=json",
                        "-p",
                        "[{op: replace, path: /spec/retained/volumes/0/use, value: Standby}]"),
                List.of(
                        "patch",
                        archive,
                        "--as",
                        editor,
                        "--type=merge",
                        "-p",
                        "status: {verification: {phase: Passed, subject: s, at: a, failures: 0}}"));
        assertThat(refused)
                .allSatisfy(command -> assertThat(
                                kubectl.attempt(command.toArray(String[]::new)).output())
                        .contains("tenant-guard-"));
        String name = tenant.volume(0, "uploads").name();
        plugin("volume", "release", name, "--yes", "--as", editor).failedWith("the verb erase");
        plugin("volume", "release", name).failedWith("not confirmed");

        assertThat(plugin("volume", "release", name, "--yes").succeeded())
                .contains("NO verified backup", "is destroyed (GivenUp)");
        assertThat(tenant.disk(tenant.volume(0, "uploads"))).isNull();
        plugin("volume", "release", name, "--yes").failedWith("no retained volume");
    }

    @Test
    void aHoldKeepsVolumesAndAnErasureTakesThemButForOneThatWasAlwaysRetained() {
        withoutDatabase().withFile("uploads", "invoice").withFile("own", "kept").withSecret("key", "hunter2");
        kubectl.run(
                "patch",
                "pv",
                tenant.child(PersistentVolumeClaim.class, "own")
                        .require()
                        .getSpec()
                        .getVolumeName(),
                "-p",
                "spec: {persistentVolumeReclaimPolicy: Retain}");
        tenant.delete().awaitGone();
        plugin("archive", "hold", tenant.name, "--name", "case", "--reason", "a court")
                .succeeded();
        assertThat(plugin("volume", "release", tenant.volume(0, "uploads").name(), "--yes"))
                .matches(refusal -> refusal.status() == 1 && refusal.out().contains("held by case"));

        plugin("archive", "release", tenant.name, "--name", "case").succeeded();
        assertThat(plugin("archive", "erase", tenant.name, "--yes").succeeded())
                .contains("of the claim uploads", "the kept Secrets key")
                .doesNotContain("of the claim own");

        assertThat(tenant.awaitErased(0).volumes())
                .containsExactly(tenant.volume(0, "uploads").name());
        assertThat(tenant.disk(tenant.volume(0, "uploads"))).isNull();
        assertThat(tenant.disk(tenant.volume(0, "own")).getMetadata().getLabels())
                .isEmpty();
        assertThat(rig.admin()
                        .secrets()
                        .inNamespace("tenant-system")
                        .withName(Names.keptSecrets(tenant.archiveName(0)))
                        .get())
                .isNull();
        assertThat(plugin("report", tenant.name).succeeded())
                .contains("is destroyed (Erasure)", "remains, since its own reclaim policy is Retain", "erased: key");
    }

    @Test
    void aVerifiedVolumeWaitsOutItsTimeUnlessAnEditorReleasesIt() {
        deletedWithARow().awaitVerification(0, Verification.Phase.PASSED);
        assertThat(plugin("volume", "list", tenant.name).succeeded())
                .contains("stays until "
                        + Instant.parse(tenant.newestArchive().retained().since())
                                .plus(Duration.ofDays(7)));
        assertThat(rig.get("/metrics").lines().filter(line -> line.contains(tenant.archiveName(0))))
                .anyMatch(line -> line.matches("tenant_archive_verification_failed.* 0.0"))
                .anyMatch(line -> line.matches("tenant_archive_retained_bytes.* 1.073741824E9"));
        Eventually.holds(() -> assertThat(rig.admin()
                        .resources(RestoreDrill.class)
                        .withLabel(MetadataKeys.TENANT, tenant.name)
                        .list()
                        .getItems())
                .isEmpty());

        assertThat(plugin("volume", "release", tenant.name, "--yes", "--as", editor())
                        .succeeded())
                .contains("is destroyed (ReleasedEarly)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            someone has removed it|
            someone has changed its claim|spec: {claimRef: {uid: 0a1b2c3d-0000-0000-0000-000000000000, name: other}}
            its node lost is gone|spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [lost]}]}]}}}
            """)
    void aVolumeThatCannotBeUsedIsReportedAndTheStoreIsUsed(String cause, String patch) {
        String disk = "pv/" + deletedWithARow().volume(0, "db-1").name();
        kubectl.run("annotate", disk, ALLOW_DELETE);
        kubectl.run(patch == null ? new String[] {"delete", disk} : new String[] {"patch", disk, "-p", patch});

        assertThat(tenant.active().sql("select * from rows")).containsExactly("1");
        assertThat(tenant.archives().get(0).getSpec().retained().unusable().cause())
                .contains(cause);
        assertThat(tenant.events())
                .extracting(Event::getReason)
                .contains("VolumesUnusable")
                .doesNotContain("StartedFromVolumes");
    }

    @Test
    void aVolumeThatCannotBeReadIsGivenBackAndStays() {
        tenant.withClass("onExistingArchive: Restore")
                .storingIn(rig.bucket(tenant.name))
                .active()
                .sql("create table rows as select 1");
        try (var hold = new ClaimHold(rig.admin(), tenant.namespace())) {
            tenant.delete();
            hold.awaitDeletion();
            rig.onVolume(tenant.namespace(), "db-1", "rm pgdata/global/pg_control");
        }

        assertThat(tenant.awaitGone().active().sql("select * from rows")).containsExactly("1");
        assertThat(tenant.archives().get(0).getSpec().retained().unusable().cause())
                .contains("cannot be attached and read", "pg_control");
        assertThat(tenant.disk(tenant.awaitVolume(0, "db-1", RetainedVolume.State.RETAINED))
                        .getSpec()
                        .getPersistentVolumeReclaimPolicy())
                .isEqualTo("Retain");
    }

    @Test
    void noClusterIsMadeOverAnApplicationsClaimThatHasItsName() {
        withoutDatabase().withFile("db-1", "invoice");

        assertThat(tenant.with("postgres: {enabled: true}").apply().await("DatabaseReady", "VolumesLeft"))
                .contains("db-1", "would overwrite");
        assertThat(tenant.cluster()).isNull();
    }

    @Test
    void anEmptyStartGetsNothingOfTheEarlierLife() {
        tenant.withClass("onExistingArchive: StartEmpty")
                .active()
                .withFile("uploads", "invoice")
                .withSecret("key", "hunter2");
        Map<String, String> login = tenant.secret("default", "db-app");

        tenant.delete().awaitGone().active();

        assertThat(tenant.secret("default", "db-app")).isNotEqualTo(login);
        assertThat(tenant.child(Secret.class, "key").get()).isNull();
        assertThat(tenant.child(PersistentVolumeClaim.class, "uploads").get()).isNull();
        assertThat(tenant.volume(0, "uploads").state()).isEqualTo(RetainedVolume.State.RETAINED);

        tenant.withSecret("key", "of the second life").delete().awaitGone();
        plugin("restore", tenant.name, "--archive", tenant.archiveName(0)).succeeded();
        assertThat(tenant.secret("default", "key"))
                .as("the older life, asked for by name")
                .containsEntry("key", "hunter2");
        assertThat(tenant.secret("default", "db-app")).isEqualTo(login);
        assertThat(tenant.file("uploads")).isEqualTo("invoice");
    }

    @Test
    void aRestoreThatFindsItsNamesTakenSaysWhatStayedBehind() {
        tenant.active()
                .withFile("uploads", "invoice")
                .withSecret("key", "hunter2")
                .delete()
                .awaitGone();
        tenant.with("postgres: {enabled: false}").active();
        assertThat(tenant.child(Secret.class, "key").get())
                .as("under Hold, before anyone has chosen")
                .isNull();
        tenant.withFile("uploads", "empty").withSecret("key", "generated anew");

        Plugin restore = plugin("restore", tenant.name, "-e", "default");

        assertThat(restore.status()).as(restore.toString()).isOne();
        assertThat(restore.out())
                .contains(
                        "not all of it",
                        "another claim is called uploads",
                        "the namespace already had Secrets named key");
        assertThat(tenant.secret("default", "key")).containsEntry("key", "generated anew");
        tenant.child(PersistentVolumeClaim.class, "uploads").delete();
        tenant.awaitVolume(0, "uploads", RetainedVolume.State.RESTORED);
        assertThat(tenant.file("uploads")).isEqualTo("invoice");
    }

    @Test
    void afterARestoreFromTheStoreHasFailedTheVolumesStillServeWhateverTheClassSaysNow() {
        ArchiveSpec sealed = deletedWithARow().newestArchive();
        rig.bucket(tenant.name).shell("truncate -s 1000 tenants/" + tenant.name + "/default/*/base/*/data.tar.gz");
        tenant.withAnotherClass("storage: {storageClass: newer}")
                .with(
                        "environments: [{name: default, postgres: {restoreFrom: {archive: %s, targetTime: '%s'}}}]",
                        tenant.archiveName(0),
                        Instant.parse(sealed.seal().backupTime()).plusSeconds(1))
                .apply();
        assertThat(tenant.await("DatabaseReady", "RestoreFailed")).contains("unexpected end of data");

        tenant.with("environments: [{name: default, postgres: {restoreFrom: {archive: %s}}}]", tenant.archiveName(0))
                .apply();

        assertThat(tenant.await("DatabaseReady", "ChangeNotApplied")).contains("another storage class");
        assertThat(tenant.sql("select * from rows")).containsExactly("1");
    }
}
