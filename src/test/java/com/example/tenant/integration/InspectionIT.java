package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.Verification;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Wiretap;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** When the operator looks in a store, and what it does where it cannot. */
class InspectionIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private Plugin plugin(String... arguments) {
        return Plugin.on(rig.kubectl(), "", arguments);
    }

    private static Inspection inspection(Sample tenant) {
        return tenant.archives().get(0).getStatus().inspection();
    }

    /** The database has the keys that it was started with, and the operator reads wrong ones. */
    @Test
    void anOperatorThatCannotReadTheStoreDeletesAndRestoresAsEverAndSaysSo() {
        tenant.credentials("wrong-key")
                .storingIn(rig.bucket(tenant.name))
                .withClass("onExistingArchive: Restore")
                .active()
                .sql("create table kept as select 1");
        assertThat(tenant.await("StoreInspected", "StoreUnreadable"))
                .contains("denied access", "the status that CloudNativePG reports")
                .doesNotContain("wrong-key");
        assertThat(plugin("check-delete", tenant.name).succeeded()).contains("is valid", "Unreadable", "denied access");
        assertThat(plugin("archive", "inspect", tenant.name).status()).isEqualTo(2);
        assertThat(tenant.delete().awaitGone().newestArchive().seal().storeInspected())
                .isFalse();
        assertThat(tenant.active().sql("select * from kept")).containsExactly("1");
    }

    @Test
    void requiredStartsNoEmptyDatabaseUnseenAndOffIsTheWayOut() {
        tenant.withClass("backup: {inspection: Required}").apply();
        assertThat(tenant.await("DatabaseReady", "StoreUnreadable")).contains("cannot connect");
        assertThat(tenant.archives()).isEmpty();
        tenant.withClass("backup: {inspection: 'Off'}").active().await("StoreInspected", "InspectionOff");
        assertThat(tenant.status().summary().problem()).isNull();

        tenant.withClass("backup: {inspection: Required}").apply().await("StoreInspected", "StoreUnreadable");
        tenant.delete().awaitBlocked("StoreUnreadable");
        tenant.assertVolumeSurvives();
        assertThat(tenant.withClass("backup: {inspection: 'Off'}")
                        .applyClass()
                        .awaitGone()
                        .newestArchive()
                        .seal()
                        .storeInspected())
                .isFalse();
    }

    @Test
    void aRestoreWaitsWhileAStoreThatWasReadIsDownAndGoesOnByItself() {
        Platform.Bucket bucket = rig.bucket(tenant.name);
        tenant.storingIn(bucket)
                .withClass("onExistingArchive: Restore")
                .active()
                .delete()
                .awaitGone()
                .withoutVolumes();
        bucket.setReachable(false);
        tenant.apply();
        Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "Restoring"))
                .contains("cannot be inspected", "cannot connect"));
        assertThat(inspection(tenant).unreadableSince()).isNotNull();
        bucket.setReachable(true);
        tenant.active();
        assertThat(inspection(tenant).unreadableSince()).isNull();
    }

    @Test
    void aNewStoreCompressesAndCheckpointsAtOnceUnlessTheClassSaysOtherwise() {
        Supplier<JsonNode> settings = () -> Json.tree(
                        tenant.child(ObjectStore.class, "db").get().getSpec().getConfiguration())
                .retain("wal", "data");
        tenant.withClass("backup: {objectStore: {data: null}}").active();
        assertThat(settings.get())
                .isEqualTo(Sample.yaml(
                        "{wal: {compression: zstd}, data: {compression: snappy, immediateCheckpoint: true}}"));
        tenant.withClass(
                        "backup: {objectStore: {wal: {compression: zstd}, data: {compression: none, immediateCheckpoint: false}}}")
                .apply();
        Eventually.holds(() -> assertThat(settings.get())
                .isEqualTo(Sample.yaml("{wal: {compression: zstd}, data: {immediateCheckpoint: false}}")));
    }

    @Test
    void aRestoreToAMomentAgoNeedsNoBackupAndNoLaterCommit() {
        tenant.storingIn(rig.bucket(tenant.name)).active().sql("create table kept as select 1");
        tenant.with(
                        "environments: [{name: default}, {name: copy, ephemeral: true, postgres: {restoreFrom: {environment: default, targetTime: '%s'}}}]",
                        Instant.now())
                .active();
        assertThat(tenant.sql("copy", "select * from kept")).containsExactly("1");
        assertThat(tenant.all(Backup.class)).hasSize(1);
    }

    @Test
    void aSealedArchiveIsInspectedAgainWithOneWriteEachTimeAndItsDamageShows() {
        List<String> requests = new CopyOnWriteArrayList<>();
        try (var own = Rig.withoutOperator();
                var tap = new Wiretap(own.asOperator(), (method, uri) -> {
                    if (!String.valueOf(uri.getQuery()).contains("watch=true")) {
                        requests.add(method + " " + uri.getPath());
                    }
                    return Wiretap.Fate.SENT;
                })) {
            own.startOperator(Map.of("INSPECTION_INTERVAL", "2s"), tap);
            Sample live = Sample.on(own).storingIn(own.bucket("s3")).active();
            Sample gone =
                    Sample.on(own).storingIn(own.bucket("s3")).active().delete().awaitGone();
            gone.awaitVerification(0, Verification.Phase.PASSED);
            String metric = "tenant_archive_%s{archive=\"" + gone.archiveName(0)
                    + "\",environment=\"default\",tenant=\"" + gone.name + "\"} %s";
            Eventually.holds(() -> {
                long generations = live.archives().get(0).getMetadata().getGeneration()
                        + gone.archives().get(0).getMetadata().getGeneration();
                Instant start = Instant.now();
                requests.clear();
                Eventually.holds(
                        () -> assertThat(Instant.parse(inspection(gone).at())).isAfter(start.plusSeconds(4)));
                assertThat(requests).allMatch(request -> request.matches("PATCH .*/tenantarchives/.*"));
                assertThat(live.archives().get(0).getMetadata().getGeneration()
                                + gone.archives().get(0).getMetadata().getGeneration()
                                - generations)
                        .isBetween(
                                2L, 2 * (Duration.between(start, Instant.now()).toSeconds() / 2 + 1));
            });
            assertThat(own.get("/metrics")).contains(metric.formatted("damaged", 0), metric.formatted("restorable", 1));

            own.bucket("s3").shell("rm -r tenants/" + gone.name + "/default/*/wals");
            Eventually.holds(() -> assertThat(own.get("/metrics"))
                    .contains(metric.formatted("damaged", 1), metric.formatted("restorable", 0)));
            Eventually.holds(() -> assertThat(own.kubectl()
                            .run(
                                    "get",
                                    "events",
                                    "--field-selector",
                                    "type=Warning,involvedObject.name=" + gone.archiveName(0),
                                    "--no-headers")
                            .lines())
                    .singleElement()
                    .asString()
                    .contains("ArchiveDamaged"));
            assertThat(gone.withoutVolumes()
                            .withClass("onExistingArchive: Restore")
                            .apply()
                            .await("DatabaseReady", "RestoreFailed"))
                    .contains("It can restore nothing");
            assertThat(gone.cluster()).isNull();
        }
    }
}
