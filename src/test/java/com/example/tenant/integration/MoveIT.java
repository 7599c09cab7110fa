package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Location;
import com.example.tenant.api.Move;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.Crashes;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.scenario.Scenario;
import com.example.tenant.standin.Storage;
import com.example.tenant.util.Json;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A move to another bucket that is interrupted, refused or taken back. */
@Order(1) // Each waits for a pause to take effect, which at the end would leave the cores idle.
class MoveIT {
    private static Sample withRow(Rig rig) {
        Sample tenant = Sample.on(rig).withClass("onExistingArchive: Restore");
        tenant.storingIn(rig.bucket(tenant.name)).active().sql(Scenario.CREATE + "; insert into rows values (1)");
        return tenant;
    }

    private static Move.Step step(Sample tenant) {
        return Optional.ofNullable(tenant.newestArchive().move())
                .map(Move::step)
                .orElse(null);
    }

    private static List<String> segments(Platform.Bucket bucket, String path) {
        return bucket.shell("find %s -type f -name '0*' ! -name '*.backup*' -printf '%%f\\n' 2>/dev/null || true"
                        .formatted(path))
                .lines()
                .toList();
    }

    @Test
    void theOperatorIsStoppedAgainAndAgainAndOneStoreAlwaysHasAllTheWal() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            Sample tenant = withRow(rig).with("deletion: {keepBackupsFor: 1h}");
            rig.stopOperator();
            tenant.withMove().apply();
            Supplier<List<String>> inOld = () -> segments(rig.bucket(tenant.name), "tenants/" + tenant.name);
            Supplier<List<String>> inNew = () -> segments(rig.secondBucket(tenant.name), "moved/" + tenant.name);
            var crashes = new Crashes(rig.operator());
            var rows = new AtomicInteger(1);
            crashes.repeatedlyUntil(() -> {
                // A third of a segment.
                tenant.sql(
                        "insert into rows values (%d); select pg_logical_emit_message(false, '', repeat('x', 350000))"
                                .formatted(rows.incrementAndGet()));
                List<String> newer = inNew.get();
                List<String> older = inOld.get();
                assertThat(older.containsAll(newer) || inNew.get().containsAll(older))
                        .as("%s and %s", older, newer)
                        .isTrue();
                return tenant.newestArchive().location(Location.Role.FORMER).isPresent() && step(tenant) == null;
            });
            assertThat(inNew.get())
                    .containsAll(inOld.get())
                    .hasSizeGreaterThan(inOld.get().size());

            // The old location stays until its date, and then goes after a warning.
            rig.startOperator(Map.of());
            Location former = tenant.newestArchive().otherLocations().get(0);
            assertThat(Instant.parse(former.eraseAfter()))
                    .isEqualTo(Instant.parse(former.since()).plus(Duration.ofHours(1)));
            tenant.editArchive(
                    0,
                    "{locations: [%s]}",
                    Json.write(former.withEraseAfter(former.since()).withDrainUntil(null)));
            Eventually.holds(
                    () -> assertThat(tenant.newestArchive().locations()).isNull());
            assertThat(inOld.get()).isEmpty();
            Eventually.holds(() -> assertThat(tenant.eventsOf(tenant.archiveName(0)))
                    .extracting(Event::getReason)
                    .contains("ErasureImminent", "LocationErased"));
            assertThat(tenant.delete().awaitGone().withoutVolumes().active().sql(Scenario.ROWS))
                    .hasSize(rows.get());
        }
    }

    @Test
    void aStoreThatOnlyTheDatabaseCannotWriteIsLeftAgain() {
        Rig rig = Rig.shared();
        Sample tenant = withRow(rig);
        Unchecked.get(() -> Files.createFile(((Storage.FolderBucket) rig.secondBucket(tenant.name)).offlineMarker()));

        tenant.withMove().apply().await("UpToDate", "Proving");
        tenant.sql("select pg_logical_emit_message(true, '', repeat('x', 2000000))");

        assertThat(tenant.await("UpToDate", "MoveFailed")).contains("backs up to s3://backups/tenants/");
        tenant.sql("insert into rows values (2)");
        tenant.delete().awaitGone().with("postgres: {backup: null, approve: null}");
        assertThat(tenant.withoutVolumes().active().sql(Scenario.ROWS)).containsExactly("1", "2");
    }

    @Test
    void aDeletionDuringThePauseKeepsEveryRow() {
        Sample tenant = withRow(Rig.shared()).withMove().apply();
        Eventually.holds(() ->
                assertThat(tenant.child(ObjectStore.class, "db").require()).matches(ObjectStores::isPaused));
        tenant.sql("insert into rows values (2)");

        assertThat(tenant.delete().awaitGone().withoutVolumes().active().sql(Scenario.ROWS))
                .containsExactly("1", "2");
    }

    @Test
    void aMoveThatCannotWorkTouchesNothingAndCanBeWithdrawn() {
        Rig rig = Rig.shared();
        Sample tenant = withRow(rig);
        String inside = "s3://backups/tenants/%s/default/inside".formatted(tenant.name);
        assertThat(tenant.with(
                                "postgres: {backup: {objectStore: {destinationPath: '%1$s'}}, approve: {destinationPath: '%1$s'}}",
                                inside)
                        .apply()
                        .await("UpToDate", "ChangeRefused"))
                .contains("may be the same folder");

        rig.secondBucket(tenant.name).setReachable(false);
        assertThat(tenant.withMove().apply().await("UpToDate", "CopyFailing"))
                .contains("untouched", "s3://backups/moved");
        assertThat(tenant.child(ObjectStore.class, "db").require().getMetadata().getGeneration())
                .isOne();

        tenant.with("postgres: {backup: null, approve: null}").active().await("UpToDate", "AsDesired");
        assertThat(step(tenant)).isNull();
        assertThat(tenant.newestArchive().otherLocations())
                .extracting(Location::role)
                .containsExactly(Location.Role.FORMER);
    }

    @Test
    void aDatabaseLeavesAStoreThatAPersonHasDeclaredGone() {
        Rig rig = Rig.shared();
        Sample tenant = withRow(rig);
        rig.bucket(tenant.name).setReachable(false);
        assertThat(tenant.withMove().apply().await("UpToDate", "CopyFailing")).contains("s3://backups/tenants");

        rig.kubectl()
                .run(
                        "annotate",
                        "tenantarchive",
                        tenant.archiveName(0),
                        MetadataKeys.FILES_GONE + "=" + tenant.archives().get(0).uid());
        Eventually.holds(() -> assertThat(tenant.newestArchive())
                .matches(archive -> archive.move() == null && archive.locations() == null));

        assertThat(tenant.delete().awaitGone().withoutVolumes().active().sql(Scenario.ROWS))
                .containsExactly("1");
    }

    @Test
    void workersRunOnlyOnceAnArchiveHasASecondLocation() {
        try (var rig = Rig.withoutOperator()) {
            Resource<Deployment> workers = rig.admin()
                    .apps()
                    .deployments()
                    .inNamespace("tenant-system")
                    .withName(Names.VAULT_WORKERS);
            rig.kubectl().run("create", "deployment", Names.VAULT_WORKERS, "-n", "tenant-system", "--image=unused");
            rig.startOperator(Map.of("VAULT_WORKERS", "3"));
            Sample tenant = withRow(rig);
            Eventually.holds(
                    () -> assertThat(workers.require().getSpec().getReplicas()).isZero());

            tenant.withMove().apply();

            Eventually.holds(
                    () -> assertThat(workers.require().getSpec().getReplicas()).isEqualTo(3));
        }
    }
}
