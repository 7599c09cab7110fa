package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Moves to another bucket. */
public interface MoveScenarios extends Scenario {
    @Test
    @Tag("smoke")
    default void aMoveUnderAWriterFailsNoWriteAndTakesTheHistoryAlong() {
        Sample tenant = sample().withClass("instances: 2").active();
        tenant.sql(CREATE + "; create table early as select 1");
        String before = tenant.sql("select to_json(clock_timestamp()) #>> '{}'").get(0);
        tenant.sql("drop table early");
        List<String> started = tenant.sql("select pg_postmaster_start_time()");
        String oldFolder = folder(tenant.newestArchive());
        var writes = new Writes(() -> tenant.connect("default"), 0.05);
        try (writes) {
            writes.awaitMore();
            tenant.withMove().apply();
            assertThat(plugin("upgrade", tenant.name, "--timeout", "15m").succeeded())
                    .contains("the archive " + tenant.archiveName(0) + " in s3://backups/moved/");
            writes.awaitMore();
        }
        assertThat(writes.failures()).isZero();
        assertThat(tenant.active().sql("select pg_postmaster_start_time()")).isEqualTo(started);
        assertThat(tenant.archives()).hasSize(1);
        assertThat(tenant.newestArchive().otherLocations())
                .singleElement()
                .extracting(Location::role)
                .isEqualTo(Location.Role.FORMER);
        assertThat(files(platform().bucket(tenant.name), oldFolder)).anyMatch(file -> file.endsWith("backup.info"));

        // One unbroken range shows that no segment went astray at the switch.
        plugin("archive", "inspect", tenant.name).succeeded();
        assertThat(LastInspection.of(tenant.archives().get(0))
                        .contents()
                        .orElseThrow()
                        .ranges())
                .hasSize(1);
        RestoreDrill early = drill(
                tenant,
                "{archive: %s, location: ObjectStore, targetTime: '%s', query: 'select count(*) = 1 from early'}",
                tenant.archiveName(0),
                before);
        assertThat(early.getStatus().phase()).as(early.getStatus().message()).isEqualTo(RestoreDrill.Phase.PASSED);
        tenant.delete().awaitGone();
        RestoreDrill all = drill(
                tenant,
                "{archive: %s, location: ObjectStore, query: 'select count(*) >= %d from rows'}",
                tenant.archiveName(0),
                writes.acknowledged());
        assertThat(all.getStatus().phase()).as(all.getStatus().message()).isEqualTo(RestoreDrill.Phase.PASSED);
    }
}
