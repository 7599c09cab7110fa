package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Refusal;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.example.tenant.standin.Storage;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores that fail or lag in ways that only the stand-in can be told to, with real PostgreSQL. */
@Order(2) // Its tests wait long, so at the end they would leave the cores idle.
class WholeRestoreIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig).withClass("{onExistingArchive: Restore, deletion: {backup: Recent}}");
    private final Storage.FolderBucket bucket = (Storage.FolderBucket) rig.bucket(tenant.name);

    /** Returns the segment that has it. Segments are 1 MiB here, so the padding ends that one. */
    private String addRow(int number) {
        tenant.sql("create table if not exists rows (n int); insert into rows values (" + number + ")");
        String segment =
                tenant.sql("select pg_walfile_name(pg_current_wal_lsn())").get(0);
        tenant.sql("select pg_logical_emit_message(true, '', repeat('x', 1100000))");
        return segment;
    }

    @ParameterizedTest
    @ValueSource(strings = {"Auto", "Off"})
    void aSegmentThatTheStoreRefusesForAWhileIsWaitedForAndNoClientSeesLess(String inspection) {
        tenant.withClass("backup: {inspection: '%s'}", inspection)
                .storingIn(bucket)
                .active();
        List<String> segments =
                IntStream.rangeClosed(1, 6).mapToObj(this::addRow).toList();
        tenant.delete().awaitGone().withoutVolumes();
        bucket.throttle(segments.get(2), true);

        tenant.apply();
        Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "Restoring"))
                .contains(
                        "tried again",
                        "the WAL segment " + segments.get(2) + " could not be read",
                        "ServiceUnavailable"));
        assertThat(tenant.cluster().getStatus().getCurrentPrimary()).isNull();
        Eventually.holds(() -> assertThat(rig.onVolume(tenant.namespace(), "db-1", "ls"))
                .as("what the failed try wrote")
                .doesNotContain("pgdata_"));

        bucket.throttle(segments.get(2), false);
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("select count(*) from rows"))
                .containsExactly("6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Auto", "Off"})
    void aStopThatGivesUpOnTheArchiverSealsNothing(String inspection) {
        tenant.withClass("backup: {inspection: '%s'}", inspection)
                .storingIn(bucket)
                .active();
        rig.cnpg().fail(tenant.namespace(), Fault.ARCHIVER_LAGS);
        Eventually.holds(() -> rig.onVolume(tenant.namespace(), "db-1", "test -e pgdata.lags"));
        IntStream.rangeClosed(1, 7).forEach(this::addRow);

        try (var noBackups =
                new Refusal(rig.kubectl(), tenant.namespace(), "backups", "request.operation == 'CREATE'")) {
            tenant.delete();
            Eventually.holds(() -> assertThat(tenant.events())
                    .extracting(Event::getMessage)
                    .anyMatch(message -> message.contains("before its WAL was archived")));
            assertThat(tenant.newestArchive().seal()).isNull();
            rig.cnpg().mend(tenant.namespace());
        }

        assertThat(tenant.awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
        assertThat(tenant.withoutVolumes().active().sql("select count(*) from rows"))
                .containsExactly("7");
    }

    @Test
    void aBucketThatTheStoreDeniesHavingBlocksFromTheFirstInspection() {
        tenant.withClass("backup: {objectStore: {destinationPath: 's3://absent/tenants'}}")
                .storingIn(bucket)
                .apply();
        Eventually.holds(() -> assertThat(tenant.await("StoreInspected", "StoreUnreadable"))
                .contains("the bucket does not exist", "removals are blocked"));

        assertThat(tenant.delete().awaitBlocked("StoreUnreadable")).contains("the bucket does not exist");
        tenant.assertVolumeSurvives();
    }
}
