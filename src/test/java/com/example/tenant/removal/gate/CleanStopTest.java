package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.Seal;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The gate under {@code Recent}. */
class CleanStopTest {
    private final World world = new World();
    private final SimulatedDatabase database = world.add();

    @BeforeEach
    void backUp() {
        world.mode = DeletionSpec.Mode.RECENT;
        database.goodBackup();
    }

    @Test
    void itTakesTheNewestBackupThatCountsAndSealsOnlyOnceTheDatabaseHasStopped() {
        world.pass(Duration.ofHours(1));
        String newest = database.goodBackup().ref.name();
        world.pass(Duration.ofHours(24));
        assertThat(world.step().actions()).singleElement().isInstanceOf(Action.Stop.class);
        assertThat(world.decide())
                .isEqualTo(new Decision(Decision.State.BACKING_UP, CleanStop.STOPPING, List.of(), List.of()));
        world.finish();
        assertThat(database.archive.getSpec().seal())
                .extracting(Seal::basis, Seal::backupName)
                .containsExactly(Seal.Basis.RECENT, newest);
        assertThat(database.backups).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource(
            value = InspectionMode.class,
            names = {"AUTO", "OFF"})
    void aStopThatLeftWalUnarchivedIsUndoneAndAFinalBackupFollows(InspectionMode inspection) {
        database.inspecting(inspection);
        database.commits = 7;
        database.archivedCommits = 3;
        database.archiverLags = true;
        Decision refused = world.untilAction(Action.LetClientsIn.class);
        GateTest.assertBlocked(refused, Reason.WAL_NOT_ARCHIVED, "before its WAL was archived");
        assertThat(database.archive.getSpec().seal()).isNull();

        world.step();
        database.archiverLags = false;
        world.pass(Duration.ofMinutes(2));
        world.finish();
        assertThat(database.archive.getSpec().seal())
                .extracting(Seal::basis, seal -> seal.end().lsn())
                .containsExactly(Seal.Basis.FINAL, "0/7");
    }

    @Test
    void anEndThatWasReadBeforeSomeoneWokeTheDatabaseIsReadAgain() {
        world.untilAction(Action.WriteArchive.class);
        database.hibernated = false;
        database.runCnpg();
        database.commits++;
        database.hibernated = true;
        database.runCnpg();
        world.finish();
        assertThat(database.archive.getSpec().seal().end().lsn()).isEqualTo("0/1");
    }

    @Test
    void aBackupFromBeforeAFailoverDoesNotCountWhereTheStoreIsNotInspected() {
        String before = database.newest().ref.name();
        database.timeline++;
        world.finish();
        assertThat(database.archive.getSpec().seal().backupName()).isNotNull().isNotEqualTo(before);
    }

    @Test
    void aBackupFromBeforeATablespaceWasAddedDoesNotCount() {
        String before = database.newest().ref.name();
        world.pass(Duration.ofMinutes(1));
        database.tablespacesSince = world.now;

        world.finish();

        assertThat(database.archive.getSpec().seal().backupName()).isNotNull().isNotEqualTo(before);
    }

    static Stream<Arguments> accidents() {
        return Stream.of(
                accident("last WAL was not archived", each -> {
                    each.storeDown = true;
                    each.runCnpg();
                }),
                accident("woke or edited", each -> each.hibernated = false),
                accident("woke or edited", each -> each.generation++),
                accident("is no longer valid", each -> {
                    each.runCnpg();
                    each.world.step();
                    each.newest().listed = false;
                }),
                accident(
                        "did not stop within 10m",
                        each -> each.world.pass(World.TIMEOUTS.restart().plusSeconds(1))));
    }

    private static Arguments accident(String words, Consumer<SimulatedDatabase> spoil) {
        return Arguments.of(words, spoil);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("accidents")
    void aStopThatLeadsNowhereIsUndoneAndNotTriedAgainAtOnce(String words, Consumer<SimulatedDatabase> spoil) {
        world.step();
        spoil.accept(database);
        assertThat(world.step().blocks().get(0).message()).contains(words);
        assertThat(database.hibernated).isFalse();
        database.storeDown = false;
        database.archiving = true;
        database.runCnpg();
        assertThat(world.decide().actions()).isEmpty();
        world.pass(Duration.ofMinutes(1));
        world.finish();
    }

    @Test
    void aDatabaseWithAnUnreadyInstanceIsNotStopped() {
        database.instances = 2;
        GateTest.assertBlocked(world.decide(), Reason.DATABASE_UNAVAILABLE, "1 of 2");
        assertThat(world.decide().actions()).isEmpty();
    }

    @Test
    void withoutWalThereIsNothingToStopFor() {
        world.databases.clear();
        SimulatedDatabase cold = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, null);
        cold.goodBackup();
        world.finish();
        assertThat(cold.gate).isEqualTo(GateState.UNTOUCHED);
    }
}
