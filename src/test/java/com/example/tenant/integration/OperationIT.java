package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.app.VaultWorker;
import com.example.tenant.archive.Holds;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Crashes;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Wiretap;
import com.example.tenant.scenario.Scenario;
import com.example.tenant.scenario.UpgradeScenarios;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Pooler;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Operations that are interrupted, refused or rolled back. OperationModelTest has every point of interruption. */
@Order(1) // Minutes on one thread, which at the end would leave the cores idle.
class OperationIT {
    private static final String UPGRADE =
            "postgres: {imageName: 'ghcr.io/cloudnative-pg/postgresql:18', approve: {major: 18}}";

    private static Sample withRow(Rig rig) {
        Sample tenant = Sample.on(rig).withClass("onExistingArchive: Restore");
        tenant.storingIn(rig.bucket(tenant.name)).active().sql(Scenario.CREATE + "; insert into rows values (1)");
        return tenant;
    }

    private static DatabaseOperation.Phase phase(Sample tenant) {
        return tenant.operations().stream()
                .map(DatabaseOperation::phase)
                .findFirst()
                .orElse(null);
    }

    /** Asks for the data from before a second row. */
    private static Sample rewinding(Sample tenant) {
        String mistake = tenant.sql("with added as (insert into rows values (2)) select txid_current()")
                .get(0);
        return tenant.with(
                "environments: [{name: default, postgres: {restoreFrom: {environment: default, targetXID: %s, replaces: %s}}}]",
                mistake, tenant.clusterUid());
    }

    @Test
    void theOperatorIsStoppedAgainAndAgainDuringARewind() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            Sample tenant = withRow(rig);
            rig.stopOperator();
            var crashes = new Crashes(rig.operator());
            rewinding(tenant).apply();

            crashes.repeatedlyUntil(() -> phase(tenant) == DatabaseOperation.Phase.SUCCEEDED);

            tenant.sql("insert into rows values (3)");
            rig.startOperator(Map.of());
            assertThat(tenant.archives())
                    .extracting(TenantArchive::phase)
                    .containsExactly(TenantArchive.Phase.SEALED, TenantArchive.Phase.LIVE);
            assertThat(tenant.delete().awaitGone().withoutVolumes().active().sql(Scenario.ROWS))
                    .containsExactly("1", "3");
            assertThat(crashes.writes()).hasSizeGreaterThan(15);
        }
    }

    @Test
    void aDeletionInEachPhaseKeepsEveryRow() {
        Map<Sample, DatabaseOperation.Phase> heldAt = new ConcurrentHashMap<>();
        try (var rig = Rig.withoutOperator();
                var tap = new Wiretap(
                        rig.asOperator(),
                        (method, uri) -> !method.equals("GET")
                                        && heldAt.entrySet().stream()
                                                .anyMatch(held -> uri.getPath()
                                                                .contains("/databaseoperations/"
                                                                        + held.getKey()
                                                                                .namespace())
                                                        && phase(held.getKey()) == held.getValue())
                                ? Wiretap.Fate.CONFLICT
                                : Wiretap.Fate.SENT)) {
            rig.startOperator(Map.of("RESTART_TIMEOUT", "10m", "BACKUP_START_TIMEOUT", "10m"), tap);
            List<Sample> tenants = Stream.generate(() -> withRow(rig)).limit(4).toList();
            heldAt.putAll(Map.of(
                    tenants.get(0),
                    DatabaseOperation.Phase.STOPPING,
                    tenants.get(1),
                    DatabaseOperation.Phase.SWITCHING,
                    tenants.get(2),
                    DatabaseOperation.Phase.STOPPING,
                    tenants.get(3),
                    DatabaseOperation.Phase.STARTING));
            tenants.subList(0, 2).forEach(tenant -> rewinding(tenant).apply());
            tenants.subList(2, 4).forEach(tenant -> tenant.with(UPGRADE).apply());

            for (Sample tenant : tenants) {
                DatabaseOperation held = tenant.awaitOperation(0, heldAt.get(tenant));
                assertThatThrownBy(() -> rig.admin().resource(held).delete())
                        .hasMessageContaining("take its request out of the Tenant");
                tenant.delete();
                Eventually.holds(
                        () -> assertThat(tenant.tenant().isMarkedForDeletion()).isTrue());
                heldAt.remove(tenant);
            }

            tenants.forEach(tenant ->
                    tenant.awaitGone().with("{environments: null, postgres: {approve: null, imageName: null}}"));
            for (Sample tenant : tenants) {
                boolean rewound = tenant.operations().get(0).type() == DatabaseOperation.Type.REWIND
                        && phase(tenant) == DatabaseOperation.Phase.SUCCEEDED;
                assertThat(phase(tenant)).isIn(DatabaseOperation.Phase.SUCCEEDED, DatabaseOperation.Phase.CANCELLED);
                assertThat(tenant.apply().sql(Scenario.ROWS))
                        .isEqualTo(rewound || tenants.indexOf(tenant) > 1 ? List.of("1") : List.of("1", "2"));
            }
        }
    }

    @Test
    void volumesOnWhichTheDatabaseDoesNotStartMakeWayForTheOldOnes() {
        Rig rig = Rig.shared();
        Sample tenant =
                withRow(rig).with("postgres: {instances: 2, pooler: {}}").active();
        List<String> volumes = tenant.all(PersistentVolumeClaim.class).stream()
                .map(claim -> claim.getSpec().getVolumeName())
                .toList();
        rig.cnpg().fail(tenant.namespace(), Fault.OTHER_VOLUMES_FAIL);

        rewinding(tenant).apply().awaitOperation(0, DatabaseOperation.Phase.STARTING);
        assertThat(Json.tree(tenant.all(Pooler.class).get(0))
                        .at("/spec/pgbouncer/paused")
                        .asBoolean())
                .isTrue();
        String prepared = tenant.child(PersistentVolumeClaim.class, "db-1")
                .require()
                .getSpec()
                .getVolumeName();
        // From the stop on, the request no longer counts.
        tenant.with("environments: null").apply();

        assertThat(tenant.awaitOperation(0, DatabaseOperation.Phase.FAILED)
                        .getStatus()
                        .failure())
                .contains("did not start on the new volumes");
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql(Scenario.ROWS))
                .containsExactly("1", "2");
        assertThat(tenant.all(PersistentVolumeClaim.class))
                .extracting(claim -> claim.getSpec().getVolumeName())
                .isEqualTo(volumes);
        assertThat(volumes)
                .allMatch(name -> rig.admin()
                        .persistentVolumes()
                        .withName(name)
                        .get()
                        .getSpec()
                        .getPersistentVolumeReclaimPolicy()
                        .equals("Delete"));
        assertThat(Json.tree(tenant.all(Pooler.class).get(0))
                        .at("/spec/pgbouncer/paused")
                        .asBoolean())
                .isFalse();
        assertThat(tenant.archives())
                .extracting(archive -> archive.getSpec().unused(), TenantArchive::phase)
                .containsExactly(tuple(false, TenantArchive.Phase.LIVE), tuple(true, TenantArchive.Phase.SEALED));
        assertThat(tenant.archives().get(0).getSpec().retainedVolumes()).isEmpty();
        assertThat(tenant.archives().get(1).getSpec().retainedVolumes())
                .extracting(RetainedVolume::name)
                .contains(prepared)
                .doesNotContainAnyElementsOf(volumes);
    }

    @Test
    void theVolumesOfAnUndoThatFailsAreKeptAsLongAsTheirArchive() {
        Rig rig = Rig.shared();
        Sample tenant =
                withRow(rig).withClass("deletion: {keepBackupsFor: 10d}").active();
        rewinding(tenant).apply().awaitOperation(0, DatabaseOperation.Phase.SUCCEEDED);
        TenantArchive source = tenant.archives().get(0);
        String date = "2999-01-01T00:00:00Z";
        rig.admin()
                .resource(source)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"spec\": {\"eraseAfter\": \"%s\", \"holds\": [{\"name\": \"case\", \"reason\": \"a court\"}]}}"
                                .formatted(date));
        rig.cnpg().fail(tenant.namespace(), Fault.OTHER_VOLUMES_FAIL);

        tenant.with(
                        "environments: [{name: default, postgres: {restoreFrom: {archive: %s, replaces: %s}}}]",
                        source.name(), tenant.clusterUid())
                .apply()
                .awaitOperation(1, DatabaseOperation.Phase.FAILED);

        ArchiveSpec unused = tenant.archives().get(2).getSpec();
        assertThat(unused.retainedVolumes())
                .extracting(RetainedVolume::name)
                .containsExactly(source.getSpec().retainedVolumes().get(0).name());
        assertThat(unused.eraseAfter()).isEqualTo(date);
        assertThat(Holds.names(unused)).isEqualTo("case");
        assertThat(tenant.sql(Scenario.ROWS)).containsExactly("1");
    }

    @Test
    void twoWorkersThatAnswerTheSameHistoryQueryDoNotSpoilEachOthersAnswer() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            Sample tenant = withRow(rig);
            rig.startWorker();
            VaultWorker rival = rig.operator().rivalWorker();
            try (rival) {
                Plugin history = Plugin.on(rig.kubectl(), "", "history", tenant.name, "--since", "10m");

                assertThat(history.succeeded()).contains("app.public.rows");
                assertThat(history.err()).doesNotContain("Note:");
            }
        }
    }

    @Test
    void thePromptNamesTheWaitForARequiredStandby() {
        Sample tenant = withRow(Rig.shared())
                .withClass("clusterOverlay: {postgresql: {synchronous: {method: any, number: 1}}}")
                .with("postgres: {instances: 2}")
                .active();

        assertThat(Plugin.on(
                                Rig.shared().kubectl(),
                                "no\n",
                                "restore",
                                tenant.name,
                                "--time",
                                Instant.now().toString())
                        .out())
                .contains("commits then wait until one has been cloned");
        assertThat(tenant.operations()).isEmpty();
    }

    @Test
    void aDatabaseThatIsToBeReplacedIsNotUpgraded() {
        Sample tenant = Sample.on(Rig.shared()).active();
        tenant.with(
                "environments: [{name: default, postgres: {restoreFrom: {archive: unknown, replaces: %s}}}]",
                tenant.clusterUid());
        assertThat(tenant.with(UPGRADE).apply().await("DatabaseReady", "RestoreSourceMissing"))
                .contains("unknown");
        assertThat(tenant.operations()).isEmpty();
    }

    @Test
    void aLineageThatCouldNotBeSealedIsNotEnded() {
        Sample tenant = Sample.on(Rig.shared())
                .withClass("backup: {method: volumeSnapshot}")
                .active();
        assertThat(tenant.with(UPGRADE).apply().await("UpToDate", "ChangeRefused"))
                .contains("independent");
        assertThat(tenant.operations()).isEmpty();
    }

    @Test
    void anUpgradeThatIsKilledWhileItLinksEndsWithTheOldVersionServing() {
        Rig rig = Rig.shared();
        Sample tenant = withRow(rig).with(UpgradeScenarios.NEVER);
        tenant.with(UPGRADE).apply().await("UpToDate", "AwaitingWindow");
        rig.cnpg().fail(tenant.namespace(), Fault.UPGRADE_KILLED);

        assertThat(tenant.with("postgres: {maintenance: null}").apply().await("UpToDate", "UpgradeFailed"))
                .contains("is unchanged");

        assertThat(tenant.sql(Scenario.ROWS)).containsExactly("1");
        assertThat(tenant.cluster().getSpec().getImageName()).isEqualTo(rig.image());
        assertThat(tenant.archives().get(0).seal()).isNull();
    }

    @Test
    void anUpgradeThatCloudNativePgCouldNotTakeBackIsRefusedBeforeAnythingStops() {
        Sample tenant = Sample.on(Rig.shared());
        Rig.shared().cnpg().fail(tenant.namespace(), Fault.OLD_VERSION);

        assertThat(tenant.active().with(UPGRADE).apply().await("UpToDate", "ChangeRefused"))
                .contains("1.28.2 or later", "this is 1.28.1");
    }
}
