package com.example.tenant.restore;

import static com.example.tenant.rig.MemoryBucket.minute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.ExpectedContents;
import com.example.tenant.archive.InspectionJob;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Specs;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestorableRangeTest {
    private final MemoryBucket bucket = new MemoryBucket().segments(1, 1, 20).segments(1, 30, 50);
    private final List<String> bases = Stream.of(2, 10, 40)
            .map(segment -> bucket.base(1, segment, segment))
            .toList();

    private TenantArchive archive(boolean live) {
        TenantArchive archive = Specs.of(
                TenantArchive.class,
                "{metadata: {name: acme-1}, spec: {createdAt: '2026-03-01T00:00:00Z', clusterUID: uid, serverName: db, objectStore: {destinationPath: 's3://b'}}}");
        TenantArchive whole = live ? archive : Archives.lost(archive, minute(60));
        return Archives.inspected(
                whole,
                new InspectionJob(
                                whole,
                                new ExpectedContents(null, null, List.of(), 0, null, null, null),
                                null,
                                Set.of(),
                                Duration.ZERO,
                                "here")
                        .run(bucket, () -> minute(100)),
                true);
    }

    @ParameterizedTest
    @CsvSource({"2, 0, false", "9, 0, false", "10, 1, false", "20, 1, true", "45, 2, false", "50, 2, true", ", 2, true"
    })
    void theNewestBackupThatReachesTheTimeIsTakenAndTheEndOfARangeMeansAllOfIt(
            Integer minute, int base, boolean toTheEnd) {
        assertThat(RestorableRange.startFor(archive(false), minute == null ? null : minute(minute), null))
                .get()
                .extracting(RestorableRange.Start::backupId, RestorableRange.Start::toTheEnd)
                .containsExactly(bases.get(base), toTheEnd);
    }

    @ParameterizedTest
    @ValueSource(ints = {-5, 1, 21, 39, 55, 600_000})
    void anyOtherTimeIsRefusedWithTheRanges(int minute) {
        assertThatThrownBy(() ->
                        RestorableRange.require(archive(false), minute(minute).toString(), minute(100)))
                .hasMessageContaining(
                        "It can restore 2026-03-01T00:02:00Z to 2026-03-01T00:20:00Z, 2026-03-01T00:40:00Z to 2026-03-01T00:50:00Z");
    }

    @Test
    void aRunningDatabaseMayStillArchiveTheRestAndCommitsAfterTheEndOfItsRange() {
        RestorableRange.require(archive(true), minute(99).toString(), minute(100));
        assertThat(RestorableRange.startFor(archive(true), minute(50), null)
                        .orElseThrow()
                        .toTheEnd())
                .isFalse();
        bucket.remove(bucket.segmentName(1, 45));
        assertThatThrownBy(
                        () -> RestorableRange.require(archive(true), minute(99).toString(), minute(100)))
                .hasMessageContaining("cannot reach");
        assertThatThrownBy(() -> RestorableRange.require(archive(true), null, minute(100)))
                .hasMessageContaining("cannot be restored completely");
    }
}
