package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Refusal;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operator makes of a bucket that is not as CloudNativePG's statuses say. */
public interface StoreScenarios extends Scenario {

    private String inFolder(Sample tenant, String script) {
        return platform().bucket(tenant.name).shell("cd " + folder(tenant.newestArchive()) + "; " + script);
    }

    private String succeeds(String... arguments) {
        return plugin(arguments).succeeded();
    }

    @Test
    default void withItsWalGoneNoBackupCountsAndARecentDeletionTakesANewOne() {
        Sample tenant = withRow(sample().withClass("{onExistingArchive: Restore, deletion: {backup: Recent}}"));
        tenant.await("StoreInspected", "AsDesired");
        String first = tenant.status().postgres().get(0).lastGoodBackup().name();
        // Or the operator would mend it before anything could be seen.
        try (var noBackups =
                new Refusal(platform().kubectl(), tenant.namespace(), "backups", "request.operation == 'CREATE'")) {
            inFolder(tenant, "rm -r wals");
            Plugin check = plugin("check-delete", tenant.name);
            assertThat(check.status()).as(check.toString()).isOne();
            assertThat(check.out()).contains("none is valid", "missing", "restorable: nothing");
            assertThat(tenant.await("BackupHealthy", "ArchiveDamaged")).contains("missing");

            tenant.delete().awaitBlocked("RequestFailed");
            tenant.assertVolumeSurvives();
        }
        Seal seal = tenant.awaitGone().newestArchive().seal();
        assertThat(seal.backupName()).isNotEqualTo(first);
        assertThat(seal.storeInspected()).isTrue();
        assertThat(tenant.withoutVolumes().active().sql(ROWS)).containsExactly("1");
    }

    @Test
    default void aMissingSegmentFailsADrillAndRestoresAreHeldToTheRangeThatIsLeft() {
        Sample tenant = withRow(sample());
        String middle = backUp(tenant, "default").getStatus().getBackupId();
        tenant.sql("insert into rows values (2)");
        String sealed = tenant.delete().awaitGone().newestArchive().seal().backupID();
        assertThat(inFolder(tenant, "ls base/*/data.tar*").lines())
                .as("Final took one backup")
                .hasSize(3);
        // The older backups restore row 1, and would pass a check.
        String segment = inFolder(tenant, "sed -n 's/^begin_wal=//p' base/" + sealed + "/backup.info")
                .strip();
        String after = inFolder(tenant, "sed -n 's/^end_wal=//p' base/" + middle + "/backup.info")
                .strip();
        inFolder(
                tenant,
                "cd wals/" + segment.substring(0, 16) + "; rm $(ls | grep -E '^[0-9A-F]{24}[.][a-z]+$' | grep -A1 "
                        + after + " | tail -n 1)");

        RestoreDrill.Outcome fromMiddle = drill(tenant, "{archive: %s, backupID: %s}", tenant.archiveName(0), middle)
                .getStatus();
        assertThat(fromMiddle.phase()).isEqualTo(RestoreDrill.Phase.FAILED);
        assertThat(fromMiddle.message()).contains("WAL segment", "is missing");

        inFolder(tenant, "rm -r base/" + sealed);
        assertThat(drill(tenant, "archive: %s", tenant.archiveName(0))
                        .getStatus()
                        .message())
                .contains("cannot be restored completely", "It can restore 20");
        assertThat(plugin("archive", "inspect", tenant.name).status()).isOne();
        List<String> listed = List.of(
                succeeds("archive", "list", tenant.name).lines().toList().get(1).split(" +"));
        assertThat(listed).endsWith("Damaged");
        String range = listed.get(4) + " to " + listed.get(5);
        for (String time : List.of(
                Times.stamp(Instant.now().plus(Duration.ofDays(365))),
                tenant.newestArchive().seal().sealedAt())) {
            Plugin refused = plugin("restore", tenant.name, "--to-time", time);
            assertThat(refused.err()).contains("cannot reach", range).doesNotContain("Type ");
        }
        assertThat(tenant.tenant()).isNull();

        succeeds("restore", tenant.name, "--to-time", listed.get(5));
        assertThat(tenant.sql(ROWS)).containsExactly("1");
    }

    @Test
    default void aLiveArchiveThatIsDamagedGetsANewBaseBackupAtOnce() {
        Sample tenant = withRow(sample());
        tenant.await("StoreInspected", "AsDesired");
        inFolder(tenant, "rm base/*/data.tar*");
        assertThat(plugin("archive", "inspect", tenant.name).out()).contains("Damaged", "data.tar is missing");
        Eventually.holds(() -> assertThat(
                        tenant.status().postgres().get(0).lastGoodBackup().name())
                .contains("repair"));
        tenant.await("BackupHealthy", "AsDesired");
        assertThat(succeeds("status", tenant.name)).containsPattern("Damaged .* 20\\S+ to 20");
        assertThat(tenant.events()).extracting(Event::getReason).contains("ArchiveDamaged");
    }

    @Test
    default void aBucketThatWasReadAndIsUnreachableBlocksDeletion() {
        Sample tenant = withRow(sample().withClass("onExistingArchive: Restore"));
        tenant.await("StoreInspected", "AsDesired");
        platform().bucket(tenant.name).setReachable(false);
        assertThat(tenant.delete().awaitBlocked("StoreUnreadable")).containsPattern("cannot connect|did not answer");
        tenant.sql("insert into rows values (2)");
        assertThat(tenant.events()).extracting(Event::getReason).doesNotContain("WritersShutOut");
        platform().bucket(tenant.name).setReachable(true);
        assertThat(tenant.awaitGone().withoutVolumes().active().sql(ROWS)).containsExactly("1", "2");
    }

    /** Without its record, the folder is as release 0.1.0 left it. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    default void aTenantWhoseArchivesAreGoneHoldsUntilTheyAreDiscovered(boolean withRecord) {
        Sample tenant = withRow(sample().withClass("onExistingArchive: StartEmpty"))
                .delete()
                .awaitGone();
        String name = tenant.archiveName(0);
        String folder = folder(tenant.newestArchive());
        Platform.Bucket bucket = platform().bucket(tenant.name);
        Eventually.holds(() -> bucket.shell("grep -q Final " + folder + "/archive.json"));
        tenant.archives().forEach(platform()::forget);
        if (!withRecord) {
            bucket.shell("rm " + folder + "/archive.json");
        }

        assertThat(tenant.apply().await("DatabaseReady", "UnknownBackups")).contains("archive discover " + tenant.name);
        assertThat(tenant.cluster()).isNull();
        tenant.withAnotherClass("onExistingArchive: Hold").apply().awaitPhase(TenantStatus.Phase.DEGRADED);
        assertThat(succeeds(
                        "archive",
                        "discover",
                        tenant.name,
                        "--class",
                        tenant.name,
                        "--endpoint",
                        bucket.localEndpoint()))
                .contains(name, "imported");
        succeeds("restore", tenant.name);
        assertThat(tenant.sql(ROWS)).containsExactly("1");
    }

    @Test
    default void backupsThatOutliveTheirRetentionAreReported() {
        Sample tenant = sample().withClass("backup: {retentionPolicy: 1d}").active();
        String oldest = tenant.all(Backup.class).get(0).getStatus().getBackupId();
        backUp(tenant, "default");
        tenant.await("RetentionApplied", "AsDesired");

        ageBackups(tenant);
        plugin("archive", "inspect", tenant.name).succeeded();
        assertThat(tenant.await("RetentionApplied", "RetentionFailing")).contains("retentionPolicy 1d", oldest);
    }
}
