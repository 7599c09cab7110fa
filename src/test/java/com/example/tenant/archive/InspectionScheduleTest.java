package com.example.tenant.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Specs;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.StoreFault;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectionScheduleTest {
    private static final Instant START = MemoryBucket.minute(1000);

    private final InspectionSchedule schedule = new InspectionSchedule(Duration.ofHours(6), Duration.ofSeconds(30));
    private final MemoryBucket bucket = new MemoryBucket().segments(1, 1, 9);
    private final ExpectedContents expected =
            new ExpectedContents(null, bucket.base(1, 2, 3), List.of(), 0, null, null, null);
    private TenantArchive archive = Specs.of(
            TenantArchive.class, "{spec: {clusterUID: uid, serverName: db, objectStore: {destinationPath: 's3://b'}}}");

    private InspectionJob job() {
        return new InspectionJob(archive, expected, null, Set.of(), Duration.ofMinutes(5), "here");
    }

    private Instant next() {
        return schedule.next(archive, expected, START.plus(Duration.ofDays(30))).orElseThrow();
    }

    @Test
    void itIsDueAfterEachBackupAtTheIntervalAndWhenItsRecordChanges() {
        assertThat(schedule.next(
                        archive,
                        new ExpectedContents(null, null, List.of(), 0, null, null, null),
                        START.plus(Duration.ofDays(30))))
                .isEmpty();
        assertThat(next()).isBefore(START);
        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(next()).isEqualTo(START.plus(Duration.ofHours(6)));
        assertThat(schedule.next(
                                archive,
                                new ExpectedContents(null, "newer", List.of(), 0, null, null, null),
                                START.plus(Duration.ofDays(30)))
                        .orElseThrow())
                .isBefore(START);
        archive = Archives.sealed(
                archive,
                SealBuilder.builder()
                        .basis(Seal.Basis.FINAL)
                        .sealedAt("")
                        .clearedUIDs(List.of())
                        .build(),
                "uid");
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
        assertThat(LastInspection.of(archive).authoritative()).isTrue();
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
        assertThat(LastInspection.of(archive).authoritative()).isTrue();
        assertThat(LastInspection.of(archive).restorable())
                .startsWith("unknown: ")
                .contains("garbled");
        assertThat(next()).isBefore(START);
        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(LastInspection.of(archive).contents().orElseThrow().ranges()).hasSize(1);
    }

    private ExpectedContents running(String primary, long timeline, boolean archiving) {
        return new ExpectedContents(
                null,
                expected.backupId(),
                List.of(),
                0,
                null,
                new ExpectedContents.Running(primary, timeline, archiving),
                null);
    }

    private Duration waitAfterALookAt(ExpectedContents then, ExpectedContents now) {
        archive = Archives.inspected(
                archive,
                new InspectionJob(archive, then, null, Set.of(), Duration.ofMinutes(5), "here")
                        .run(bucket, () -> START),
                true);
        return Duration.between(
                START,
                schedule.next(archive, now, START.plus(Duration.ofDays(30))).orElseThrow());
    }

    @Test
    void aFailoverOrFailedArchivingBringsALookAndAHoleItLeftIsNotWaitedOn() {
        ExpectedContents before = running("db-1", 1, true);
        ExpectedContents after = running("db-2", 2, true);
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
        assertThat(LastInspection.of(archive).contents().orElseThrow())
                .matches(Inspection.Contents::needsBackup)
                .extracting(Inspection.Contents::problems)
                .isEqualTo(
                        List.of("the WAL segments 00000001000000000000000A to 00000001000000000000000C are missing"));
    }

    @Test
    void aDamagedLastSegmentIsReadAgainAfterTheNextLook() {
        archive = Archives.inspected(
                archive,
                new InspectionJob(archive, expected, null, Set.of("a restore"), Duration.ZERO, "here")
                        .run(bucket, () -> START),
                true);
        assertThat(LastInspection.of(archive)
                        .contents()
                        .orElseThrow()
                        .ranges()
                        .get(0)
                        .endProblem())
                .contains("000000010000000000000009 is corrupt");

        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(LastInspection.of(archive)
                        .contents()
                        .orElseThrow()
                        .ranges()
                        .get(0)
                        .endWasRead())
                .isFalse();
    }

    @Test
    void aStampFromAClockThatRanAheadIsDue() {
        archive = Archives.inspected(archive, job().run(bucket, () -> START.plus(Duration.ofDays(40))), true);
        assertThat(schedule.next(archive, expected, START).orElseThrow()).isBefore(START);
    }

    @Test
    void backupsThatRetentionShouldHaveDeletedAreNamedButNotTheOneThatTheWindowNeeds() {
        Supplier<String> problem = () -> new InspectionJob(
                        archive,
                        running("db-1", 1, true).withRetentionPolicy("1d"),
                        null,
                        Set.of(),
                        Duration.ZERO,
                        "here")
                .run(bucket, () -> START.plus(Duration.ofDays(40)))
                .retentionProblem();
        assertThat(problem.get()).isNull();

        String second = bucket.base(1, 5, 5);
        assertThat(problem.get())
                .contains("retentionPolicy 1d", expected.backupId())
                .doesNotContain(second);

        bucket.put("db/base/" + expected.backupId() + "/annotations/keep", "full");
        assertThat(problem.get()).isNull();
    }

    @Test
    void aHoldKeepsEachBaseBackupFromBarmanAndItsReleaseLeavesAPersonsMarksAsTheyWere() {
        UnaryOperator<String> keep = id -> "db/base/" + id + "/annotations/keep";
        bucket.put(keep.apply(bucket.base(1, 5, 5)), "standalone");
        bucket.put(keep.apply(bucket.base(1, 7, 7)), "full");
        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        Map<String, String> before = bucket.files.keySet().stream().collect(Collectors.toMap(key -> key, bucket::text));

        archive = Archives.withHolds(archive, List.of(new Hold("case", "a court")));
        assertThat(next()).isBefore(START);
        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(bucket.text("db/holds/case")).isEqualTo("a court");
        assertThat(bucket.files.keySet().stream()
                        .filter(key -> key.endsWith("/keep"))
                        .map(bucket::text))
                .hasSize(3)
                .allMatch(mark -> mark.startsWith("full"));

        archive = Archives.withHolds(archive, List.of());
        assertThat(job().newHolds(job().run(bucket, () -> START))).isEmpty();
        assertThat(bucket.files.keySet().stream().collect(Collectors.toMap(key -> key, bucket::text)))
                .isEqualTo(before);
    }

    @Test
    void aHoldThatWasReleasedWhileInspectionWasOffDoesNotComeBack() {
        archive = Archives.withHolds(archive, List.of(new Hold("case", "a court")));
        job().run(bucket, () -> START);
        archive = Archives.withHolds(Archives.withHoldHistory(archive, Holds.history(archive, START)), List.of());

        assertThat(job().run(bucket, () -> START).holdMarks()).isEmpty();
    }

    @Test
    void aHoldMayApplyUntilTheStoreHasBeenRead() {
        assertThat(Holds.mayApply(archive)).isTrue();
        Bucket busy = (Bucket) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Bucket.class}, (self, method, arguments) -> {
                    throw new StoreFault(StoreFault.Kind.SERVER_ERROR, "HTTP 500");
                });
        archive = Archives.inspected(archive, job().run(busy, () -> START), true);
        assertThat(LastInspection.of(archive).authoritative()).isTrue();
        assertThat(Holds.mayApply(archive)).isTrue();

        archive = Archives.inspected(archive, job().run(bucket, () -> START), true);
        assertThat(Holds.mayApply(archive)).isFalse();
    }
}
