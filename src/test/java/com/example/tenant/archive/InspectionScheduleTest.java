package com.example.tenant.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Specs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectionScheduleTest {
    private static final Instant START = MemoryBucket.minute(1000);

    private final InspectionSchedule schedule = new InspectionSchedule(Duration.ofHours(6), Duration.ofSeconds(30));
    private final MemoryBucket bucket = new MemoryBucket().segments(1, 1, 9);
    private final Expectation expected = new Expectation(null, bucket.base(1, 2, 3), List.of(), 0, null, null);
    private TenantArchive archive = Specs.of(
            TenantArchive.class, "{spec: {clusterUID: uid, serverName: db, objectStore: {destinationPath: 's3://b'}}}");

    private InspectionJob job() {
        return new InspectionJob(archive, expected, null, Set.of(), Duration.ofMinutes(5));
    }

    private Instant next() {
        return schedule.next(archive, expected).orElseThrow();
    }

    @Test
    void itIsDueAfterEachBackupAtTheIntervalAndWhenItsRecordChanges() {
        assertThat(schedule.next(archive, new Expectation(null, null, List.of(), 0, null, null)))
                .isEmpty();
        assertThat(next()).isBefore(START);
        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(next()).isEqualTo(START.plus(Duration.ofHours(6)));
        assertThat(schedule.next(archive, new Expectation(null, "newer", List.of(), 0, null, null))
                        .orElseThrow())
                .isBefore(START);
        archive = Archives.sealed(
                archive, new Seal(Seal.Basis.FINAL, "", null, null, null, null, List.of(), null), "uid");
        assertThat(next()).isBefore(START);
    }

    @Test
    void aFaultAtARoutineLookIsTriedAgainSoonAndThenLessOften() {
        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        List<Long> waits = new ArrayList<>();
        for (int failure = 0; failure < 12; failure++) {
            Instant now = next();
            archive = Archives.inspected(archive, job().failed("denied", now), true);
            waits.add(Duration.between(now, next()).toSeconds());
        }
        assertThat(waits).startsWith(30L, 60L, 120L).endsWith(6 * 3600L);
        assertThat(Inspected.of(archive).binds()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ranges: [{from: '0', until: '2026-03-01T00:00:00Z'}], baseBackups: []",
                "ranges: [], baseBackups: [{endedAt: '9999-99-99T99:99:99Z'}]",
                "ranges: [], baseBackups: [{until: '2026-03-01T00:00:00Z'}]"
            })
    void aStatusWithGarbledTimesBlocksUntilTheNextLookWhichIsDue(String contents) {
        archive = Archives.inspected(
                archive,
                Specs.of(
                        Inspection.class,
                        "{at: '" + START + "', verdict: Intact, contents: {problems: [], " + contents + "}}"),
                true);
        assertThat(Inspected.of(archive).binds()).isTrue();
        assertThat(Inspected.of(archive).restorable()).startsWith("unknown: ").contains("garbled");
        assertThat(next()).isBefore(START);
        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(Inspected.of(archive).contents().orElseThrow().ranges()).hasSize(1);
    }

    private Expectation running(String primary, long timeline, boolean archiving) {
        return new Expectation(
                null, expected.backupId(), List.of(), 0, null, new Expectation.Running(primary, timeline, archiving));
    }

    private Duration waitAfterALookAt(Expectation then, Expectation now) {
        archive = Archives.inspected(
                archive,
                new InspectionJob(archive, then, null, Set.of(), Duration.ofMinutes(5)).run(bucket, () -> START),
                true);
        return Duration.between(START, schedule.next(archive, now).orElseThrow());
    }

    @Test
    void aFailoverOrFailedArchivingBringsALookAndAHoleItLeftIsNotWaitedOn() {
        Expectation before = running("db-1", 1, true);
        Expectation after = running("db-2", 2, true);
        assertThat(waitAfterALookAt(before, before)).hasHours(6);
        assertThat(waitAfterALookAt(running("db-1", 1, false), before)).hasSeconds(30);
        assertThat(waitAfterALookAt(before, after)).hasSeconds(30);
        assertThat(waitAfterALookAt(after, after))
                .as("nothing of the new timeline is there yet")
                .hasSeconds(30);

        bucket.files.put(
                "db/wals/00000002.history",
                new MemoryBucket.File(
                        ("1\t" + bucket.lsn(13, 40) + "\tno recovery target specified\n").getBytes(UTF_8), 40, START));
        assertThat(waitAfterALookAt(after, after)).hasHours(6);
        assertThat(Inspected.of(archive).contents().orElseThrow())
                .matches(Inspection.Contents::needsBackup)
                .extracting(Inspection.Contents::problems)
                .isEqualTo(
                        List.of("the WAL segments 00000001000000000000000A to 00000001000000000000000C are missing"));
    }

    @Test
    void aDamagedLastSegmentIsReadAgainAfterTheNextLook() {
        archive = Archives.inspected(
                archive,
                new InspectionJob(archive, expected, null, Set.of("a restore"), Duration.ZERO).run(bucket, () -> START),
                true);
        assertThat(Inspected.of(archive)
                        .contents()
                        .orElseThrow()
                        .ranges()
                        .get(0)
                        .endProblem())
                .contains("000000010000000000000009 is corrupt");

        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(Inspected.of(archive)
                        .contents()
                        .orElseThrow()
                        .ranges()
                        .get(0)
                        .endWasRead())
                .isFalse();
    }
}
