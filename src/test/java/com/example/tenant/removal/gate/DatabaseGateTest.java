package com.example.tenant.removal.gate;

import static com.example.tenant.removal.gate.GateTest.assertBlocked;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One database's way through the gate: which backups count, the queue, the shut-out and the retries. */
class DatabaseGateTest {
    private final World world = new World();
    private SimulatedDatabase database = world.add();

    private void use(BackupConfig.Method method, String endpoint) {
        world.databases.clear();
        database = world.add(method, endpoint);
    }

    private Optional<String> objection() {
        var verdict = BackupVerdict.of(world.removal(), world.evidence(), world.now);
        DatabaseEvidence candidate = new RemovalScope(world.removal(), world.evidence(), verdict)
                .candidates()
                .get(0);
        return verdict.objection(candidate, candidate.backups().get(0));
    }

    static Stream<Arguments> flaws() {
        return Stream.of(
                flaw("it failed: exit status 4", each -> each.newest().phase = "failed"),
                flaw("its phase is \"succeeded\"", each -> each.newest().phase = "succeeded"),
                flaw("earlier one", each -> each.newest().life = "earlier"),
                flaw("not where the archive says", each -> each.newest().method = "barmanObjectStore"),
                flaw("not where the archive says", each -> each.serverName = "elsewhere"),
                flaw("age is unknown", each -> each.newest().stoppedAt = null),
                flaw("age is unknown", each -> each.newest().stoppedAt = each.world.now.plusSeconds(301)),
                flaw(
                        "older than 24h",
                        each -> each.world.pass(Duration.ofHours(24).plusSeconds(1))),
                flaw("may have gone elsewhere", SimulatedDatabase::misdirectStore),
                flaw("standby", each -> each.newest().onPrimary = false),
                flaw("WAL is not being archived", each -> each.archiving = null),
                flaw(
                        "being deleted",
                        each -> each.newest().ref = World.changed(each.newest().ref, each.world.now, List.of())),
                flaw("served from the namespace env0", each -> each.addresses.add("s3.example.com")));
    }

    private static Arguments flaw(String words, Consumer<SimulatedDatabase> spoil) {
        return Arguments.of(words, spoil);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("flaws")
    void aFlawedBackupDoesNotCount(String words, Consumer<SimulatedDatabase> spoil) {
        database.goodBackup();
        assertThat(objection()).isEmpty();
        spoil.accept(database);
        assertThat(objection().orElseThrow()).contains(words);
    }

    @Test
    void withoutWalOnlyAColdSnapshotThatIsReadyCounts() {
        use(BackupConfig.Method.VOLUME_SNAPSHOT, null);
        database.goodBackup().snapshotReady = false;
        assertThat(objection().orElseThrow()).contains("not ready");
        database.newest().cold = false;
        assertThat(objection().orElseThrow()).contains("online snapshot");
        database.newest().cold = true;
        database.newest().snapshotReady = true;
        database.volumes.clear();
        assertThat(objection().orElseThrow()).contains("the snapshot may be lost too");
    }

    @ParameterizedTest
    @CsvSource({
        "http://s3:9000, true",
        "http://s3.env0, true",
        "https://S3.env0.svc.cluster.local./x, true",
        "http://s3-0.s3.env0.svc:1, true",
        "http://s3.other.svc, false",
        "https://env0.s3.example.com, false",
        "http://192.0.2.1, false"
    })
    void aStoreInsideTheRemovalBlocks(String endpoint, boolean inside) {
        use(BackupConfig.Method.PLUGIN, endpoint);
        assertThat(world.decide().blocks())
                .extracting(Block::reason)
                .containsExactly(inside ? Reason.STORE_WOULD_BE_REMOVED : Reason.AWAITING_BACKUP);
    }

    @Test
    void onlyABackupFromAfterTheRequestShowsThatBackupsWork() {
        database.goodBackup();
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.TakeBackup.class);
        world.pass(Duration.ofSeconds(1));
        database.goodBackup();
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.ShutOut.class);
    }

    @Test
    void aFailedBackupIsClearedAndRetriedWithAGrowingWait() {
        for (int seconds : List.of(10, 20, 40, 80, 160, 300, 300)) {
            world.step();
            assertThat(database.backups).filteredOn(backup -> backup.listed).hasSize(1);
            database.newest().phase = "failed";
            assertBlocked(
                    world.step(), Reason.BACKUP_FAILED, database.newest().ref.name(), "exit status 4");
            world.pass(Duration.ofSeconds(seconds - 1));
            assertBlocked(world.decide(), Reason.BACKUP_FAILED, "exit status 4");
            assertThat(world.decide().actions()).isEmpty();
            world.pass(Duration.ofSeconds(1));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', 120",
        "pending, 120",
        "succeeded, 120",
        "started, 1800",
        "finalizing, 1800",
        "walArchivingFailing, -1"
    })
    void aStuckBackupAheadIsClearedAfterItsTime(String phase, int seconds) {
        database.request(null).phase = "failed";
        Taken ahead = database.request(null);
        ahead.phase = phase;
        if (seconds > 0) {
            world.pass(Duration.ofSeconds(seconds));
            assertThat(world.decide().actions()).isEmpty();
            assertThat(world.decide().step()).contains("waiting for", ahead.ref.name());
            assertBlocked(world.decide(), Reason.AWAITING_BACKUP, "env0/db");
        }
        world.pass(Duration.ofSeconds(1));
        assertThat(world.step().actions()).containsExactly(new Action.DeleteUnfinishedBackup(ahead.ref));
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.TakeBackup.class);
    }

    @Test
    void aHungAttemptCountsAsAFailureAndTheNextGetsLonger() {
        for (int minutes : List.of(30, 60)) {
            world.step();
            database.newest().phase = "started";
            world.pass(Duration.ofMinutes(minutes));
            assertThat(world.decide().actions()).isEmpty();
            world.pass(Duration.ofSeconds(1));
            assertBlocked(world.step(), Reason.BACKUP_FAILED, "hung in phase \"started\"");
            assertThat(world.step().actions()).singleElement().isInstanceOf(Action.DeleteUnfinishedBackup.class);
            world.pass(Duration.ofMinutes(1));
        }
    }

    @Test
    void aLargeDatabaseGetsThreeTimesItsLastBackupsTime() {
        Taken slow = database.request(null);
        world.pass(Duration.ofHours(2));
        database.complete(slow);
        world.requestedAt = world.now;
        world.step();
        database.newest().phase = "started";
        world.pass(Duration.ofHours(6));
        assertThat(world.decide().actions()).isEmpty();
        world.pass(Duration.ofSeconds(1));
        assertBlocked(world.decide(), Reason.BACKUP_FAILED, "hung");
    }

    @Test
    void aHibernatedDatabaseIsWokenAndGivenTime() {
        database.hibernated = true;
        database.restart();
        assertThat(world.step().actions()).singleElement().isInstanceOf(Action.Wake.class);
        assertThat(world.decide())
                .isEqualTo(new Decision(Decision.State.BACKING_UP, "waking the database", List.of(), List.of()));
        world.pass(World.TIMEOUTS.restart());
        assertBlocked(world.decide(), Reason.DATABASE_UNAVAILABLE, "not all ready");
        world.finish();
    }

    static Stream<Arguments> obstacles() {
        return Stream.of(
                flaw("not all ready", each -> each.phase = ClusterPhase.CHANGING),
                flaw("not all ready", each -> each.settled = false),
                flaw("not all ready", each -> each.primary = "db-2"),
                flaw("not all ready", each -> each.pods = List.of(new InstanceFacts("db-1", "uid", "db", false, null))),
                flaw("1 of 2", each -> each.instances = 2),
                flaw("lack of disk space", each -> each.phase = ClusterPhase.DISK_FULL),
                flaw("unfamiliar", each -> each.phase = ClusterPhase.UNFAMILIAR),
                flaw("does not archive to s3://backups", each -> each.serverName = "other"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("obstacles")
    void noOneIsShutOutOfADatabaseThatCouldNotFinish(String words, Consumer<SimulatedDatabase> spoil) {
        world.untilAction(Action.ShutOut.class);
        spoil.accept(database);
        assertThat(world.decide().actions()).isEmpty();
        assertThat(world.decide().blocks().get(0).message()).contains(words);
    }

    @Test
    void theFinalBackupWaitsForEveryPodToBeNew() {
        world.untilAction(Action.ShutOut.class);
        world.step();
        InstanceFacts old = database.pods.get(0);
        for (InstanceFacts pod : List.of(
                old,
                new InstanceFacts("db-1", old.uid(), "db", true, database.token),
                new InstanceFacts("db-1", "new", "db", true, null))) {
            database.pods = List.of(pod);
            assertThat(world.decide())
                    .isEqualTo(new Decision(Decision.State.BACKING_UP, "shutting out writers", List.of(), List.of()));
        }
        world.pass(World.TIMEOUTS.restart().plusSeconds(1));
        assertBlocked(world.step(), Reason.SHUT_OUT_FAILED, "did not restart within 10m");
        assertThat(database.rejects).isFalse();
        assertThat(Instant.parse(database.gate.failure().retryAt())).isEqualTo(world.now.plusSeconds(60));
    }

    private void requestFinalBackup() {
        world.untilAction(Action.ShutOut.class);
        world.untilAction(Action.TakeBackup.class);
        world.step();
    }

    static Stream<Arguments> accidents() {
        return Stream.of(
                flaw("let clients back in", each -> each.rejects = false),
                flaw("let clients back in", each -> each.token = "other"),
                flaw("edited it while", each -> each.generation += 2),
                flaw("is not valid", each -> each.newest().phase = "failed"),
                flaw("primary changed", each -> each.newest().pod = "db-2"),
                flaw("primary changed", each -> each.timeline++),
                flaw("primary changed", each -> each.newest().timeline = null),
                flaw("unfamiliar", each -> each.phase = ClusterPhase.UNFAMILIAR),
                flaw("archiving failed during", each -> {
                    each.newest().phase = "started";
                    each.archiving = false;
                }),
                flaw("hung", each -> {
                    each.newest().phase = "started";
                    each.world.pass(World.TIMEOUTS.restart().plusSeconds(1));
                }),
                flaw("did not restart", each -> {
                    each.settled = false;
                    each.world.pass(World.TIMEOUTS.restart().plusSeconds(1));
                }));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("accidents")
    void aShutOutThatLeadsNowhereIsLiftedAndItsBackupIsNotFinal(String words, Consumer<SimulatedDatabase> spoil) {
        requestFinalBackup();
        Taken voided = database.complete(database.newest());
        spoil.accept(database);

        assertThat(world.step().blocks().get(0).message()).contains(words);
        assertThat(database.gate.shutOut()).isNull();

        database.phase = ClusterPhase.HEALTHY;
        database.archiving = true;
        database.settled = true;
        world.pass(Duration.ofMinutes(1));
        assertThat(world.untilAction(Action.TakeBackup.class).step()).isEqualTo("taking a backup");
        world.finish();
        assertThat(database.archive.getSpec().seal().backupName()).isNotEqualTo(voided.ref.name());
    }

    @Test
    void aPrimaryThatAClearedColdSnapshotLeftStoppedIsStartedAgain() {
        database.fenced = true;
        assertThat(world.decide().actions()).as("someone else's fence").noneMatch(Action.Unfence.class::isInstance);
        use(BackupConfig.Method.VOLUME_SNAPSHOT, null);
        requestFinalBackup();
        database.newest().phase = "started";
        database.fenced = true;
        assertThat(world.decide().actions()).isEmpty();

        world.pass(World.TIMEOUTS.restart().plusSeconds(1));
        Stream.of(Action.LetClientsIn.class, Action.DeleteUnfinishedBackup.class, Action.Unfence.class)
                .forEach(next ->
                        assertThat(world.step().actions()).singleElement().isInstanceOf(next));
    }

    @Test
    void writesThatKeepBeingRefusedDoNotKeepClientsOut() {
        Block quota = Block.ofFailedStep(new Problem(Reason.REQUEST_FAILED, "exceeded quota"));
        assertThat(world.gate.letClientsInAfterFault(world.removal(), world.evidence(), quota, world.now))
                .isEmpty();
        world.untilAction(Action.Commit.class);
        world.gate
                .letClientsInAfterFault(world.removal(), world.evidence(), quota, world.now)
                .forEach(world::apply);
        assertThat(database.archive.getSpec().seal()).isNull();
        assertThat(database.gate.shutOut()).isNull();
        assertBlocked(world.decide(), Reason.QUOTA_EXCEEDED, "exceeded quota");
    }

    @Test
    void olderSnapshotsStayForTheRewindThatNeedsThem() {
        use(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        database.hasSuccessor = true;
        Taken older = database.goodBackup();
        older.snapshotOwners = List.of(database.uid);
        world.finish();
        assertThat(older.snapshotOwners).isEmpty();
    }

    @Test
    void clientsDoNotStayOutForSomeoneElsesBackup() {
        world.untilAction(Action.ShutOut.class);
        world.step();
        database.runCnpg();
        Taken scheduled = database.request(null);
        assertThat(world.decide().actions()).containsExactly(new Action.DeleteUnfinishedBackup(scheduled.ref));
    }

    @Test
    void switchingToRecentLetsClientsBackInFirst() {
        requestFinalBackup();
        world.mode = DeletionSpec.Mode.RECENT;
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.LetClientsIn.class);
    }

    @Test
    void whatWouldTakeTheBackupAlongIsTakenOffFirst() {
        use(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        world.mode = DeletionSpec.Mode.RECENT;
        Taken backup = database.goodBackup();
        backup.ref = World.changed(
                backup.ref, null, List.of(database.databaseObjects.get(0).uid()));
        backup.snapshotOwners = List.of(backup.ref.uid());
        world.untilAction(Action.RetainContent.class);

        assertThat(world.step().actions())
                .hasExactlyElementsOfTypes(
                        Action.RetainContent.class,
                        Action.RetainVolume.class,
                        Action.RemoveOwnerReferences.class,
                        Action.RemoveOwnerReferences.class);
        world.step();
        assertThat(database.archive.getSpec().seal().snapshots())
                .extracting(Seal.Snapshot::handle)
                .containsExactly("handle-" + backup.ref.name());
    }

    @ParameterizedTest
    @CsvSource({"PASSED, same, true", "FAILED, same, false", "PASSED, other, false"})
    void verifiedNeedsADrillOfThatVeryBackup(RestoreDrill.Phase result, String backup, boolean passes) {
        world.mode = DeletionSpec.Mode.VERIFIED;
        world.untilAction(Action.Drill.class);
        world.step();
        assertThat(world.decide().step())
                .contains(world.drills.get(0).getMetadata().getName());
        world.endDrill(world.drills.get(0), RestoreDrill.Phase.CHECKING);
        assertThat(world.decide().actions()).isEmpty();

        world.drills
                .get(0)
                .setStatus(new RestoreDrill.Outcome(
                        result,
                        "because",
                        null,
                        backup.equals("same") ? "id-" + database.newest().ref.name() : backup,
                        null,
                        null,
                        null,
                        null));
        Decision decision = world.step();

        assertThat(Optional.ofNullable(database.archive.getSpec().seal()).map(Seal::basis))
                .isEqualTo(passes ? Optional.of(Seal.Basis.VERIFIED) : Optional.empty());
        assertThat(decision.blocks())
                .extracting(Block::reason)
                .isEqualTo(passes ? List.of() : List.of(Reason.VERIFICATION_FAILED));
    }

    @ParameterizedTest
    @CsvSource({"ShutOutFailed, ShutOutFailed", "FromANewerRelease, BackupFailed"})
    void aStoredFailureKeepsItsReasonAndAnUnknownOneStillBlocks(String stored, String reason) {
        var own = new World();
        own.add().gate = new GateState(
                new GateState.Failure(
                        1, own.now.toString(), own.now.plusSeconds(9).toString(), stored, "cause"),
                null,
                false);

        assertThat(own.decide().blocks())
                .singleElement()
                .matches(block -> block.reason().word().equals(reason));
    }
}
