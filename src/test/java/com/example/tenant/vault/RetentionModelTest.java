package com.example.tenant.vault;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Hold;
import com.example.tenant.api.Keep;
import com.example.tenant.api.Location;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Locations;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Specs;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.ErasePermit;
import com.example.tenant.store.Eraser;
import com.example.tenant.store.GuardedBucket;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/**
 * Ten years of daily backups in a vault, with missed and damaged backups, changes of rule, holds, restores and crashes. The
 * real job, marks and eraser run on a store in memory. What must stay is worked out here from the calendar alone.
 */
class RetentionModelTest {
    private static final Duration WARNING = Duration.ofHours(72);
    private static final int DAYS = 3653;

    private record Taken(String id, LocalDate day, long segment, boolean good) {}

    private final MemoryBucket store = new MemoryBucket();
    private final List<Taken> expected = new ArrayList<>();
    private RetentionStatus status;
    private int writesLeft;
    private int crashes;

    private static RetentionRule randomRule(Random random) {
        return new RetentionRule(
                random.nextInt(1, 12) + "d",
                new Keep(random.nextInt(4), random.nextInt(4), random.nextInt(15), random.nextInt(8)));
    }

    /** The oldest backup that is needed to restore the whole window, or null. */
    private Taken anchor(RetentionRule rule, LocalDate today) {
        // Backups end at 02:00 and the rule is applied at noon, so the backup of the window's first day is before it.
        LocalDate firstDay =
                today.minusDays(Integer.parseInt(rule.retentionPolicy().replace("d", "")));
        return expected.stream()
                .filter(backup -> backup.good() && !backup.day().isAfter(firstDay))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    private Set<Taken> keptBy(RetentionRule rule, LocalDate today) {
        Taken anchor = anchor(rule, today);
        Set<Taken> kept = expected.stream()
                .filter(backup -> anchor == null || !backup.day().isBefore(anchor.day()))
                .collect(Collectors.toCollection(HashSet::new));
        List<Taken> older = expected.stream()
                .filter(backup -> backup.good() && !kept.contains(backup))
                .toList();
        Map<String, Integer> counts = Map.of(
                "uuuu-DDD",
                rule.keep().daily(),
                "YYYY-ww",
                rule.keep().weekly(),
                "uuuu-MM",
                rule.keep().monthly(),
                "uuuu",
                rule.keep().yearly());
        counts.forEach((pattern, count) -> {
            DateTimeFormatter period = DateTimeFormatter.ofPattern(pattern, Locale.GERMANY);
            int left = count;
            for (int i = older.size() - 1; i >= 0 && left > 0; i--) {
                if (i == 0
                        || !period.format(older.get(i - 1).day())
                                .equals(period.format(older.get(i).day()))) {
                    kept.add(older.get(i));
                    left--;
                }
            }
        });
        return kept;
    }

    private void take(LocalDate day, long segment, boolean good) {
        String id = store.base(1, segment, segment);
        store.edit(
                "db/base/" + id + "/backup.info",
                info -> info.replaceFirst("end_time=.*", "end_time=" + day + " 02:00:00+00:00"));
        if (!good) {
            store.remove(id + "/data.tar");
        }
        expected.add(new Taken(id, day, segment, good));
    }

    private TenantArchive view(RetentionRule rule, boolean held) {
        TenantArchive archive = Specs.of(
                TenantArchive.class,
                "{metadata: {name: a}, spec: {serverName: db, objectStore: {destinationPath: 's3://first'}}}");
        Location vault = Locations.location(
                        Location.Role.VAULT, LocalStore.s3("http://127.0.0.1", "s3://vault"), Instant.EPOCH)
                .withRetention(rule);
        archive = Archives.withHolds(
                Locations.with(archive, vault), held ? List.of(new Hold("case", "a court")) : List.of());
        return Locations.view(
                Locations.withStatus(archive, vault.objectStore(), known -> known.withRetention(status)), vault);
    }

    /** One run of the operator, which dies at a request of the store if {@link #writesLeft} runs out. */
    private boolean apply(TenantArchive view, boolean reading, Instant now) {
        Bucket dying = new GuardedBucket(
                store,
                () -> {
                    if (writesLeft-- == 0) {
                        throw new CancellationException();
                    }
                },
                failure -> failure);
        try {
            RetentionJob.Result planned = new RetentionJob(view, reading, WARNING).run(dying, now);
            status = planned.status();
            Eraser.erase(dying, new Permit(planned.expired()::includes));
            return true;
        } catch (CancellationException crash) {
            crashes++;
            return false;
        }
    }

    private record Permit(Predicate<String> expired) implements ErasePermit {
        @Override
        public StoreConfig store() {
            return LocalStore.s3("http://127.0.0.1", "s3://vault");
        }

        @Override
        public String serverName() {
            return "db";
        }

        @Override
        public String walBefore() {
            return null;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void exactlyWhatTheRuleSaysIsKept(long seed) {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Eraser.class))
                .setLevel(ch.qos.logback.classic.Level.WARN);
        var random = new Random(seed);
        RetentionRule inForce = randomRule(random);
        RetentionRule wanted = inForce;
        long walFrom = 0;
        int warnedFor = 0;
        int heldUntil = 0;
        int missedUntil = 0;
        int warnings = 0;
        for (int number = 0; number < DAYS; number++) {
            LocalDate today = LocalDate.of(2027, 1, 1).plusDays(number);
            store.segments(1, 2L * number + 1, 2L * number + 2);
            missedUntil = random.nextInt(250) == 0 ? number + random.nextInt(70) : missedUntil;
            heldUntil = random.nextInt(400) == 0 ? number + random.nextInt(40) : heldUntil;
            if (number >= missedUntil && random.nextInt(20) > 0) {
                take(today, 2L * number + 1, random.nextInt(25) > 0);
            }
            if (wanted.equals(inForce) && random.nextInt(200) == 0) {
                wanted = randomRule(random);
            }
            boolean held = number < heldUntil;
            boolean reading = random.nextInt(30) == 0;
            Instant noon = today.atTime(12, 0).toInstant(ZoneOffset.UTC);
            writesLeft = random.nextInt(10) == 0 ? random.nextInt(5 * store.files.size()) : -1;
            if (!apply(view(wanted, held), reading, noon)) {
                apply(view(wanted, held), reading, noon);
            }

            if (status.pending() == null) {
                // A rule takes effect before its warning has ended only if that removes nothing.
                assertThat(warnedFor >= WARNING.toDays()
                                || keptBy(wanted, today).containsAll(keptBy(inForce, today)))
                        .as("%s: the warning", today)
                        .isTrue();
                inForce = wanted;
                warnedFor = 0;
            } else {
                warnings += warnedFor == 0 && !held ? 1 : 0;
                warnedFor = held ? 0 : warnedFor + 1;
                assertThat(warnedFor).isLessThanOrEqualTo((int) WARNING.toDays());
                assertThat(keptBy(status.applied(), today))
                        .containsAll(keptBy(inForce, today))
                        .containsAll(keptBy(wanted, today));
            }
            if (!held && !reading) {
                Taken anchor = anchor(status.applied(), today);
                walFrom = Math.max(walFrom, anchor == null ? 0 : anchor.segment());
                expected.retainAll(keptBy(status.pending() == null ? wanted : status.applied(), today));
            }
            assertStoreHas(today, walFrom, 2L * number + 2);
        }
        assertThat(List.of(crashes, warnings)).as("crashes and warnings").allMatch(count -> count > 3);
    }

    private void assertStoreHas(LocalDate today, long walFrom, long lastSegment) {
        Set<String> wanted = new TreeSet<>();
        LongStream.concat(
                        LongStream.rangeClosed(Math.max(1, walFrom), lastSegment),
                        expected.stream().filter(Taken::good).mapToLong(Taken::segment))
                .forEach(segment -> wanted.add(store.segmentName(1, segment)));
        expected.forEach(backup -> wanted.add(backup.id()));
        Set<String> found = store.files.keySet().stream()
                .map(key -> key.startsWith("db/base/") ? key.substring(8, 23) : key.substring(25, 49))
                .collect(Collectors.toCollection(TreeSet::new));
        assertThat(found).as("on %s under %s", today, status).isEqualTo(wanted);
    }
}
