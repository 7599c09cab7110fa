package com.example.tenant.deletion;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.restore.Drills;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Drives the gate through random histories, and holds each deletion against what the backups are really worth. */
class GateModelTest {
    private static final int HISTORIES = 10_000;

    @Test
    void noVolumeGoesWithoutASurvivingBackupAndEveryRemovalEnds() {
        int backedUp = 0;
        for (int seed = 0; seed < HISTORIES; seed++) {
            var history = new History(seed, EnumSet.allOf(BackupRule.class));
            history.run();
            assertThat(history.violations).as("seed %d", seed).isEmpty();
            backedUp += history.backedUp;
        }
        assertThat(backedUp)
                .as("deletions that a backup, not a waiver, allowed")
                .isGreaterThan(HISTORIES);
    }

    @ParameterizedTest
    @EnumSource(BackupRule.class)
    void dataIsLostWithoutAnyOneRule(BackupRule omitted) {
        assertThat(IntStream.range(0, HISTORIES).anyMatch(seed -> {
                    var history = new History(seed, EnumSet.complementOf(EnumSet.of(omitted)));
                    history.run();
                    return history.violations.stream().anyMatch(violation -> violation.startsWith("data lost"));
                }))
                .isTrue();
    }

    private static final class History {
        final List<String> violations = new ArrayList<>();
        int backedUp;

        private final World world = new World();
        private final Random random;
        private Evidence stale;

        History(int seed, Set<BackupRule> rules) {
            random = new Random(new SplittableRandom(seed).nextLong());
            world.gate = new Gate(World.PATIENCE, rules);
            world.mode = pick(List.of(DeletionSpec.Mode.values()));
            world.grace = Duration.ofMinutes(random.nextInt(4) == 0 ? 30 : 0);
            world.onLoss = this::judge;
            for (int count = 1 + random.nextInt(3); count > 0; count--) {
                boolean snapshots = random.nextInt(3) == 0;
                String endpoint = random.nextInt(12) == 0
                        ? "http://s3.env0.svc:9000"
                        : snapshots && random.nextBoolean() ? null : World.OUTSIDE;
                world.add(snapshots ? BackupConfig.Method.VOLUME_SNAPSHOT : BackupConfig.Method.PLUGIN, endpoint);
            }
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        void run() {
            for (int step = random.nextInt(80); step > 0; step--) {
                switch (random.nextInt(5)) {
                    case 0, 1 -> operate();
                    case 2 -> work();
                    default -> disturb();
                }
            }
            calmDown();
        }

        /** One pass: from evidence that may be old, with the world moving on meanwhile, and cut short by a crash. */
        private void operate() {
            Evidence evidence = stale != null && random.nextInt(4) == 0 ? stale : world.evidence();
            Decision decision = world.gate.decide(world.removal(), evidence, world.now);
            stale = decision.actions().isEmpty() ? evidence : null;
            for (Action action : decision.actions()) {
                if (random.nextInt(6) == 0) {
                    misbehave(pick(world.databases));
                }
                if (random.nextInt(10) == 0 || !world.apply(action)) {
                    return;
                }
            }
        }

        private void work() {
            world.pass(Duration.ofSeconds(random.nextInt(90)));
            world.databases.stream().filter(SimulatedDatabase::acceptsCommits).forEach(database -> database.commits++);
            world.databases.forEach(SimulatedDatabase::runCnpg);
            List.copyOf(world.drills).stream()
                    .filter(drill -> drill.getStatus() == null)
                    .forEach(drill -> world.endDrill(
                            drill, random.nextInt(4) == 0 ? RestoreDrill.Phase.FAILED : RestoreDrill.Phase.PASSED));
        }

        private void disturb() {
            SimulatedDatabase database = pick(world.databases);
            switch (random.nextInt(16)) {
                case 0 -> world.pass(Duration.ofHours(random.nextInt(40)));
                case 1 -> world.unknown.add("refused");
                case 2, 3 -> world.unknown.clear();
                case 4 -> world.waived.add(random.nextInt(4) == 0 ? database.uid : "uid-of-an-earlier-life");
                case 5 -> world.mode = pick(List.of(DeletionSpec.Mode.values()));
                case 6 -> callOff();
                default -> misbehave(database);
            }
        }

        private void callOff() {
            if (!world.committed) {
                world.databases.forEach(database ->
                        Gate.callOff(database.facts(), database.archive).forEach(world::apply));
                stale = null;
                work();
                world.requestedAt = world.now;
            }
        }

        private void misbehave(SimulatedDatabase database) {
            if (database.cluster == null) {
                return;
            }
            switch (random.nextInt(16)) {
                case 0 ->
                    database.headOfQueue()
                            .ifPresent(backup -> backup.phase =
                                    pick(List.of("failed", "started", "pending", "succeeded", "walArchivingFailing")));
                case 1 -> database.request(null).phase = "started";
                case 2 -> database.goodBackup();
                case 3 -> database.goodBackup().life = "an earlier Cluster";
                case 4 -> {
                    SimulatedDatabase.Taken standby = database.goodBackup();
                    standby.onPrimary = false;
                    standby.walArchived = false;
                }
                case 5 -> database.goodBackup().snapshotReady = !database.snapshots();
                case 6 -> database.goodBackup().snapshotOwners = List.of(database.uid);
                case 7 ->
                    database.backups.stream()
                            .skip(random.nextInt(3))
                            .findFirst()
                            .ifPresent(backup -> backup.listed = false);
                case 8 -> change(database, () -> database.archiving = !database.archiving);
                case 9 -> change(database, () -> database.phase = pick(List.of(ClusterPhase.values())));
                case 10 -> change(database, () -> database.rejects = false);
                case 11 -> change(database, () -> database.hibernated = true);
                case 12 -> {
                    database.timeline++;
                    database.primary = "db-" + database.timeline;
                    database.restart();
                }
                case 13 -> change(database, () -> database.addVolume("db", false));
                default -> database.commits += database.acceptsCommits() ? 1 : 0;
            }
        }

        private static void change(SimulatedDatabase database, Runnable change) {
            change.run();
            database.touch();
        }

        private void judge(SimulatedDatabase database) {
            if (world.waived.contains(database.uid)) {
                return;
            }
            StoreConfig store = database.archive.getSpec().objectStore();
            boolean storeSurvives = store == null || store.endpointURL().equals(World.OUTSIDE);
            boolean safe = storeSurvives
                    && database.backups.stream()
                            .anyMatch(backup -> backup.phase.equals("completed")
                                    && database.uid.equals(backup.life)
                                    && backup.walArchived
                                    && (!database.snapshots() || (backup.snapshotReady && backup.contentRetained))
                                    && !backup.stoppedAt.plus(world.maxAge).isBefore(world.now)
                                    && (world.mode == DeletionSpec.Mode.RECENT || backup.commits == database.commits)
                                    && (world.mode != DeletionSpec.Mode.VERIFIED
                                            || world.drills.stream()
                                                    .anyMatch(drill -> Drills.phase(drill) == RestoreDrill.Phase.PASSED
                                                            && drill.getSpec()
                                                                    .backupID()
                                                                    .equals("id-" + backup.ref.name()))));
            if (!safe || !world.committed) {
                violations.add("data lost in " + database.namespace);
            }
            backedUp++;
        }

        /** Faults stop, and a person gives up the databases whose store is going. */
        private void calmDown() {
            world.unknown.clear();
            for (int round = 0; round < 120; round++) {
                Decision decision = world.step();
                if (decision.state() == Decision.State.FINISHED) {
                    if (world.databases.stream()
                            .anyMatch(database -> database.cluster != null
                                    || !database.volumes.isEmpty()
                                    || database.namespaceRef != null
                                    || database.archive.getSpec().phase() != TenantArchive.Phase.SEALED)) {
                        violations.add("finished with something left");
                    }
                    return;
                }
                for (SimulatedDatabase database : world.databases) {
                    database.archiving = true;
                    database.phase = ClusterPhase.HEALTHY;
                    database.runCnpg();
                    if (decision.blocks().stream()
                            .anyMatch(block -> block.reason() == Block.Reason.STORE_WOULD_BE_REMOVED
                                    && block.subject().contains(database.uid))) {
                        world.waived.add(database.uid);
                    }
                }
                List.copyOf(world.drills).stream()
                        .filter(drill -> drill.getStatus() == null)
                        .forEach(drill -> world.endDrill(drill, RestoreDrill.Phase.PASSED));
                world.pass(decision.actions().isEmpty() ? Duration.ofHours(3) : Duration.ofSeconds(1));
            }
            violations.add("never ends: " + world.decide());
        }
    }
}
