package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.Seal;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.util.Reason;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreCheckTest {
    private final World world = new World();
    private final SimulatedDatabase database = world.add().inspecting(InspectionMode.AUTO);

    /** One from before the removal was asked for. */
    private Taken earlierBackup() {
        Taken backup = database.goodBackup();
        world.pass(Duration.ofHours(1));
        world.requestedAt = world.now;
        return backup;
    }

    private Seal seal() {
        return database.archive.getSpec().seal();
    }

    private Decision untilBlocked() {
        return world.until(
                decision -> decision.blocks().stream().anyMatch(block -> block.reason() == Reason.STORE_UNREADABLE));
    }

    @Test
    void anIntactArchiveSparesTheFirstOfTwoBackups() {
        earlierBackup();
        world.finish();
        assertThat(database.backups).hasSize(2);
        assertThat(seal().storeInspected()).isTrue();
        assertThat(database.looks)
                .as("before the shut-out, the seal and the deletion")
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"damaged", "snapshots", "failed before"})
    void nothingElseDoes(String what) {
        world.databases.clear();
        SimulatedDatabase other = world.add(
                        what.equals("snapshots") ? BackupConfig.Method.VOLUME_SNAPSHOT : BackupConfig.Method.PLUGIN,
                        World.OUTSIDE)
                .inspecting(InspectionMode.AUTO);
        other.goodBackup().damaged = what.equals("damaged");
        other.goodBackup();
        world.pass(Duration.ofHours(1));
        world.requestedAt = world.now;
        if (what.equals("failed before")) {
            other.gate = new GateState(
                    new GateState.Failure(
                            1, world.now.toString(), world.now.toString(), "BackupFailed", "exit status 4"),
                    null,
                    false);
        }
        world.finish();
        assertThat(other.backups).hasSize(4);
    }

    @Test
    void anInspectionFromBeforeTheRemovalClearsNothing() {
        world.mode = DeletionSpec.Mode.RECENT;
        Taken earlier = earlierBackup();
        database.inspect(null);
        earlier.damaged = true;
        world.finish();
        assertThat(seal().backupName()).isEqualTo(database.newest().ref.name()).isNotEqualTo(earlier.ref.name());
    }

    @ParameterizedTest
    @EnumSource(
            value = DeletionSpec.Mode.class,
            names = {"FINAL", "RECENT"})
    void damageAfterTheSealStopsTheDeletion(DeletionSpec.Mode mode) {
        world.mode = mode;
        earlierBackup();
        world.untilAction(Action.Commit.class);
        String sealed = seal().backupID();
        database.backups.forEach(backup -> backup.damaged = true);
        world.untilAction(Action.LetClientsIn.class);
        world.step();
        assertThat(database.cluster).isNotNull();
        assertThat(seal()).isNull();
        world.pass(Duration.ofHours(1));
        world.finish();
        assertThat(seal().backupID()).isNotEqualTo(sealed);
    }

    @Test
    void aLookThatHasGrownOldIsTakenAgain() {
        earlierBackup();
        world.untilAction(Action.Delete.class);
        world.pass(World.TIMEOUTS.restart());
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.Inspect.class);
    }

    @Test
    void aStoreThatWasNeverReadIsNotWaitedForWhileClientsAreOut() {
        database.storeHidden = true;
        earlierBackup();
        world.untilAction(Action.ShutOut.class);
        int before = database.looks;
        world.finish();
        assertThat(database.looks).isEqualTo(before).isPositive();
        assertThat(database.backups).hasSize(3);
        assertThat(seal().storeInspected()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRemovalTriesSuchAStoreOnceAndReliesOnItIfItAnswers(boolean answers) {
        database.storeHidden = true;
        earlierBackup();
        database.inspect(null);
        int before = database.looks;
        database.storeHidden = !answers;

        world.finish();

        assertThat(seal().storeInspected()).isEqualTo(answers);
        assertThat(database.looks - before).isEqualTo(answers ? 4 : 1);
    }

    @ParameterizedTest
    @EnumSource(
            value = InspectionMode.class,
            names = {"AUTO", "REQUIRED"})
    void oneThatBindsBlocksUntilItCanBeRead(InspectionMode mode) {
        database.inspecting(mode);
        if (mode == InspectionMode.AUTO) {
            database.inspect(null);
        }
        database.storeHidden = true;
        untilBlocked();
        world.step();
        assertThat(world.decide().actions()).as("no new look at once").isEmpty();
        assertThat(world.decide().blocks().get(0).message()).contains("cannot connect", "Off");
        database.storeHidden = false;
        world.pass(World.TIMEOUTS.storeRetry());
        world.finish();
        assertThat(seal().storeInspected()).isTrue();
    }

    @Test
    void aPassingFaultKeepsClientsOutAndALastingOneLetsThemIn() {
        earlierBackup();
        world.untilAction(Action.TakeBackup.class);
        database.storeHidden = true;
        assertThat(untilBlocked().actions()).isEmpty();
        assertThat(database.rejects).isTrue();
        world.pass(World.TIMEOUTS.queue().plusSeconds(1));
        world.step();
        assertThat(database.rejects).isFalse();
        assertThat(database.gate.failure().reason()).isEqualTo("StoreUnreadable");
    }

    @Test
    void aFaultLongAfterTheFinalBackupIsStillAPassingOne() {
        earlierBackup();
        world.untilAction(Action.Commit.class);
        world.pass(World.TIMEOUTS.queue().multipliedBy(2));
        database.storeHidden = true;
        assertThat(untilBlocked().actions()).isEmpty();
    }

    @Test
    void clientsDoNotStayOutForAnInspectionThatNeverComes() {
        earlierBackup();
        world.untilAction(Action.TakeBackup.class);
        world.untilAction(Action.Inspect.class);
        world.pass(World.TIMEOUTS.restart().multipliedBy(2));
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.Inspect.class);
        world.pass(Duration.ofSeconds(1));
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.LetClientsIn.class);
    }

    @Test
    void aBlockStaysInViewWhileTheStoreIsInspected() {
        database.archiving = false;
        Decision decision = world.decide();
        assertThat(decision.actions()).singleElement().isInstanceOf(Action.Inspect.class);
        assertThat(decision.blocks()).extracting(Block::reason).containsExactly(Reason.ARCHIVING_FAILING);
    }

    @Test
    void aWaiverNeedsNoLookAndClaimsNone() {
        database.inspect(null);
        world.waived.add(database.uid);
        world.finish();
        assertThat(database.looks).isOne();
        assertThat(seal().storeInspected()).isFalse();
    }

    @Test
    void aPreviewGoesByTheLastLook() {
        earlierBackup();
        database.inspect(null);
        world.gate = Gate.forPreview(World.TIMEOUTS);
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.ShutOut.class);
    }
}
