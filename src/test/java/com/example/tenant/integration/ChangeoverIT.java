package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.rig.Crashes;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Wiretap;
import com.example.tenant.scenario.ChangeoverScenarios;
import com.example.tenant.scenario.Scenario;
import com.example.tenant.standin.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** An upgrade that is interrupted. */
@Order(1) // Minutes on one thread, which at the end would leave the cores idle.
class ChangeoverIT {
    private static final String UPGRADE =
            "postgres: {imageName: 'ghcr.io/cloudnative-pg/postgresql:18', approve: {major: 18}}";

    private static Sample withRow(Rig rig) {
        Sample tenant = Sample.on(rig).withClass("onExistingArchive: Restore");
        tenant.storingIn(rig.bucket(tenant.name)).active().sql(Scenario.CREATE + "; insert into rows values (1)");
        return tenant;
    }

    private static Changeover.Step step(Sample tenant) {
        return Optional.ofNullable(tenant.cluster())
                .flatMap(Changeover::on)
                .map(Changeover::step)
                .orElse(null);
    }

    @Test
    void theOperatorIsStoppedAgainAndAgainDuringAnUpgrade() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            Sample tenant = withRow(rig);
            rig.stopOperator();
            var crashes = new Crashes(rig.operator());

            tenant.with(UPGRADE).apply();
            crashes.repeatedlyUntil(() -> tenant.archives().size() == 2
                    && tenant.condition("UpToDate").equals("True")
                    && step(tenant) == null);
            tenant.sql("insert into rows values (2)");

            rig.startOperator(Map.of());
            assertThat(tenant.archives())
                    .extracting(archive -> archive.getSpec().phase())
                    .containsExactly(TenantArchive.Phase.SEALED, TenantArchive.Phase.LIVE);
            assertThat(tenant.delete().awaitGone().active().sql(Scenario.ROWS)).containsExactly("1", "2");
            assertThat(crashes.writes()).hasSizeGreaterThan(15);
        }
    }

    @Test
    void aDeletionAtEachStepKeepsEveryRow() {
        Map<Sample, Changeover.Step> heldAt = new ConcurrentHashMap<>();
        try (var rig = Rig.withoutOperator();
                var tap = new Wiretap(
                        rig.asOperator(),
                        (method, uri) -> !method.equals("GET")
                                        && heldAt.entrySet().stream()
                                                .anyMatch(held -> uri.getPath()
                                                                .contains(held.getKey()
                                                                                .namespace() + "/clusters/")
                                                        && step(held.getKey()) == held.getValue())
                                ? Wiretap.Fate.CONFLICT
                                : Wiretap.Fate.SENT)) {
            rig.startOperator(Map.of("RESTART_TIMEOUT", "10m", "BACKUP_START_TIMEOUT", "10m"), tap);
            List<Sample> tenants = new ArrayList<>();
            for (Changeover.Step step : List.of(
                    Changeover.Step.BACKING_UP,
                    Changeover.Step.STOPPING,
                    Changeover.Step.STARTING,
                    Changeover.Step.PROVING)) {
                Sample tenant = withRow(rig);
                tenants.add(tenant);
                heldAt.put(tenant, step);
                tenant.with(UPGRADE).apply();
            }

            for (Sample tenant : tenants) {
                Eventually.holds(() -> assertThat(step(tenant)).isEqualTo(heldAt.get(tenant)));
                if (step(tenant) == Changeover.Step.PROVING) {
                    assertThat(Changeover.on(tenant.cluster())
                                    .orElseThrow()
                                    .plan()
                                    .backupSeconds())
                            .isNotNull();
                }
                tenant.delete().awaitPhase(TenantStatus.Phase.TERMINATING).assertVolumeSurvives();
                heldAt.remove(tenant);
            }

            tenants.forEach(tenant -> tenant.awaitGone().apply());
            tenants.forEach(tenant -> assertThat(
                            tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql(Scenario.ROWS))
                    .containsExactly("1"));
        }
    }

    @Test
    void aDatabaseThatIsToBeReplacedIsNotUpgraded() {
        Sample tenant = Sample.on(Rig.shared()).active();
        tenant.with(
                "environments: [{name: default, postgres: {restoreFrom: {archive: unknown, replaces: %s}}}]",
                tenant.clusterUid());
        assertThat(tenant.with(UPGRADE).apply().await("UpToDate", "ChangeRefused"))
                .contains("restoreFrom");
    }

    @Test
    void aLineageThatCouldNotBeSealedIsNotEnded() {
        Sample tenant = Sample.on(Rig.shared())
                .withClass("backup: {method: volumeSnapshot}")
                .active();
        assertThat(tenant.with(UPGRADE).apply().await("UpToDate", "ChangeRefused"))
                .contains("independent");
        assertThat(step(tenant)).isNull();
    }

    @Test
    void anUpgradeThatIsKilledWhileItLinksKeepsTheSealAndSaysHowToRestore() {
        Rig rig = Rig.shared();
        Sample tenant = withRow(rig).with(ChangeoverScenarios.NEVER);
        tenant.with(UPGRADE).apply().await("UpToDate", "AwaitingWindow");
        String uid = tenant.clusterUid();
        rig.cnpg().fail(tenant.namespace(), Fault.UPGRADE_KILLED);

        assertThat(tenant.with("postgres: {maintenance: null}").apply().await("DatabaseReady", "UpgradeFailed"))
                .contains(tenant.archiveName(0), "replaces: " + uid)
                .doesNotContain("is unchanged");
        assertThat(tenant.archives().get(0).getSpec().seal().basis()).isEqualTo(Seal.Basis.FINAL);

        rig.cnpg().mend(tenant.namespace());
        tenant.with(
                        "{postgres: {imageName: null, approve: null}, environments: [{name: default, postgres: {restoreFrom: {archive: %s, replaces: %s}}}]}",
                        tenant.archiveName(0), uid)
                .apply()
                .waive(uid);
        Eventually.holds(() -> assertThat(tenant.clusterUid()).isNotEqualTo(uid));
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql(Scenario.ROWS))
                .containsExactly("1");
    }

    @Test
    void anUpgradeThatCloudNativePgCouldNotTakeBackIsRefusedBeforeAnythingStops() {
        Sample tenant = Sample.on(Rig.shared());
        Rig.shared().cnpg().fail(tenant.namespace(), Fault.OLD_VERSION);

        assertThat(tenant.active().with(UPGRADE).apply().await("UpToDate", "ChangeRefused"))
                .contains("1.28.2 or later", "this is 1.28.1");
    }
}
