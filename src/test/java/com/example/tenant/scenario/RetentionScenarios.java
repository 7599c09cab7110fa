package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.rig.ClaimHold;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import io.cnpg.postgresql.v1.Backup;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Volumes and Secrets outlive a deletion, until a restore has shown that they are not needed. */
public interface RetentionScenarios extends Scenario {

    private String inFolder(Sample tenant, String script) {
        return platform().bucket(tenant.name).shell("cd " + folder(tenant.newestArchive()) + "; " + script);
    }

    private static List<Map<String, String>> secrets(Sample tenant) {
        return Stream.of("column-key", "db-app", "db-role-app", "db-ca")
                .map(name -> tenant.secret("default", name))
                .toList();
    }

    @Test
    default void aBackupThatIsCutInHalfIsCaughtAndEverythingComesBackFromTheVolumes() {
        Sample tenant = withRow(sample()).withFile("uploads", "invoice").withSecret("column-key", "hunter2");
        List<Map<String, String>> secrets = secrets(tenant);
        assertThat(plugin("check-delete", tenant.name).out())
                .contains(
                        "the volume of db-1 stays for 7d",
                        "the volume of uploads stays until the archive is erased",
                        "Secrets kept: column-key, db-ca, db-role-app",
                        "workloads, ConfigMaps");
        try (var hold = new ClaimHold(platform().admin(), tenant.namespace())) {
            tenant.delete();
            hold.awaitDeletion();
            inFolder(tenant, "for tar in base/*/data.tar*; do truncate -s $(($(wc -c <$tar) / 2)) $tar; done");
        }

        assertThat(tenant.awaitGone()
                        .awaitVerification(0, Verification.Phase.FAILED)
                        .cause())
                .contains("unexpected end of data");
        assertThat(tenant.archives().get(0).getStatus().conditions())
                .singleElement()
                .matches(condition -> condition.type().equals("Verified") && condition.hasStatusFalse());
        assertThat(plugin("volume", "list", tenant.name).succeeded())
                .contains("db-1", "1Gi", "until a verification passes", "uploads");
        assertThat(plugin("volume", "release", tenant.name, "--yes").status())
                .as("nothing is backed up")
                .isOne();

        assertThat(plugin("restore", tenant.name).succeeded()).contains("from the retained volumes");
        assertThat(tenant.sql(ROWS)).containsExactly("1");
        assertThat(tenant.file("uploads")).isEqualTo("invoice");
        assertThat(secrets(tenant)).isEqualTo(secrets);
        for (String claim : List.of("db-1", "uploads")) {
            RetainedVolume volume = tenant.awaitVolume(0, claim, RetainedVolume.State.RESTORED);
            Eventually.holds(() -> assertThat(tenant.disk(volume).getSpec().getPersistentVolumeReclaimPolicy())
                    .isEqualTo("Delete"));
        }
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("insert into rows values (2)");
        backUp(tenant, "default");
        assertThat(drill(tenant, "{archive: %s, query: 'select count(*) = 2 from rows'}", tenant.archiveName(1))
                        .getStatus())
                .as("the new life's own backups")
                .matches(outcome -> outcome.phase() == RestoreDrill.Phase.PASSED);
    }

    @Test
    @Tag("smoke")
    default void aVolumeGoesAfterItsVerificationAndNotBeforeAndTheStoreThenHasEverything() {
        Sample tenant = withRow(sample().withClass("{onExistingArchive: Restore, deletion: {keepVolumesFor: 0s}}"));
        Map<String, String> login = tenant.secret("default", "db-app");
        try (var hold = new ClaimHold(platform().admin(), tenant.namespace())) {
            tenant.delete();
            hold.awaitDeletion();
            inFolder(tenant, "mv base elsewhere");
        }
        tenant.awaitGone().awaitVerification(0, Verification.Phase.FAILED);
        assertThat(tenant.disk(tenant.awaitVolume(0, "db-1", RetainedVolume.State.RETAINED))
                        .isMarkedForDeletion())
                .isFalse();

        inFolder(tenant, "mv elsewhere base");
        assertThat(tenant.awaitVerification(0, Verification.Phase.PASSED).reached())
                .isEqualTo(tenant.newestArchive().seal().end().lsn());
        RetainedVolume released = tenant.awaitVolume(0, "db-1", RetainedVolume.State.RELEASED);
        assertThat(released.ground()).isEqualTo(RetainedVolume.Ground.VERIFIED);
        assertThat(tenant.disk(released)).isNull();

        assertThat(tenant.active().sql(ROWS)).containsExactly("1");
        assertThat(tenant.secret("default", "db-app")).isEqualTo(login);
    }

    @Test
    default void anUnloggedTableKeepsItsVolumeAlthoughTheBackupIsVerified() {
        Sample tenant = sample().withClass("{onExistingArchive: Restore, deletion: {keepVolumesFor: 0s}}")
                .active();
        tenant.sql("create unlogged table sessions as select 7");

        tenant.delete().awaitGone().awaitVerification(0, Verification.Phase.PASSED);

        assertThat(plugin("volume", "list", tenant.name).succeeded())
                .contains("until the archive is erased", "unlogged tables");
        assertThat(tenant.active().sql("select * from sessions")).containsExactly("7");
    }

    @Test
    default void aCorruptSegmentFailsADrillWithNoQueryAndIsNamed() {
        Sample tenant = withRow(sample().withClass("backup: {objectStore: {wal: {compression: gzip}}}"));
        Backup base = backUp(tenant, "default");
        String end = inFolder(
                        tenant,
                        "sed -n 's/^end_wal=//p' base/" + base.getStatus().getBackupId() + "/backup.info")
                .strip();
        tenant.sql("insert into rows values (2)");
        backUp(tenant, "default");
        String segment = inFolder(
                        tenant,
                        "cd wals/*/; file=$(ls | grep -E '^[0-9A-F]{24}.gz$' | grep -A1 " + end + " | tail -n 1); "
                                + "head -c $(gzip -dc $file | wc -c) /dev/urandom | gzip -1 >.new; mv .new $file; echo ${file%.gz}")
                .strip();

        RestoreDrill.Outcome outcome = drill(
                        tenant,
                        "{archive: %s, backupID: %s}",
                        tenant.archiveName(0),
                        base.getStatus().getBackupId())
                .getStatus();

        assertThat(outcome.phase()).isEqualTo(RestoreDrill.Phase.FAILED);
        // Where the store keeps each upload's checksum, Barman finds the damage before PostgreSQL does.
        assertThat(outcome.message())
                .containsPattern("the WAL segment " + segment + " (is corrupt|.*did not match calculated checksum)");
    }
}
