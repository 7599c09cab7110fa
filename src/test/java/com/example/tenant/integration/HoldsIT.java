package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Expiry;
import com.example.tenant.api.Hold;
import com.example.tenant.cli.Plugin;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A hold outlasts whatever becomes of the object that it was placed on. */
class HoldsIT {
    private static final String PAST = "{eraseAfter: '2020-01-01T00:00:00Z'}";

    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private Plugin plugin(String... arguments) {
        return Plugin.on(rig.kubectl(), "", arguments);
    }

    private Plugin importing(String export) {
        return Plugin.on(rig.kubectl(), export, "archive", "import", "-f", "-");
    }

    private String export() {
        return plugin("archive", "export", tenant.name).succeeded();
    }

    private void hold() {
        plugin("archive", "hold", tenant.name, "--name", "case", "--reason", "a court")
                .succeeded();
    }

    @Test
    void anImportAddsHoldsAndLaterDatesAndReportsWhatElseDiffers() {
        tenant.with("deletion: {keepBackupsFor: 1y}").active().delete().awaitGone();
        String dated = export();
        tenant.editArchive(0, "{eraseAfter: '2999-01-01T00:00:00Z'}");
        hold();
        String held = export();
        rig.forget(tenant.archives().get(0));

        importing(dated).succeeded();
        assertThat(importing(held).succeeded()).contains("held by case");
        assertThat(tenant.newestArchive().eraseAfter()).startsWith("2999");

        Plugin older = importing(dated);
        assertThat(older.status()).isOne();
        assertThat(older.out()).contains("keeps its own eraseAfter");
        assertThat(tenant.newestArchive().holds()).hasSize(1);
    }

    @Test
    void aHoldInTheStoreBindsAnOlderExportAndADiscoveryUntilItIsReleased() {
        Platform.Bucket bucket = rig.bucket(tenant.name);
        tenant.storingIn(bucket)
                .with("access: [{kind: User, name: lead, role: admin}]")
                .active()
                .delete()
                .awaitGone();
        String beforeTheHold = export();
        hold();

        rig.forget(tenant.archives().get(0));
        plugin("archive", "discover", tenant.name, "--class", tenant.name, "--endpoint", bucket.localEndpoint())
                .succeeded();
        assertThat(tenant.newestArchive().holds()).containsExactly(new Hold("case", "a court"));

        rig.forget(tenant.archives().get(0));
        importing(beforeTheHold).succeeded();
        tenant.editArchive(0, PAST).awaitExpiry(0, Expiry.Reason.HELD);
        assertThat(plugin("archive", "erase", tenant.name, "--yes").status()).isOne();

        plugin("archive", "release", tenant.name, "--name", "case").succeeded();
        tenant.awaitErased(0);
        assertThat(bucket.shell("find . -type f -path '*/" + tenant.name + "/*'"))
                .isEmpty();
        assertThat(export()).doesNotContain("lead");
    }

    @Test
    void anArchiveWithOtherLabelsIsHeldAndReportedAllTheSame() {
        String archive = tenant.active().delete().awaitGone().archiveName(0);
        rig.kubectl().run("annotate", "tenantarchive", archive, MetadataKeys.PREFIX + "allow-delete=true");
        rig.kubectl().run("label", "--overwrite", "tenantarchive", archive, "managed-by=argocd", "tenant-id-");

        hold();
        assertThat(plugin("report", tenant.name).succeeded()).contains(archive, "held by case");
        assertThat(export()).contains(archive);
    }

    @Test
    void anotherInstallationErasesALivingDatabasesBackupsOnlyAfterATakeOver() {
        Platform.Bucket bucket = rig.bucket(tenant.name);
        tenant.storingIn(bucket).active();
        plugin("archive", "inspect", tenant.name).succeeded();
        bucket.shell("find . -type f -path '*/" + tenant.name + "/*' -exec touch -d '2 hours ago' {} +");

        try (Platform.Elsewhere elsewhere = rig.elsewhere(List.of())) {
            Kubectl other = elsewhere.platform().kubectl();
            Sample seen = tenant.movedTo(elsewhere.platform()).applyClass();
            Plugin.on(
                            other,
                            "",
                            "archive",
                            "discover",
                            tenant.name,
                            "--class",
                            tenant.name,
                            "--endpoint",
                            bucket.localEndpoint())
                    .succeeded();
            Eventually.holds(() -> assertThat(seen.newestArchive().lostAt()).isNotNull());

            Plugin refused = Plugin.on(other, "", "archive", "erase", tenant.name, "--yes");
            assertThat(refused.status()).isOne();
            assertThat(refused.out()).contains("another Kubernetes cluster", "--take-over");
            plugin("archive", "inspect", tenant.name).succeeded();
        }
    }

    @Test
    void nobodySignsForAnotherOrTakesAnEntryOutOfTheAuditRecord() {
        String archive = tenant.active().archiveName(0);
        hold();

        Stream.of(
                        "status: {audit: null}",
                        "status: {audit: [{at: '2026-01-01T00:00:00Z', action: Release, subject: case, by: rival}]}")
                .forEach(change -> assertThat(rig.kubectl()
                                .attempt("patch", "tenantarchive", archive, "--type=merge", "-p", change)
                                .output())
                        .contains("can only be added to"));
        assertThat(rig.kubectl()
                        .attempt(
                                "patch",
                                "tenantarchive",
                                archive,
                                "--type=json",
                                "-p",
                                "[{op: add, path: /status/audit/-, value: {at: '2026-01-01T00:00:00Z', action: Release, subject: case, by: rival}}]")
                        .output())
                .contains("your own user name");
    }
}
