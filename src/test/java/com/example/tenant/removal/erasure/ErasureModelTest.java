package com.example.tenant.removal.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Seeded histories of seals, holds, dates, restores, clock jumps, crashes and store faults, held against what is really so. */
class ErasureModelTest {
    private static final int HISTORIES = 1000;

    @Test
    void nothingThatMustStayIsErasedAndInTheEndAllThatMustGoIs() {
        long erased = 0;
        long stopped = 0;
        for (int seed = 0; seed < HISTORIES; seed++) {
            var history = new History(new Random(seed));
            try {
                history.run();
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed, e);
            }
            erased += history.count("ArchiveErased");
            stopped += history.count("ErasureStopped");
        }
        assertThat(erased).isGreaterThan(HISTORIES);
        assertThat(stopped).isGreaterThan(HISTORIES / 20);
    }

    private static final class History {
        private final ErasureWorld world = new ErasureWorld();
        private final Set<SimulatedArchive> touched = new HashSet<>();

        private final Map<SimulatedArchive, Long> filesWhenHeld = new HashMap<>();
        private final Set<String> rivals = new HashSet<>();
        private final Random random;

        History(Random random) {
            this.random = random;
            world.onDestroy = this::mayGo;
        }

        long count(String reason) {
            return world.notices.stream()
                    .filter(notice -> notice.reason().word().equals(reason))
                    .count();
        }

        private void mayGo(SimulatedArchive life) {
            touched.add(life);
            assertThat(life.clusterRemains
                            || life.read
                            || life.duplicated
                            || life.spec().holds() != null)
                    .isFalse();
            assertThat(Instant.parse(life.spec().eraseAfter())).isBeforeOrEqualTo(world.now);
            if (!life.consents.contains(life.spec().eraseAfter())) {
                assertThat(life.warnings.get(life.spec().eraseAfter()))
                        .isBeforeOrEqualTo(world.now.minus(ErasureWorld.WARNING));
            }
            world.lives.stream()
                    .skip(world.lives.indexOf(life) + 1)
                    .filter(later -> !later.spec().erasingOrErased())
                    .reduce((older, newer) -> newer)
                    .ifPresent(newest -> assertThat(newest.intact).isTrue());
        }

        void run() {
            world.add();
            for (int event = 0; event < 60; event++) {
                disturb(pick());
                for (int steps = random.nextInt(4); steps > 0; steps--) {
                    SimulatedArchive life = pick();
                    if (random.nextInt(6) == 0) {
                        world.step(life, random.nextInt(2));
                        world.lives.forEach(each -> each.outcome = null);
                    } else {
                        world.step(life);
                    }
                }
                world.lives.forEach(this::check);
            }
            calmDown();
            world.lives.forEach(life -> {
                check(life);
                assertThat(life.spec().phase() == TenantArchive.Phase.ERASED)
                        .isEqualTo(life.spec().eraseAfter() != null);
            });
        }

        private void check(SimulatedArchive life) {
            assertThat(world.files(life)).isEqualTo(filesWhenHeld.getOrDefault(life, world.files(life)));
            assertThat(world.bucket.files.keySet()).containsAll(rivals);
            world.bucket.files.keySet().stream()
                    .filter(key -> key.contains("/rival/"))
                    .forEach(rivals::add);
            if (life.spec().phase() == TenantArchive.Phase.ERASED) {
                assertThat(world.files(life) + life.bytes.size() + life.disks.size())
                        .isZero();
                assertThat(life.spec().erasure().files()).isEqualTo(3);
            } else if (!touched.contains(life)) {
                assertThat(world.files(life)).isEqualTo(3);
            }
        }

        private SimulatedArchive pick() {
            return world.lives.get(random.nextInt(world.lives.size()));
        }

        private Duration upTo(int hours) {
            return Duration.ofMinutes(random.nextInt(hours * 60));
        }

        private void disturb(SimulatedArchive life) {
            boolean ended = life.spec().phase() == TenantArchive.Phase.SEALED
                    || life.spec().phase() == TenantArchive.Phase.LOST;
            switch (random.nextInt(20)) {
                case 0, 1, 2 -> advance(life);
                case 3, 4, 5 -> world.pass(upTo(100));
                case 6 -> {
                    hold(life, random.nextInt(3) == 0);
                    if (life.spec().onHold()) {
                        // A hold that the operator has seen voids both.
                        world.step(life);
                        life.warnings.clear();
                        life.consents.clear();
                    }
                }
                case 7 -> {
                    if (ended) {
                        life.setDate(
                                random.nextInt(5) == 0
                                        ? null
                                        : world.now
                                                .plus(upTo(400))
                                                .minus(upTo(400))
                                                .plusSeconds(7));
                    }
                }
                case 8 -> {
                    if (ended && !life.spec().onHold()) {
                        life.eraseNow(world.now);
                    }
                }
                case 9 -> life.read = random.nextInt(3) == 0;
                case 10 -> life.duplicated = random.nextInt(4) == 0;
                case 11 -> {
                    // Damage shows only to a new inspection.
                    life.intact = random.nextInt(3) > 0;
                    world.pass(Duration.ofMinutes(10));
                }
                case 12 -> {
                    Duration skew =
                            random.nextBoolean() ? Duration.ZERO : upTo(20_000).minus(upTo(20_000));
                    world.operatorSkew = random.nextBoolean() ? skew : Duration.ZERO;
                    world.serverSkew = skew.minus(world.operatorSkew);
                }
                case 13 -> world.storeDown = random.nextInt(3) == 0;
                case 14 -> world.bucket.locked.add(life.folder + "/" + ErasureWorld.BASE);
                case 15 -> world.storeAnswersWrongly = random.nextInt(3) == 0;
                case 16 -> world.bucket.put(life.folder + "/rival/" + ErasureWorld.BASE, "rows");
                case 17 -> {
                    if (ended && life.spec().erasure() == null) {
                        life.importAgain(random.nextBoolean() ? SimulatedArchive.PATH : "s3://backups/Acme");
                    }
                }
                default -> world.bucket.locked.clear();
            }
        }

        private void hold(SimulatedArchive life, boolean held) {
            life.hold(held);
            if (held && life.spec().phase() != TenantArchive.Phase.ERASED) {
                world.bucket.put(life.folder + "/holds/case", "a court");
                filesWhenHeld.putIfAbsent(life, world.files(life));
            } else {
                world.bucket.files.remove(life.folder + "/holds/case");
                filesWhenHeld.remove(life);
            }
        }

        private void advance(SimulatedArchive life) {
            if (!life.clusterRemains) {
                if (world.lives.size() < 3 && world.lives.stream().noneMatch(other -> other.clusterRemains)) {
                    world.add().intact = random.nextBoolean();
                }
            } else if (life.spec().seal() == null && random.nextInt(5) == 0) {
                life.archive = Archives.lost(life.archive, world.now);
                life.clusterRemains = false;
                assertThat(life.spec().eraseAfter()).isNull();
            } else if (life.spec().seal() == null) {
                life.seal(
                        world.now,
                        random.nextInt(5) == 0 ? null : "2d",
                        life.bytes.isEmpty() && random.nextBoolean() ? "abc" : "");
            } else if (life.bytes.isEmpty() && random.nextInt(4) == 0) {
                life.archive = Archives.unsealed(life.archive);

            } else {
                life.clusterRemains = false;
            }
        }

        private void calmDown() {
            world.operatorSkew = Duration.ZERO;
            world.serverSkew = Duration.ZERO;
            world.storeDown = false;
            world.storeAnswersWrongly = false;
            world.bucket.locked.clear();
            for (SimulatedArchive life : world.lives) {
                hold(life, false);
                life.edit("objectStore: {destinationPath: '%s'}", SimulatedArchive.PATH);
                life.read = false;
                life.duplicated = false;
                life.intact = true;
                life.clusterRemains = life.spec().phase() == TenantArchive.Phase.LIVE;
                life.inspect(world.now, life.spec().createdAt());
            }
            for (int month = 0; month < 3; month++) {
                world.settle();
                world.pass(Duration.ofDays(30));
            }
        }
    }
}
