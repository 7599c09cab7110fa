package com.example.tenant.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Inspection;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.store.BarmanFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Damages random archives, and holds the inspector against a model that knows how each was made. */
class InspectorModelTest {
    private static final int ARCHIVES = 3000;
    private static final List<String> SUFFIXES = List.of("", ".gz", ".bz2", ".xz", ".snappy", ".zst", ".lz4");

    private record Segment(long timeline, long number, String key) {}

    private record Base(String id, int first, int last, List<String> files) {}

    private static final class Model {
        final MemoryBucket bucket = new MemoryBucket();
        final List<Segment> wal = new ArrayList<>();
        final List<Base> bases = new ArrayList<>();
        final Set<String> harmed = new HashSet<>();
        final Random random;

        Model(int seed) {
            random = new Random(new SplittableRandom(seed).nextLong());
            bucket.segmentSize = 1 << (20 + random.nextInt(11));
            // Close to where the middle of a segment's name turns over.
            long number = Math.max(1, (1L << 32) / bucket.segmentSize - random.nextInt(12));
            long timeline = 1;
            var history = new StringBuilder();
            for (int steps = 3 + random.nextInt(20); steps > 0; steps--) {
                boolean backUp = bases.isEmpty() || random.nextInt(5) == 0;
                if (!backUp && random.nextInt(6) == 0) {
                    bucket.segment(timeline, number, ".partial");
                    history.append(timeline++)
                            .append('\t')
                            .append(bucket.lsn(number, random.nextInt(9000)))
                            .append("\tno recovery target specified\n\n");
                    bucket.put(historyKey(timeline), history.toString());
                }
                int count = backUp ? 1 + random.nextInt(2) : 1;
                if (backUp) {
                    addBase(bucket.base(timeline, number, number + count - 1), count);
                }
                for (; count > 0; count--) {
                    wal.add(new Segment(timeline, number, bucket.segment(timeline, number++, pick(SUFFIXES))));
                }
            }
        }

        void addBase(String id, int segments) {
            String folder = "db/base/" + id + "/";
            List<String> files = new ArrayList<>(List.of(folder + "backup.info", folder + "data.tar.gz"));
            if (random.nextBoolean()) {
                // Nothing says which part is the last, so its loss cannot be seen.
                files.add(folder + "data_0001.tar.gz");
                Stream.of("data_0001", "data_0002").forEach(part -> bucket.put(folder + part + ".tar.gz", "rows"));
            }
            bases.add(new Base(id, wal.size(), wal.size() + segments - 1, files));
        }

        static String historyKey(long timeline) {
            return "db/wals/%08X.history".formatted(timeline);
        }

        <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        /** Removes or cuts short one file, and says of which kind. */
        String damage() {
            String key = switch (random.nextInt(3)) {
                case 0 -> pick(wal).key();
                case 1 -> historyKey(wal.get(wal.size() - 1 - random.nextInt(2)).timeline());
                default -> pick(pick(bases).files());
            };
            MemoryBucket.File file = bucket.files.remove(key);
            if (file != null && random.nextBoolean()) {
                int left = key.matches(".*(info|history|[0-9A-F]{24})") ? 2 : 0;
                bucket.files.put(
                        key, new MemoryBucket.File(Arrays.copyOf(file.content(), left), left, file.modified()));
            }
            harmed.add(key);
            return file == null
                    ? "none"
                    : key.replaceAll(".*(history|info|tar).*", "$1").replaceAll("db/.*", "segment");
        }

        /** The last segment that a restore replays, if it starts at all. */
        Optional<Segment> reach(Base base) {
            long timeline = wal.get(base.first()).timeline();
            while (bucket.files.containsKey(historyKey(timeline + 1))) {
                timeline++;
            }
            if (base.files().stream().anyMatch(harmed::contains)
                    || (harmed.contains(historyKey(timeline)) && bucket.files.containsKey(historyKey(timeline)))) {
                return Optional.empty();
            }
            int next = base.first();
            while (next < wal.size()
                    && wal.get(next).timeline() <= timeline
                    && !harmed.contains(wal.get(next).key())) {
                next++;
            }
            return next > base.last() ? Optional.of(wal.get(next - 1)) : Optional.empty();
        }

        boolean whole(Base base) {
            return reach(base).equals(Optional.of(wal.get(wal.size() - 1)));
        }

        /** An old backup whose backup.info has gone looks like one that has expired, to Barman too. */
        boolean leftATrace(Base base) {
            return base.equals(newest())
                    || bucket.files.keySet().stream().anyMatch(key -> key.contains(base.id() + "/backup.info"));
        }

        Base newest() {
            return bases.get(bases.size() - 1);
        }

        Inspection.Contents inspect(String lastWal) {
            return Inspector.inspect(
                    new BarmanFolder(bucket, "db").read(null, bucket.segmentSize),
                    new ExpectedContents(null, newest().id(), List.of(), 0, null, null, null),
                    lastWal,
                    Duration.ofMinutes(5),
                    MemoryBucket.minute(100_000));
        }
    }

    @Test
    void theVerdictAndTheReachOfEachBackupAgreeWithTheModel() {
        Map<String, Integer> damages = new TreeMap<>();
        for (int seed = 0; seed < ARCHIVES; seed++) {
            var model = new Model(seed);
            Inspection.Contents intact = model.inspect(null);
            assertThat(intact.problems()).as("seed %d", seed).isEmpty();
            IntStream.rangeClosed(0, model.random.nextInt(3))
                    .forEach(count -> damages.merge(model.damage(), 1, Integer::sum));

            Inspection.Contents found = model.inspect(intact.lastWAL());
            String which = "seed " + seed + ", " + model.harmed + ": " + found;
            assertThat(found.problems().isEmpty())
                    .as(which)
                    .isEqualTo(model.bases.stream().filter(model::leftATrace).allMatch(model::whole));
            assertThat(found.needsBackup()).as(which).isNotEqualTo(model.whole(model.newest()));
            for (Base base : model.bases) {
                Optional<Inspection.BaseBackup> entry = found.baseBackup(base.id());
                assertThat(entry.map(Inspection.BaseBackup::until))
                        .as(which)
                        .isEqualTo(model.reach(base)
                                .map(last -> MemoryBucket.minute(last.number()).toString()));
                assertThat(entry.filter(listed -> listed.problem() == null).isPresent())
                        .as(which)
                        .isEqualTo(model.whole(base));
            }
        }
        assertThat(damages)
                .containsKeys("segment", "history", "tar", "info")
                .allSatisfy((kind, count) -> assertThat(count).as(kind).isGreaterThan(300));
    }
}
