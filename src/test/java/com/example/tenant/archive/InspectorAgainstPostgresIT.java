package com.example.tenant.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.WalPosition;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.standin.PlainDatabase;
import com.example.tenant.standin.Storage;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.WalEnd;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Hashes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages copies of a real archive, and holds the inspector against what PostgreSQL restores from each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InspectorAgainstPostgresIT {
    private static final Instant STORED = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);

    private final Storage storage = new Storage();
    private final Storage.FolderBucket bucket = storage.bucket("inspected");
    private final PlainDatabase database = new PlainDatabase(storage, bucket, "whole");
    private final List<String> backups = new ArrayList<>();

    /** The segment that holds each row's commit. */
    private final List<String> segmentOfRow = new ArrayList<>();

    private List<String> segments;

    @BeforeAll
    void archiveThreeTimelines() {
        database.sql("create table rows (n int)");
        for (String step : "backup row row promote row backup row promote row row".split(" ")) {
            switch (step) {
                case "backup" -> backups.add(database.backUp());
                case "promote" -> database.promote();
                default -> {
                    database.sql("insert into rows values (" + segmentOfRow.size() + ")");
                    segmentOfRow.add(database.sql("select pg_walfile_name(pg_switch_wal())")
                            .get(0));
                }
            }
        }
        Eventually.holds(() -> bucket.shell("ls whole/wals/*/" + segmentOfRow.get(segmentOfRow.size() - 1) + ".gz"));
        database.close();
        segments = bucket.shell("ls whole/wals/*/ | grep -E '^[0-9A-F]{24}.gz$' | sort")
                .lines()
                .map(name -> name.replace(".gz", ""))
                .toList();
        // The end of a range then says which segment was reached.
        segments.forEach(
                name -> bucket.shell("touch -d @" + storedAt(name).getEpochSecond() + " whole/wals/*/" + name + ".gz"));
    }

    @AfterAll
    void cleanUp() {
        storage.destroy();
    }

    private Instant storedAt(String segment) {
        return STORED.plusSeconds(segments.indexOf(segment));
    }

    private String damage(int seed) {
        var random = new Random(new SplittableRandom(seed).nextLong());
        String file = switch (seed % 6) {
            case 0, 1 -> "wals/*/" + segments.get(random.nextInt(segments.size())) + ".gz";
            case 2 -> "wals/*/" + segmentOfRow.get(random.nextInt(segmentOfRow.size())) + ".gz";
            case 3 -> "wals/0000000" + (2 + seed / 6) + ".history.gz";
            case 4 -> "base/" + backups.get(seed / 6) + "/data.tar.gz";
            default -> "base/" + backups.get(seed / 6) + "/backup.info";
        };
        return (seed % 6 < 4 || seed < 6 ? "rm " : "truncate -s 0 ") + file;
    }

    static IntStream seeds() {
        return IntStream.rangeClosed(0, 12);
    }

    /** The last copy is left whole. */
    @ParameterizedTest
    @MethodSource("seeds")
    void eachBackupRestoresTheRowsThatTheInspectorSays(int seed) {
        String copy = "copy" + seed;
        String damage = seed == 12 ? "true" : damage(seed);
        bucket.shell("cp -a whole " + copy + "; cd " + copy + "; " + damage);
        Inspection.Contents found;
        try (Bucket store = LocalStore.open(LocalStore.s3(bucket.endpoint(), "s3://backups"))) {
            found = Inspector.inspect(
                    new BarmanFolder(store, copy).read(null, 0),
                    new ExpectedContents(null, backups.get(1), List.of(), 0, null, null, null),
                    null,
                    Duration.ZERO,
                    STORED.plusSeconds(1000));
        }
        for (String backup : backups) {
            assertThat(found.baseBackup(backup)
                            .map(Inspection.BaseBackup::until)
                            .map(Instant::parse)
                            .map(until -> List.of(String.valueOf(segmentOfRow.stream()
                                    .filter(segment -> !storedAt(segment).isAfter(until))
                                    .count()))))
                    .as("%s, from %s: %s", damage, backup, found)
                    .isEqualTo(database.restored(copy, backup, null, "select count(*) from rows"));
        }
    }

    private WalPosition endOf(String folder) {
        try (Bucket store = LocalStore.open(LocalStore.s3(bucket.endpoint(), "s3://backups"))) {
            return new WalEnd(new BarmanFolder(store, folder))
                    .lastRecordUpTo(
                            WalSegment.parse(segments.get(segments.size() - 1), 1 << 20)
                                    .orElseThrow(),
                            1 << 20);
        }
    }

    @Test
    void withTheLastRecordAsItsTargetPostgresRestoresEverythingOrNothing() {
        String end = endOf("whole").lsn();
        bucket.shell("cp -a whole short; rm short/wals/*/" + segmentOfRow.get(segmentOfRow.size() - 2) + ".gz");

        assertThat(database.restored("whole", backups.get(0), end, "select count(*) from rows"))
                .contains(List.of(String.valueOf(segmentOfRow.size())));
        assertThat(database.restored(
                        "short", backups.get(0), null, "select count(*) < " + segmentOfRow.size() + " from rows"))
                .as("with no target")
                .contains(List.of("t"));
        assertThat(database.restored("short", backups.get(0), end, "select")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"truncate -s 100 $f", "head -c 1048576 /dev/urandom | gzip >$f", "echo no gzip >$f"})
    void aLastSegmentThatCannotBeReplayedIsNamed(String damage) {
        String last = segments.get(segments.size() - 1);
        String copy = "end" + Hashes.of(damage);
        bucket.shell("cp -a whole " + copy + "; f=$(ls " + copy + "/wals/*/" + last + ".gz); " + damage);

        assertThatThrownBy(() -> endOf(copy)).hasMessageContaining("the WAL segment " + last + " is corrupt");
    }
}
