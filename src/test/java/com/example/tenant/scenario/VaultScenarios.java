package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Sample;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.StoredFile;
import com.example.tenant.store.StoredVersion;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A second copy of every backup, on another server and under other keys. */
public interface VaultScenarios extends Scenario {
    default String inVault(ArchiveSpec archive) {
        return folder(archive).replaceFirst("^[^/]+", "vault");
    }

    default List<String> vaultFiles(Sample tenant) {
        return files(
                platform().secondBucket(tenant.name),
                inVault(tenant.archives().get(0).getSpec()));
    }

    /** Takes a backup, and returns its ID once the vault has been seen to restore it. */
    default String backUpToVault(Sample tenant) {
        String id = backUp(tenant, "default").getStatus().getBackupId();
        Eventually.holds(() -> assertThat(LastInspection.of(
                        Locations.vault(tenant.archives().get(0)).orElseThrow()))
                .matches(vault ->
                        vault.restoresEverything() && id.equals(vault.last().expectedBackupID())));
        return id;
    }

    private void deleteWithTheTenantsKeys(Sample tenant, Platform.Bucket store, String folder) {
        try (Bucket bucket =
                client(store, tenant.secret("default", "backup-" + tenant.name).get("KEY"))) {
            List<StoredFile> files = new ArrayList<>();
            bucket.list(folder + "/", files::add);
            files.forEach(file -> bucket.delete(StoredVersion.of(file)));
        }
    }

    /** No Secret in the namespace has the vault's key. */
    private void assertVaultKeyStaysOut(Sample tenant) {
        assertThat(tenant.all(Secret.class))
                .flatExtracting(secret -> secret.getData().values())
                .doesNotContain(Base64.getEncoder()
                        .encodeToString(Platform.Bucket.SECOND_KEY.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    @Tag("smoke")
    default void aTenantWhoseKeysEmptiedTheFirstStoreComesBackFromTheVault() {
        Sample tenant = withRow(sample().withVault());
        backUpToVault(tenant);
        tenant.await("VaultCurrent", "AsDesired");
        assertVaultKeyStaysOut(tenant);
        assertThatThrownBy(() -> deleteWithTheTenantsKeys(tenant, platform().secondBucket(tenant.name), "vault"))
                .hasMessageContaining("denied");

        // Row 2 is only in the WAL, which a clean stop archives.
        tenant.sql("insert into rows values (2)");
        ArchiveSpec archive = tenant.newestArchive();
        Platform.Bucket first = platform().bucket(tenant.name);
        tenant.with("postgres: {hibernated: true}").apply();
        Eventually.holds(
                () -> assertThat(ClusterFacts.of(tenant.cluster()).stopped()).isTrue());
        Eventually.holds(() -> assertThat(vaultFiles(tenant))
                .containsAll(files(first, folder(archive)).stream()
                        .filter(file -> !file.matches(".*[.]backup([.].*)?") || file.startsWith("base/"))
                        .toList()));
        deleteWithTheTenantsKeys(tenant, first, folder(archive));
        assertThat(files(first, folder(archive))).allMatch("archive.json"::equals);

        platform()
                .kubectl()
                .run(
                        "annotate",
                        "-n",
                        tenant.namespace(),
                        "cluster/db",
                        "pvc/db-1",
                        MetadataKeys.PREFIX + "allow-delete=true");
        platform().kubectl().run("delete", "-n", tenant.namespace(), "--ignore-not-found", "cluster/db", "pvc/db-1");
        tenant.await("DatabaseReady", "ClusterLost");
        tenant.with("postgres: {hibernated: null}").apply();
        plugin("restore", tenant.name, "--wait=false").succeeded();
        Eventually.holds(() -> assertThat(tenant.all(Secret.class))
                .anyMatch(secret -> secret.getData().containsKey("token")));
        assertVaultKeyStaysOut(tenant);

        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql(ROWS)).containsExactly("1", "2");
        assertThat(tenant.events())
                .extracting(Event::getMessage)
                .anyMatch(message -> message.contains("restored from the vault"));
    }

    @Test
    default void withTheClusterAndTheFirstStoreGoneALivingAndADeletedTenantComeBack() {
        Sample deleted = withRow(sample().withVault()).delete().awaitGone();
        Sample living = withRow(sample().withVault());
        living.sql("insert into rows values (2)");
        backUpToVault(living);
        plugin("archive", "hold", deleted.name, "--name", "case", "--reason", "a court")
                .succeeded();
        Platform.Bucket vault = platform().secondBucket(living.name);
        String ofDeleted = inVault(deleted.newestArchive());
        Eventually.holds(() -> vault.shell(
                "grep -q Final %1$s/archive.json; test -e %1$s/holds/case; test -e %1$s/base/%2$s/backup.info"
                        .formatted(ofDeleted, deleted.newestArchive().seal().backupID())));
        Eventually.holds(() -> assertThat(LastInspection.of(
                                Locations.vault(deleted.archives().get(0)).orElseThrow())
                        .newestWal())
                .isGreaterThanOrEqualTo(deleted.newestArchive().seal().end().segment()));

        // Where there is only one cluster, the living tenant must go. The vault is put back as it was while that lived.
        vault.shell("cp -a vault/%1$s %1$s".formatted(living.name));
        living.delete().awaitGone();
        List<TenantArchive> known = Stream.of(deleted, living)
                .flatMap(tenant -> tenant.archives().stream())
                .toList();
        known.forEach(platform()::forget);
        Eventually.holds(() -> assertThat(living.archives()).isEmpty());
        vault.shell("rm -r vault/%1$s; mv %1$s vault/".formatted(living.name));
        platform().bucket(living.name).shell("rm -r tenants/%s tenants/%s".formatted(living.name, deleted.name));

        try (Platform.Elsewhere elsewhere = platform().elsewhere(List.of())) {
            for (Sample lost : List.of(deleted, living)) {
                Sample tenant = lost.movedTo(elsewhere.platform())
                        .withVault()
                        .withClass("backup: {objectStore: {destinationPath: 's3://backups/rebuilt'}}")
                        .applyClass();
                Plugin found = Plugin.on(
                        elsewhere.platform().kubectl(),
                        "",
                        "archive",
                        "discover",
                        tenant.name,
                        "--class",
                        tenant.name,
                        "--endpoint",
                        "http://127.0.0.1:" + Programs.freePort(),
                        "--vault-endpoint",
                        vault.localEndpoint());
                assertThat(found.succeeded()).contains("imported");
                assertThat(found.err()).contains("the first store was not read");
                assertThat(tenant.newestArchive().onHold()).isEqualTo(lost == deleted);
                assertThat(tenant.newestArchive().seal() != null).isEqualTo(lost == deleted);

                Plugin.on(elsewhere.platform().kubectl(), "", "restore", tenant.name, "--yes", "--timeout", "10m")
                        .succeeded();
                assertThat(tenant.sql(ROWS)).isEqualTo(lost == deleted ? List.of("1") : List.of("1", "2"));
            }
        }
    }

    @Test
    default void theVaultKeepsWhatItsOwnRuleSaysAndAKeptBackupRestores() {
        Sample tenant =
                withRow(sample().withVault().withClass("backup: {vault: {retentionPolicy: 1d, keep: {monthly: 1}}}"));
        String oldest = tenant.all(Backup.class).get(0).getStatus().getBackupId();
        String kept = backUpToVault(tenant);
        tenant.sql("insert into rows values (2)");
        String expired = backUpToVault(tenant);
        String newest = backUpToVault(tenant);
        String folder = inVault(tenant.newestArchive());
        List<String> before = vaultFiles(tenant);
        try (Bucket vault = client(platform().secondBucket(tenant.name), Platform.Bucket.SECOND_KEY)) {
            age(vault, folder, oldest, 100);
            Stream.of(kept, expired, newest).forEach(id -> age(vault, folder, id, 40));
        }
        plugin("archive", "inspect", tenant.name).succeeded();

        Eventually.holds(() -> assertThat(vaultFiles(tenant))
                .noneMatch(file -> file.contains(oldest) || file.contains(expired))
                .contains("base/" + kept + "/annotations/keep", "base/" + newest + "/backup.info")
                .doesNotContain(before.stream()
                        .filter(file -> file.startsWith("wals/"))
                        .findFirst()
                        .orElseThrow()));
        assertThat(files(platform().bucket(tenant.name), folder(tenant.newestArchive())))
                .contains("base/" + oldest + "/backup.info");
        backUpToVault(tenant);
        assertThat(vaultFiles(tenant)).as("nothing is copied again").noneMatch(file -> file.contains(expired));

        String time = keptTime(tenant, kept);
        RestoreDrill drill = drill(
                tenant,
                "{archive: %s, targetTime: '%s', query: 'select count(*) = 1 from rows'}",
                tenant.archiveName(0),
                time);
        assertThat(drill.getStatus().phase()).as(drill.getStatus().message()).isEqualTo(RestoreDrill.Phase.PASSED);
        assertThat(drill.getStatus().backupID()).isEqualTo(kept);
    }

    /** The time that archive list gives for restoring a kept backup. */
    default String keptTime(Sample tenant, String backupId) {
        plugin("archive", "inspect", tenant.name).succeeded();
        String listed = plugin("archive", "list", tenant.name).succeeded();
        assertThat(listed)
                .contains("imageName: " + platform().image(), "restoreFrom: {archive: " + tenant.archiveName(0));
        return listed.lines()
                .filter(line -> line.startsWith(backupId))
                .findFirst()
                .orElseThrow()
                .split(" +", -1)[2];
    }

    @Test
    default void aVaultThatIsDownDelaysOnlyTheReleaseAndAnErasureEmptiesBothPlaces() {
        Sample tenant = withRow(sample().withVault().withClass("deletion: {keepVolumesFor: 0s}"));
        tenant.await("VaultCurrent", "AsDesired");
        Platform.Bucket vault = platform().secondBucket(tenant.name);
        vault.setReachable(false);
        backUp(tenant, "default");
        assertThat(tenant.await("VaultCurrent", "CopyFailing")).contains("s3://backups/vault");
        assertThat(tenant.condition("Ready")).isEqualTo("True");

        tenant.delete().awaitGone().awaitVerification(0, Verification.Phase.PASSED);
        assertThat(plugin("volume", "list", tenant.name).succeeded()).contains("until the vault has the whole archive");
        vault.setReachable(true);
        tenant.awaitVolume(0, "db-1", RetainedVolume.State.RELEASED);
        assertThat(vaultFiles(tenant))
                .contains("base/" + tenant.newestArchive().seal().backupID() + "/backup.info");

        assertThat(plugin("archive", "erase", tenant.name, "--yes").succeeded())
                .contains("s3://backups/tenants/", "s3://backups/vault/");
        assertThat(vaultFiles(tenant)).isEmpty();
        assertThat(files(platform().bucket(tenant.name), folder(tenant.newestArchive())))
                .isEmpty();
        assertThat(plugin("report", tenant.name).succeeded()).contains("s3://backups/vault/", "Remains: nothing");
    }
}
