package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The end of a tenant's data. */
public interface ErasureScenarios extends Scenario {

    private List<String> files(Sample tenant, String folder) {
        return platform()
                .bucket(tenant.name)
                .shell("find . -type f -path './" + folder + "/*' | sort")
                .lines()
                .toList();
    }

    @Test
    @Tag("smoke")
    default void aHoldOutlastsTheDateAndAfterItsReleaseOnlyTheNeighbourIsLeft() {
        Sample tenant = withRow(sample().withClass("{onExistingArchive: Restore, deletion: {keepBackupsFor: 30d}}"));
        assertThat(plugin("check-delete", tenant.name).out())
                .contains("backups stay until about", "keepBackupsFor: 30d");
        ArchiveSpec sealed = tenant.delete().awaitGone().newestArchive();
        assertThat(Instant.parse(sealed.eraseAfter()))
                .isEqualTo(Instant.parse(sealed.seal().sealedAt()).plus(Duration.ofDays(30)));
        String folder = folder(sealed);
        Eventually.holds(() -> platform().bucket(tenant.name).shell("grep -q Final " + folder + "/archive.json"));
        platform().bucket(tenant.name).shell("cp -r " + folder + " " + folder + "-2");
        List<String> own = files(tenant, folder);
        List<String> neighbours = files(tenant, folder + "-2");

        plugin("archive", "hold", tenant.name, "--name", "case-17", "--reason", "A court's order")
                .succeeded();
        tenant.editArchive(0, "{eraseAfter: '2020-01-01T00:00:00Z'}").awaitExpiry(0, Expiry.Reason.HELD);
        assertThat(plugin("archive", "erase", tenant.name, "--yes"))
                .matches(refused -> refused.status() == 1 && refused.out().contains("held by case-17"));
        Eventually.keepsHolding(
                Duration.ofSeconds(8), () -> assertThat(files(tenant, folder)).containsAll(own));

        Instant released = Instant.now();
        plugin("archive", "release", tenant.name, "--name", "case-17").succeeded();
        Eventually.holds(() -> assertThat(tenant.eventsOf(tenant.archiveName(0)))
                .extracting(Event::getReason)
                .contains("ErasureImminent"));
        Expiry warned = tenant.archives().get(0).getStatus().expiry();
        assumeTrue(
                warned == null || Instant.parse(warned.erasesAt()).isBefore(released.plusSeconds(300)),
                "the chart's erasure.warning is too long to wait for");

        Erasure erasure = tenant.awaitErased(0);
        assertThat(Instant.parse(erasure.startedAt())).isAfter(released.plusSeconds(2));
        assertThat(erasure.files()).isEqualTo(own.size());
        assertThat(erasure.baseBackups()).contains(sealed.seal().backupID());
        assertThat(files(tenant, folder)).isEmpty();
        assertThat(files(tenant, folder + "-2")).hasSameSizeAs(own).isEqualTo(neighbours);
        assertThat(plugin("report", tenant.name).succeeded())
                .contains(
                        "(deleted)",
                        "is Erased",
                        "Final, on the backup " + sealed.seal().backupID(),
                        "case-17: A court's order",
                        "released",
                        "EraseAfter",
                        own.size() + " files");
        plugin("restore", tenant.name).failedWith("was erased at");

        platform().bucket(tenant.name).shell("rm -r " + folder + "-2");
        assertThat(tenant.active().sql("select count(*) from pg_tables where tablename = 'rows'"))
                .containsExactly("0");
        assertThat(plugin("status", tenant.name).succeeded())
                .contains("started empty", tenant.archiveName(0) + " was erased");
        assertThat(tenant.events()).extracting(Event::getReason).contains("StartedEmpty");
    }

    @Test
    default void aRemovalDatesEveryArchiveOfItsEnvironmentAndTheReportSaysWhoDidWhat() {
        Sample tenant = withRow(sample());
        String replaced = tenant.clusterUid();
        tenant.with("environments: [{name: default, postgres: {restoreFrom: {empty: true, replaces: %s}}}]", replaced)
                .apply()
                .awaitOperation(0, DatabaseOperation.Phase.SUCCEEDED);
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
        RestoreDrill drill = drill(tenant, "{archive: %s}", tenant.archiveName(0));
        platform().admin().resource(drill).delete();
        Eventually.holds(
                () -> assertThat(platform().admin().resource(drill).get()).isNull());
        assertThat(tenant.archives().get(0).getSpec().eraseAfter()).isNull();

        tenant.with("deletion: {keepBackupsFor: 30d}").active();
        assertThat(plugin("check-delete", tenant.name).out())
                .contains("the earlier archive " + tenant.archiveName(0) + " is kept until about");
        assertThat(tenant.delete().awaitGone().archives())
                .hasSize(2)
                .allMatch(archive -> archive.getSpec().eraseAfter() != null);

        String user = platform().kubectl().run("auth", "whoami", "-o", "jsonpath={.status.userInfo.username}");
        plugin("archive", "hold", tenant.name, "--name", "case", "--reason", "a court")
                .succeeded();
        plugin("archive", "release", tenant.name, "--name", "case", "--reason", "settled")
                .succeeded();
        assertThat(plugin("report", tenant.name).succeeded().lines())
                .last()
                .asString()
                .contains("Remains: ", tenant.archiveName(0), tenant.archiveName(1), "the PersistentVolume");
        plugin("archive", "erase", tenant.name, "--yes", "--reason", "they asked")
                .succeeded();

        assertThat(plugin("report", tenant.name).succeeded())
                .contains(
                        tenant.archiveName(1) + " is Erased",
                        drill.getMetadata().getName() + ": Passed",
                        "case: a court (by " + user + ")",
                        "case: settled (by " + user + ")",
                        "they asked (by " + user + ")",
                        "is destroyed")
                .doesNotContain("restored from", "no name on record")
                .endsWith("Remains: nothing that is on record.\n");
        assertThat(platform()
                        .kubectl()
                        .attempt(
                                "patch",
                                "tenantarchive",
                                tenant.archiveName(0),
                                "--type=merge",
                                "-p",
                                "spec: {erasure: {files: 0}}")
                        .output())
                .contains("stays as it was written");
    }
}
