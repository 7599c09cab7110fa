package com.example.tenant.archive;

import static com.example.tenant.rig.MemoryBucket.minute;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Inspection;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.store.BarmanFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InspectorTest {
    private static final Duration GRACE = Duration.ofMinutes(5);

    private final MemoryBucket bucket = new MemoryBucket().segments(1, 1, 9);
    private final String first = bucket.base(1, 2, 3);
    private String expected = first;
    private List<ExpectedContents.Snapshot> snapshots = List.of();
    private String lastWal;
    private Instant now = minute(1000);

    private Inspection.Contents inspect() {
        return Inspector.inspect(
                new BarmanFolder(bucket, "db").read(null, bucket.segmentSize),
                new ExpectedContents(null, expected, snapshots, bucket.segmentSize, null, null, null),
                lastWal,
                GRACE,
                now);
    }

    /** Segment n is stored in minute n, so the range's last segment has the number of its last minute. */
    private Inspection.Range range(int from, int until, String backup, boolean latest) {
        return new Inspection.Range(
                minute(from).toString(),
                minute(until).toString(),
                backup,
                latest,
                bucket.segmentName(1, until),
                null,
                null,
                null);
    }

    private void lose(long timeline, long number) {
        bucket.remove(bucket.segmentName(timeline, number));
    }

    @Test
    void strayFilesAndUnfinishedBackupsChangeNothing() {
        Inspection.Contents clean = inspect();
        assertThat(clean.ranges()).containsExactly(range(3, 9, first, true));
        assertThat(clean.problems()).isEmpty();
        Stream.of(
                        "notes.txt",
                        "wals/.DS_Store",
                        "wals/0000000100000000/000000010000000000000020.partial",
                        "wals/0000000100000000/000000010000000000000002.00000028.backup",
                        "wals/0000000900000000/000000010000000000000030.gz",
                        "base/lost+found/backup.info",
                        "base/" + first + "/annotations/keep",
                        "../db2/wals/00000002.history")
                .forEach(key -> bucket.put("db/" + key, "x"));
        assertThat(inspect()).isEqualTo(clean);
        bucket.put("db/base/20260302T000000/backup.info", "status=STARTED\n");
        bucket.put("db/base/20260303T000000/backup.info", "error=no space\nstatus=FAILED\n");
        assertThat(inspect().baseBackups()).isEqualTo(clean.baseBackups());
    }

    @Test
    void eachGapIsNamedAndANewerBackupBeginsAnotherRange() {
        lose(1, 5);
        lose(1, 6);
        lose(1, 8);
        assertThat(inspect().needsBackup()).isTrue();
        expected = bucket.base(1, 9, 9);
        Inspection.Contents found = inspect();
        assertThat(found.ranges()).containsExactly(range(3, 4, first, false), range(9, 9, expected, true));
        assertThat(found.problems())
                .containsExactly(
                        "the WAL segment 000000010000000000000008 is missing",
                        "the WAL segments 000000010000000000000005 to 000000010000000000000006 are missing");
        assertThat(found.needsBackup()).isFalse();
    }

    @Test
    void aSegmentIsLateForAWhileUnlessItWasThereBefore() {
        lose(1, 8);
        now = minute(13);
        Inspection.Contents late = inspect();
        assertThat(late.problems()).isEmpty();
        assertThat(late.needsBackup()).isFalse();
        assertThat(late.lateWAL()).isEqualTo(bucket.segmentName(1, 8));
        assertThat(late.baseBackups().get(0).problem())
                .as("no seal rests on it")
                .contains("has not arrived");
        now = minute(14);
        assertThat(inspect().problems()).hasSize(1);
        now = minute(9);
        lastWal = bucket.segmentName(1, 8);
        assertThat(inspect().problems()).hasSize(1);
    }

    @Test
    void whatABackupWaitedForIsNeverLate() {
        bucket.remove("wals/");
        now = minute(3);
        assertThat(inspect().problems())
                .containsExactly("the WAL segments 000000010000000000000002 to 000000010000000000000003 are missing");
        assertThat(inspect().ranges()).isEmpty();
    }

    @Test
    void theLossOfTheNewestSegmentsShowsAgainstTheLastLook() {
        lastWal = inspect().lastWAL();
        lose(1, 9);
        assertThat(inspect().ranges()).containsExactly(range(3, 8, first, false));
        assertThat(inspect().lastWAL()).isEqualTo(lastWal);
    }

    @Test
    void aBackupFromTheFutureKeepsNoSegmentLateForEver() {
        bucket.base(1, 900_000, 900_000);
        assertThat(inspect().lateWAL()).isNull();
        assertThat(inspect().problems()).hasSize(1);
        assertThat(inspect().needsBackup()).isFalse();
    }

    @Test
    void anEmptiedFolderIsDamaged() {
        lastWal = inspect().lastWAL();
        bucket.files.clear();
        assertThat(inspect().problems()).containsExactly("the base backup " + first + " is not in the store");
        expected = null;
        assertThat(inspect().problems()).containsExactly("no base backup is left");
    }

    @Test
    void aFailoverLeavesTheOldPrimarysLaterWalAndBackupsBehind() {
        String abandoned = bucket.base(1, 7, 8);
        bucket.put("db/wals/00000002.history", "1\t" + bucket.lsn(6, 4000) + "\tno recovery target specified\n");
        bucket.segments(2, 6, 7);
        expected = abandoned;
        assertThat(inspect().problems()).singleElement().asString().contains(abandoned, "does not descend");
        assertThat(inspect().needsBackup()).isTrue();
        expected = bucket.segments(2, 8, 12).base(2, 11, 11);
        assertThat(inspect().problems()).isEmpty();
        assertThat(inspect().ranges())
                .containsExactly(new Inspection.Range(
                        minute(3).toString(),
                        minute(12).toString(),
                        first,
                        true,
                        bucket.segmentName(2, 12),
                        null,
                        null,
                        true));
    }

    @Test
    void aBackupOfAnotherSystemOrWithoutATablespaceCannotBeRestored() {
        String foreign = bucket.base(1, 5, 5);
        bucket.edit("db/base/" + foreign + "/backup.info", text -> text.replace("systemid=74", "systemid=75"));
        bucket.edit(
                "db/base/" + first + "/backup.info",
                text -> text.replace("tablespaces=None", "tablespaces=[('fast', 16400, '/var/lib/fast')]"));
        assertThat(inspect().baseBackups())
                .extracting(Inspection.BaseBackup::problem)
                .containsExactly("its file 16400.tar is missing or empty", "it is of another PostgreSQL system");
        bucket.put("db/base/" + first + "/16400.tar.gz", "rows");
        assertThat(inspect().ranges()).containsExactly(range(3, 9, first, true));
    }

    @Test
    void aHugeBackupInfoHarmsOnlyItsBackup() {
        expected = bucket.base(1, 5, 5);
        bucket.edit("db/base/" + first + "/backup.info", text -> text + "#".repeat(1 << 20));
        assertThat(inspect().problems()).singleElement().asString().contains(first, "larger than 256 KiB");
        assertThat(inspect().ranges()).containsExactly(range(5, 9, expected, true));
    }

    @ParameterizedTest
    @CsvSource({"8, 9, true", "9, 10, false", "10, , true"})
    void aSnapshotNeedsItsWalUnlessTheServerWasStopped(int begin, Integer end, boolean restorable) {
        bucket.remove("base/");
        expected = "snapshot";
        snapshots = List.of(new ExpectedContents.Snapshot(
                expected, minute(begin), bucket.segmentName(1, begin), end == null ? null : bucket.lsn(end, 256)));
        assertThat(inspect().needsBackup()).isNotEqualTo(restorable);
        assertThat(inspect().ranges()).hasSize(restorable ? 1 : 0);
    }

    @Test
    void theStatusStaysSmall() {
        IntStream.range(0, 200)
                .forEach(index -> expected =
                        bucket.segments(1, 20 + 2 * index, 20 + 2 * index).base(1, 20 + 2 * index, 20 + 2 * index));
        Inspection.Contents found = inspect();
        assertThat(List.<List<?>>of(found.ranges(), found.baseBackups(), found.problems()))
                .allSatisfy(list -> assertThat(list).hasSize(Inspector.MAX_LISTED));
        assertThat(found.baseBackup(expected).orElseThrow().problem()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/data.tar.gz", "/backup.info", "000000010000000000000002.gz"})
    void aColdBackupIsSaidToBeAndTheOthersAreJudgedAsEver(String file) {
        bucket.files.keySet().stream().filter(key -> key.endsWith(file)).forEach(bucket.cold::add);
        assertThat(inspect().problems()).singleElement().asString().contains(first, "cold storage");

        expected = bucket.base(1, 7, 7);
        Inspection.Contents found = inspect();
        assertThat(found.problems()).isEmpty();
        assertThat(found.ranges()).containsExactly(range(7, 9, expected, true));
        assertThat(found.baseBackup(first).orElseThrow().problem()).contains("cold storage");
    }

    @Test
    void aStandaloneKeepMarkALeftOverTarAndAStandbysEndOnABoundaryAreNoDamage() {
        bucket.put("db/base/" + first + "/annotations/keep", "standalone");
        lose(1, 4);
        lose(1, 5);
        bucket.put("db/base/20250101T000000/data.tar", "left over");
        expected = bucket.base(1, 7, 7);
        String ofStandby = bucket.base(1, 9, 10);
        bucket.edit(
                "db/base/" + ofStandby + "/backup.info", text -> text.replace(bucket.lsn(10, 256), bucket.lsn(10, 0)));

        Inspection.Contents found = inspect();
        assertThat(found.problems()).isEmpty();
        assertThat(found.baseBackups()).hasSize(3).allMatch(base -> base.until() != null);
    }
}
