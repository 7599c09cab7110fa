package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What the operator and a worker make of bad files, bad settings and changes of rule. */
class VaultIT implements Scenario {
    private final Rig rig = Rig.shared();

    @Override
    public Platform platform() {
        return rig;
    }

    @Override
    public Sample sample() {
        Sample tenant = Sample.on(rig);
        return tenant.storingIn(rig.bucket(tenant.name));
    }

    @Test
    void aCorruptBackupStaysOutAndBringsANewOne() {
        Sample tenant = withRow(sample());
        String corrupt = tenant.all(Backup.class).get(0).getStatus().getBackupId();
        rig.bucket(tenant.name).shell("truncate -s -9 " + folder(tenant.newestArchive()) + "/base/*/data.tar.gz");

        assertThat(tenant.withVault().apply().await("VaultCurrent", "ArchiveDamaged"))
                .contains(corrupt, "cut short");

        assertThat(tenant.status().postgres().get(0).lastGoodBackup().name()).contains("repair");
        assertThat(files(rig.secondBucket(tenant.name), "vault/" + tenant.name))
                .anyMatch(file -> file.endsWith("backup.info"))
                .noneMatch(file -> file.contains(corrupt));
        assertThat(Rig.get(rig.operator().worker().httpPort(), "/metrics"))
                .contains("tenant_vault_lag_seconds{archive=\"" + tenant.archiveName(0));
    }

    @Test
    void aRefusedVaultHoldsUpNothingAndAVaultsKeysAreNeverLent() {
        Sample tenant = sample().withVault()
                .withClass("backup: {vault: {objectStore: {destinationPath: 's3://backups/tenants/vault'}}}")
                .active();
        assertThat(tenant.await("VaultCurrent", "VaultRefused")).contains("lies inside the first store");

        tenant.withVault().apply().await("VaultCurrent", "AsDesired");
        tenant.withClass("backup: {objectStore: {s3Credentials: {secretAccessKey: {name: 'second-{tenant}'}}}}")
                .apply();
        assertThat(tenant.await("DatabaseReady", "SharedCredentials")).contains("a vault's keys");
        assertThat(tenant.child(Secret.class, "second-" + tenant.name).get()).isNull();
    }

    @Test
    void barmanGetsAShorterRuleOnlyAfterItsWarningAndWithItsMarksInPlace() {
        Sample tenant = sample().withClass("backup: {retentionPolicy: 60d, keep: {monthly: 1}}")
                .active();
        String first = tenant.all(Backup.class).get(0).getStatus().getBackupId();
        Supplier<String> policy =
                () -> tenant.child(ObjectStore.class, "db").require().getSpec().getRetentionPolicy();
        Eventually.holds(() -> assertThat(policy.get()).isEqualTo("60d"));
        assertThat(files(rig.bucket(tenant.name), folder(tenant.newestArchive())))
                .contains("base/" + first + "/annotations/keep");
        backUp(tenant, "default");
        ageBackups(tenant);
        plugin("archive", "hold", tenant.name, "--name", "case", "--reason", "a court")
                .succeeded();

        assertThat(tenant.withClass("backup: {retentionPolicy: 7d, keep: null}")
                        .apply()
                        .await("RetentionApplied", "ErasureImminent"))
                .contains("the hold's release");
        assertThat(tenant.archives().get(0).getStatus().retention().applied().retentionPolicy())
                .isEqualTo("60d");
        plugin("archive", "release", tenant.name, "--name", "case").succeeded();

        Eventually.holds(() -> assertThat(policy.get()).isEqualTo("7d"));
        assertThat(tenant.eventsOf(tenant.archiveName(0)))
                .extracting(Event::getMessage)
                .anyMatch(message -> message.contains("the new retention rule removes") && message.contains(first));
        Eventually.holds(() -> assertThat(files(rig.bucket(tenant.name), folder(tenant.newestArchive())))
                .noneMatch(file -> file.contains("annotations")));
    }

    @Test
    void aDatabaseDoesNotStartEmptyBesideBackupsThatOnlyTheVaultHas() {
        Sample tenant = sample().withVault();
        rig.secondBucket(tenant.name)
                .shell("mkdir -p vault/%1$s/default/db; echo {} >vault/%1$s/default/db/archive.json"
                        .formatted(tenant.name));

        assertThat(tenant.apply().await("DatabaseReady", "UnknownBackups")).contains("s3://backups/vault/");
    }
}
