package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.SelfService;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.standin.Fault;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SelfServiceIT {
    private static Sample allowing(Rig rig, String selfService) {
        return Sample.on(rig).withClass("{selfService: %s, backup: {inspection: 'Off'}}", selfService);
    }

    /** The backup stands for the WAL's arrival. */
    private static Sample copied(Sample tenant, Rig rig, String name, String spec) {
        tenant.copy(name, spec);
        Plugin.on(rig.kubectl(), "", "backup", "-n", tenant.namespace()).succeeded();
        return tenant;
    }

    private static void awaitOnlyTheOriginal(Sample tenant) {
        Eventually.holds(() -> assertThat(Stream.of(Cluster.class, PersistentVolumeClaim.class, Secret.class)
                        .flatMap(type -> tenant.all(type).stream()))
                .noneMatch(object -> MetadataKeys.label(object, MetadataKeys.COPY_UID) != null));
        tenant.assertVolumeSurvives();
    }

    @Test
    void theOverviewFollowsTheDatabaseIsPutRightAndGoesWithTheSetting() {
        Rig rig = Rig.shared();
        Sample tenant = allowing(rig, "{}")
                .withClass("maintenance: {window: '0 3 1 1 *'}")
                .active();
        Supplier<TenantDatabase.Overview> overview =
                () -> tenant.child(TenantDatabase.class, "db").require().getStatus();
        Eventually.holds(() -> assertThat(overview.get().lastGoodBackup()).isNotNull());
        assertThat(overview.get().selfService()).isEqualTo(new SelfService(0, "24h"));
        assertThat(overview.get().nextMaintenance()).endsWith("-01-01T03:00:00Z");

        rig.kubectl()
                .run(
                        "patch",
                        "tenantdatabase",
                        "db",
                        "-n",
                        tenant.namespace(),
                        "--type=merge",
                        "-p",
                        "status: {selfService: {copies: 9}}");
        tenant.copy("forged", "{}").awaitCopy("forged", "NotAllowed");
        Eventually.holds(() -> assertThat(overview.get().selfService().copies()).isZero());

        rig.cnpg().fail(tenant.namespace(), Fault.ARCHIVING_FAILS);
        Eventually.holds(() -> assertThat(overview.get().backups()).isEqualTo(TenantDatabase.Health.FAILING));
        assertThat(overview.get().health()).isEqualTo(TenantDatabase.Health.HEALTHY);

        tenant.withClass("selfService: null").applyClass();
        Eventually.holds(() -> assertThat(tenant.all(TenantDatabase.class)).isEmpty());
    }

    @Test
    void aTimeOutOfRangeIsAnsweredWithTheRangeAndTakesNoPlace() {
        Rig rig = Rig.shared();
        Sample tenant = Sample.on(rig).withClass("selfService: {copies: 1}");
        tenant.storingIn(rig.bucket(tenant.name)).active();
        String from = Eventually.present(() -> tenant.child(TenantDatabase.class, "db")
                .require()
                .getStatus()
                .restorable()
                .get(0)
                .from());

        Map.of("early", "2020-01-01T00:00:00Z", "late", "2999-01-01T00:00:00Z", "never", "2026-02-30T00:00:00Z")
                .forEach((name, time) -> assertThat(
                                tenant.copy(name, "{targetTime: '%s'}", time).awaitCopy(name, "OutOfRange"))
                        .contains(time, "from " + from + " to now"));
        tenant.copy("now", "{}").awaitCopy("now", "Ready");
        assertThat(tenant.all(Backup.class)).as("a copy takes no backup").hasSize(1);
        assertThatThrownBy(() -> tenant.copy("now", "{targetTime: '%s'}", from)).hasMessageContaining("immutable");
        assertThatThrownBy(() -> tenant.copy("other", "{archive: rival}")).hasMessageContaining("unknown field");
    }

    @Test
    void oneTooManyWaitsForAPlaceAndNothingThatATenantDoesKeepsACopyAlive() {
        Rig rig = Rig.shared();
        Sample tenant = allowing(rig, "{copies: 1, maxAge: 1h}").active();
        assertThat(copied(tenant, rig, "first", "{ttl: 100h}").awaitCopy("first", "Ready"))
                .contains("limited to 1h");
        assertThat(copied(tenant, rig, "second", "{}").awaitCopy("second", "TooManyCopies"))
                .contains("1 at a time");
        Eventually.holds(() -> assertThat(tenant.all(Cluster.class))
                .filteredOn(CopyClusters::isCopy)
                .singleElement()
                .satisfies(copy -> {
                    assertThat(copy.getSpec().getPlugins()).isNull();
                    assertThat(copy.getSpec().getExternalClusters()).isNull();
                }));

        rig.kubectl().run("delete", "databasecopy", "first", "-n", tenant.namespace(), "--cascade=orphan");
        tenant.awaitCopy("second", "Ready");
        tenant.copy("second", "{ttl: 1s}");
        Eventually.holds(() -> assertThat(tenant.all(DatabaseCopy.class)).isEmpty());
        awaitOnlyTheOriginal(tenant);
    }

    @Test
    void aCopyTakesNoSecretOfTheOriginalAndEndsWithTheSetting() {
        Rig rig = Rig.shared();
        Sample tenant = allowing(rig, "{copies: 2}")
                .with("postgres: {databases: [{name: copy}]}")
                .active();
        Map<String, String> original = tenant.secret("default", "db-copy");
        assertThat(copied(tenant, rig, "db", "{}").awaitCopy("db", "NameTaken")).contains("db-copy");
        copied(tenant, rig, "other", "{}").awaitCopy("other", "Ready");
        assertThat(tenant.child(NetworkPolicy.class, Names.COPY_POLICY)
                        .require()
                        .getSpec()
                        .getPolicyTypes())
                .as("closed without egressIsolation too")
                .contains("Egress");
        assertThat(tenant.secret("default", "other-copy").get("password")).isNotEqualTo(original.get("password"));

        tenant.withClass("selfService: {copies: 0}").applyClass().awaitCopy("other", "NotAllowed");
        awaitOnlyTheOriginal(tenant);
        assertThat(tenant.secret("default", "db-copy")).isEqualTo(original);
        Eventually.holds(() -> assertThat(tenant.all(NetworkPolicy.class)).hasSize(2));
    }

    @Test
    void aCopyWaitsForRoomInTheQuotaAndGivesWayToTheOriginal() {
        Rig rig = Rig.shared();
        Sample tenant = allowing(rig, "{copies: 1}")
                .with("resourceQuota: {hard: {persistentvolumeclaims: 1}}")
                .active();
        assertThat(copied(tenant, rig, "big", "{}").awaitCopy("big", "QuotaExceeded"))
                .contains("persistentvolumeclaims 1, of which the quota has 0 left");

        tenant.with("resourceQuota: {hard: {persistentvolumeclaims: 2}}")
                .apply()
                .awaitCopy("big", "Ready");

        assertThat(tenant.with("postgres: {instances: 2}").apply().awaitCopy("big", "GaveWay"))
                .contains("persistentvolumeclaims 1");
        awaitOnlyTheOriginal(tenant);
        Eventually.holds(() ->
                assertThat(tenant.cluster().getStatus().getReadyInstances()).isEqualTo(2));
    }

    @Test
    void aThousandCopiesInOneNamespaceStandBeforeNobodyElse() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            Sample greedy = allowing(rig, "{copies: 1}").apply();
            Sample neighbour = allowing(rig, "{copies: 1}").active();
            greedy.active();
            rig.stopOperator();
            IntStream.range(0, 1000)
                    .parallel()
                    .forEach(i -> rig.admin()
                            .resource(Specs.of(
                                    DatabaseCopy.class,
                                    "metadata: {name: c%d, namespace: %s}".formatted(i, greedy.namespace())))
                            .create());
            neighbour.copy("one", "{}").with("adminUsers: [new]").apply();
            Supplier<Long> answered = () -> greedy.all(DatabaseCopy.class).stream()
                    .filter(copy -> copy.getStatus() != null)
                    .count();

            rig.startOperator(Map.of());
            neighbour.awaitCopy("one", "Waiting");
            Eventually.holds(() -> assertThat(neighbour.subjects("default")).contains("new"));
            assertThat(answered.get()).isLessThan(1000);

            greedy.awaitCopy("c999", "TooManyCopies");
            greedy.delete().awaitGone();
        }
    }

    @Test
    void anEphemeralEnvironmentGoesAtItsTtlAndIsNotMadeAgain() {
        Rig rig = Rig.shared();
        Sample tenant = Sample.on(rig)
                .with("environments: [{name: default}, {name: pr, ephemeral: true, ttl: 1h}]")
                .active();
        assertThat(Plugin.on(rig.kubectl(), "", "status", tenant.name).succeeded())
                .containsPattern("pr +expires at");

        tenant.with("environments: [{name: default}, {name: pr, ephemeral: true, ttl: 5s}]")
                .apply()
                .awaitNamespaceGone("pr");
        tenant.with("adminUsers: [lead]").active();
        Eventually.holds(() -> assertThat(tenant.status().namespaces()).containsExactly(tenant.namespace()));
        assertThat(rig.admin().namespaces().withName(tenant.namespace("pr")).get())
                .isNull();
        assertThat(tenant.events()).extracting(Event::getReason).contains("EnvironmentExpired");

        tenant.with("environments: [{name: default}, {name: pr, ephemeral: true, ttl: 2h}]")
                .active();
        assertThat(tenant.cluster("pr")).isNotNull();
        assertThatThrownBy(() ->
                        tenant.with("environments: [{name: default, ttl: 1h}]").apply())
                .hasMessageContaining("only an ephemeral");
    }
}
