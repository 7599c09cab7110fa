package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.drill.Drills;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.settings.Image;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Major upgrades. */
public interface UpgradeScenarios extends Scenario {
    /** pg_upgrade refuses it. */
    String OBSTACLE = "create table obstacle (function regproc)";

    String NEVER = "postgres: {maintenance: {window: '0 0 29 2 *', duration: 1s}}";

    default Sample upgraded(Sample tenant) {
        return tenant.with(
                "postgres: {imageName: '%s', approve: {major: %d}}",
                platform().laterImage(), new Image(platform().laterImage(), null).major());
    }

    default void assertRestores(Sample tenant, int archive, int rows) {
        RestoreDrill drill = drill(
                tenant,
                "{archive: %s, query: 'select count(*) = %2$d from rows where n <= %2$d'}",
                tenant.archiveName(archive),
                rows);
        assertThat(Drills.phase(drill)).as(drill.getStatus().message()).isEqualTo(RestoreDrill.Phase.PASSED);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    default void anUpgradeKeepsEveryAcknowledgedRowAndBothLineagesRestore(int instances) {
        Sample tenant = sample().withClass(
                        "{instances: %d, approve: {writesBeforeBackup: %s}}", instances, instances > 1)
                .active();
        tenant.sql(CREATE);
        String uid = tenant.clusterUid();
        var writes = new Writes(() -> tenant.connect("default"));
        int before;
        try (writes) {
            before = writes.awaitMore();
            upgraded(tenant).apply();
            assertThat(plugin("upgrade", tenant.name, "--timeout", "15m").succeeded())
                    .contains("backs up to the archive " + tenant.archiveName(1));
            writes.awaitMore();
        }

        Integer acknowledged = writes.acknowledged();
        System.out.println(
                "An upgrade " + (instances > 1 ? "with" : "without") + " writesBeforeBackup kept clients out for "
                        + writes.longestGap().toSeconds() + " s");
        assertThat(tenant.active().clusterUid()).isEqualTo(uid);
        assertThat(tenant.sql("select count(*) from rows where n <= " + acknowledged))
                .containsExactly(acknowledged.toString());
        assertThat(tenant.archives())
                .extracting(archive -> archive.getSpec().phase())
                .containsExactly(TenantArchive.Phase.SEALED, TenantArchive.Phase.LIVE);

        assertThat(tenant.cluster().getSpec().getImageName())
                .isEqualTo(platform().laterImage());
        assertThat(tenant.sql("select last_analyze is not null from pg_stat_user_tables where relname = 'rows'"))
                .containsExactly("t");

        assertRestores(tenant, 0, before);
        tenant.delete().awaitGone();
        assertRestores(tenant, 1, acknowledged);
    }

    @Test
    default void whatCannotWorkIsStoppedByItsRehearsal() {
        Sample tenant = withRow(sample());
        tenant.sql(OBSTACLE);
        List<String> started = tenant.sql("select pg_postmaster_start_time()");

        assertThat(upgraded(tenant).apply().await("UpToDate", "RehearsalFailed"))
                .contains("untouched", "the upgrade failed", "reg*");
        assertThat(plugin("upgrade", tenant.name).status()).isEqualTo(1);

        assertThat(tenant.sql("select pg_postmaster_start_time()")).isEqualTo(started);
        assertThat(tenant.archives())
                .singleElement()
                .matches(archive -> archive.getSpec().phase() == TenantArchive.Phase.LIVE);
    }

    @Test
    default void anUpgradeThatFailsAfterItsRehearsalGoesBack() {
        Sample tenant = withRow(sample());
        upgraded(tenant).with(NEVER).apply().await("UpToDate", "AwaitingWindow");
        tenant.sql(OBSTACLE);

        tenant.with("postgres: {maintenance: null}").apply();
        Eventually.holds(
                () -> assertThat(tenant.await("UpToDate", "UpgradeFailed")).contains("is unchanged", "reg*"));

        tenant.sql("insert into rows values (2)");
        assertThat(tenant.cluster().getSpec().getImageName())
                .isEqualTo(platform().image());
        assertThat(tenant.archives().get(0).getSpec().phase()).isEqualTo(TenantArchive.Phase.LIVE);
        Eventually.holds(() -> assertThat(tenant.newestArchive().seal().basis()).isEqualTo(Seal.Basis.UNUSED));
        assertThat(plugin("report", tenant.name).succeeded()).contains("made for a major upgrade", "which failed");

        // The unused archive is the newest, and must not be taken for the current one.
        tenant.with(
                        "{postgres: {imageName: null, approve: null}, deletion: {gracePeriod: 1h}, environments: [{name: default, postgres: {restoreFrom: {empty: true, replaces: %s}}}]}",
                        tenant.clusterUid())
                .apply();
        tenant.await("DatabaseReady", "Replacing");
        plugin("cancel", tenant.name).succeeded();
        assertThat(tenant.tenant().getSpec().environments().get(0).postgres())
                .matches(postgres -> postgres == null || postgres.restoreFrom() == null);

        tenant.with("{deletion: null, environments: [{name: default}]}")
                .apply()
                .delete()
                .awaitGone();
        assertRestores(tenant, 0, 2);
    }

    @Test
    default void anUpgradeIsUndoneFromItsArchiveAndGitDoesNotRepeatIt() {
        Sample tenant = withRow(sample());
        String asked = Plugin.on(
                        platform().kubectl(),
                        tenant.name + "\n",
                        "upgrade",
                        tenant.name,
                        "--image",
                        platform().laterImage(),
                        "--timeout",
                        "15m")
                .succeeded();
        assertThat(asked).contains("since the last backup took", "with approve.writesBeforeBackup");
        tenant.sql("insert into rows values (2)");

        assertThat(plugin("undo", tenant.name, "--yes", "--timeout", "15m").succeeded())
                .contains("undoes the upgrade", "from the backups");
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql(ROWS)).containsExactly("1");
        assertThat(tenant.cluster().getSpec().getImageName())
                .isEqualTo(platform().image());

        tenant.with(
                        "environments: [{name: default, postgres: {imageName: '%s', approve: {major: %d}}}]",
                        platform().laterImage(), new Image(platform().laterImage(), null).major())
                .apply();
        assertThat(tenant.await("DatabaseReady", "ChangeNotApplied")).contains("was undone");
        assertThat(tenant.operations()).hasSize(2);
    }
}
