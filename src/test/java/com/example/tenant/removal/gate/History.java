package com.example.tenant.removal.gate;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One seeded run of a removal: the gate, CNPG and accidents take turns, and then all is mended. */
final class History {
    private final World world = new World();
    final Judge judge = new Judge(world);
    private final Random random;
    private Evidence stale;

    History(int seed, Set<BackupRule> rules) {
        random = new Random(new SplittableRandom(seed).nextLong());
        world.gate = new Gate(World.TIMEOUTS, rules);
        world.mode = pick(List.of(DeletionSpec.Mode.values()));
        world.grace = Duration.ofMinutes(random.nextInt(4) == 0 ? 30 : 0);
        world.bindsEveryClaim = true;
        world.applicationVolumes = pick(List.of(DeletionSpec.Policy.values()));
        boolean rewind = random.nextInt(6) == 0;
        for (int count = rewind ? 1 : 1 + random.nextInt(3); count > 0; count--) {
            boolean snapshots = random.nextInt(3) == 0;
            String endpoint = random.nextInt(12) == 0
                    ? "http://s3.env0.svc:9000"
                    : snapshots && random.nextBoolean() ? null : World.OUTSIDE;
            SimulatedDatabase database =
                    world.add(snapshots ? BackupConfig.Method.VOLUME_SNAPSHOT : BackupConfig.Method.PLUGIN, endpoint);
            database.archive =
                    World.edited(database.archive, spec -> spec.put("independentSnapshots", random.nextBoolean()));
            database.inspecting(pick(List.of(InspectionMode.values())));
            database.hasSuccessor = rewind;
            if (seed % 2 == 0) {
                database.databaseObjects.replaceAll(World::withoutFinalizers);
            }
            database.runsJobs = random.nextBoolean();
            database.extent = rewind ? TenantStatus.Extent.DATABASE : TenantStatus.Extent.ENVIRONMENT;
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
        judge.evidence = stale != null && random.nextInt(4) == 0 ? stale : world.evidence();
        Decision decision = world.decide(judge.evidence);
        stale = decision.actions().isEmpty() ? judge.evidence : null;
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
        endDrills(() -> random.nextInt(4) == 0 ? RestoreDrill.Phase.FAILED : RestoreDrill.Phase.PASSED);
    }

    private void endDrills(Supplier<RestoreDrill.Phase> result) {
        List.copyOf(world.drills).stream()
                .filter(drill -> drill.getStatus() == null)
                .forEach(drill -> world.endDrill(drill, result.get()));
    }

    private void disturb() {
        SimulatedDatabase database = pick(world.databases);
        switch (random.nextInt(16)) {
            case 0 -> world.pass(Duration.ofHours(random.nextInt(40)));
            case 1 ->
                world.unknown.add(
                        pick(List.of("archives", "drills", database.namespace, "backups of " + database.namespace)));
            case 2, 3 -> world.unknown.clear();
            case 4 -> world.waived.add(random.nextInt(4) == 0 ? database.uid : "uid-of-an-earlier-life");
            case 5 -> world.mode = pick(List.of(DeletionSpec.Mode.values()));
            case 6 -> callOff();
            case 7 -> betweenPasses(database);
            default -> misbehave(database);
        }
    }

    /** Past the point of no return, no one could tell a lost Cluster from one that the gate deleted. */
    private void betweenPasses(SimulatedDatabase database) {
        if (database.cluster != null && random.nextInt(4) == 0 && !world.committed) {
            database.lost = true;
            database.cluster = null;
            database.pods = List.of();
        } else if (database.cluster != null && database.archive.getSpec().objectStore() != null) {
            database.misdirectStore();
        }
        stale = null;
    }

    private void callOff() {
        if (!world.committed) {
            world.databases.stream()
                    .filter(database -> database.cluster != null)
                    .forEach(database ->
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
        switch (random.nextInt(22)) {
            case 0 ->
                database.headOfQueue()
                        .ifPresent(backup -> backup.phase =
                                pick(List.of("failed", "started", "pending", "succeeded", "walArchivingFailing")));
            case 1 -> database.request(null).phase = "started";
            case 2 -> database.goodBackup();
            case 3 -> database.goodBackup().life = "an earlier Cluster";
            case 4 -> {
                Taken standby = database.goodBackup();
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
            case 8 -> change(database, () -> database.archiving = !database.archiving && !database.pods.isEmpty());
            case 9 -> change(database, () -> database.phase = pick(List.of(ClusterPhase.values())));
            case 10 -> change(database, () -> database.rejects = false);
            case 11 -> change(database, () -> database.hibernated = !database.hibernated);
            case 12 -> {
                database.timeline++;
                database.primary = database.addVolume("db", false).ref().name();
                database.restart();
            }
            case 13 -> change(database, () -> database.addVolume("db", false));
            case 14 -> database.storeDown = !database.storeDown;
            // Someone lets clients in, and puts the spec back before the gate looks again.
            case 15 ->
                change(database, () -> {
                    database.generation += 2;
                    database.commits += database.pods.size();
                });
            case 16, 17 -> damageStore(database);
            case 18 -> database.storeHidden = !database.storeHidden;
            case 20 -> database.addVolume(null, false);
            case 19 -> database.archiverLags = !database.archiverLags;
            default -> database.commits += database.acceptsCommits() ? 1 : 0;
        }
    }

    /** No gate can answer for a store that it has never read, or for what goes after its last look. */
    private void damageStore(SimulatedDatabase database) {
        if (!world.committed && LastInspection.of(database.archive).authoritative()) {
            database.backups.stream()
                    .filter(backup -> backup.phase.equals("completed"))
                    .skip(random.nextInt(2))
                    .forEach(backup -> backup.damaged = true);
        }
    }

    private static void change(SimulatedDatabase database, Runnable change) {
        change.run();
        database.touch();
    }

    /** Faults stop, and a person gives up the databases whose store is going and the volumes whose Cluster was lost. */
    private void calmDown() {
        world.unknown.clear();
        for (int round = 0; round < 120; round++) {
            judge.evidence = world.evidence();
            Decision decision = world.step();
            if (decision.state() == Decision.State.FINISHED) {
                if (world.databases.stream().anyMatch(History::leftSomething)) {
                    judge.violations.add("finished with something left");
                }
                return;
            }
            for (SimulatedDatabase database : world.databases) {
                database.storeDown = false;
                database.storeHidden = false;
                database.archiverLags = false;
                database.archiving |= !database.pods.isEmpty();
                database.phase = ClusterPhase.HEALTHY;
                database.runCnpg();
                Stream.concat(
                                Stream.of(database.uid),
                                database.volumes.stream()
                                        .map(volume -> volume.ref().uid()))
                        .filter(uid -> decision.blocks().stream()
                                .anyMatch(block -> Set.of(Reason.STORE_WOULD_BE_REMOVED, Reason.ORPHANED_VOLUME)
                                                .contains(block.reason())
                                        && block.subject().contains(uid)))
                        .forEach(world.waived::add);
            }
            endDrills(() -> RestoreDrill.Phase.PASSED);
            world.pass(decision.actions().isEmpty() ? Duration.ofHours(3) : Duration.ofSeconds(1));
        }
        judge.violations.add("never ends: " + world.decide());
    }

    private static boolean leftSomething(SimulatedDatabase database) {
        return database.cluster != null
                || database.volumes.stream().anyMatch(volume -> volume.cluster() != null)
                || (database.namespaceRef != null) != database.hasSuccessor
                || (database.archive.getSpec().phase() != TenantArchive.Phase.SEALED
                        && !(database.lost && database.archive.getSpec().phase() == TenantArchive.Phase.LOST));
    }
}
