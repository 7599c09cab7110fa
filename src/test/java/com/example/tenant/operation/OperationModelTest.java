package com.example.tenant.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseOperation.Phase;
import com.example.tenant.operation.OperationWorld.Fault;
import com.example.tenant.operation.OperationWorld.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of operation under every fault, with a crash after each write and a deletion asked for before each. */
class OperationModelTest {
    @Test
    void noCommitIsEverAtRiskAndEveryOperationEnds() {
        Set<OperationAction> crashedIn = new HashSet<>();
        for (Kind kind : Kind.values()) {
            for (Fault fault : Fault.values()) {
                OperationRun plain = judged(new OperationRun(kind, fault));
                Set<Phase> deletedIn = new HashSet<>();
                for (int crash = OperationRun.NEVER; crash < plain.writes; crash++) {
                    for (int deletion = OperationRun.NEVER; deletion < plain.writes; deletion++) {
                        var run = new OperationRun(kind, fault);
                        run.crashAfter = crash;
                        run.deletionBefore = deletion;
                        run.downtime = (crash + deletion) % 2 == 0 ? Duration.ofSeconds(5) : Duration.ofDays(1);
                        crashedIn.add(judged(run).crashedIn);
                        deletedIn.add(run.deletedIn);
                        if (deletion == OperationRun.NEVER) {
                            assertThat(run.state.phase()).as(describe(run)).isEqualTo(plain.state.phase());
                        }
                    }
                }
                assertThat(deletedIn).as("%s, %s", kind, fault).containsAll(plain.phases);
            }
        }
        assertThat(crashedIn).contains(OperationAction.values());
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void itSucceedsUnlessTheNewDataFailsOrACommitThatItMustKeepIsMissing(Kind kind) {
        for (Fault fault : Fault.values()) {
            boolean succeeds = switch (fault) {
                case NONE -> true;
                case ARCHIVING_FAILS, UNCLEAN_STOP -> !kind.keepsEveryCommit();
                case NEW_DATA_FAILS -> false;
                case SERVES_UNSEEN -> !kind.type.switchesVolumes();
            };
            assertThat(new OperationRun(kind, fault).run().state.phase())
                    .as(fault.name())
                    .isEqualTo(succeeds ? Phase.SUCCEEDED : Phase.FAILED);
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aWaiverEndsItInEachPhaseWithoutRiskingACommit(Kind kind) {
        for (int write = new OperationRun(kind, Fault.NONE).run().writes; write >= 0; write--) {
            var run = new OperationRun(kind, Fault.NONE);
            run.deletionBefore = write;
            run.waived = true;
            assertThat(run.run().state.phase().ended()).as(describe(run)).isTrue();
            assertThat(run.world.violations).as(describe(run)).noneMatch(text -> text.startsWith("the only copy"));
        }
    }

    @Test
    void theModelNoticesEachMissingSafeguard() {
        assertThat(without(
                        Kind.REWIND,
                        Fault.ARCHIVING_FAILS,
                        facts -> facts.withOldVolumes(asRetained(facts.oldVolumes()))))
                .contains("the only copy of a commit may be destroyed while SWITCHING");
        assertThat(without(
                        Kind.REWIND,
                        Fault.SERVES_UNSEEN,
                        facts -> facts.withNewVolumes(asRetained(facts.newVolumes()))))
                .contains("the only copy of a commit may be destroyed while ROLLING_BACK");
        assertThat(without(Kind.UPGRADE, Fault.ARCHIVING_FAILS, facts -> facts.withOldArchiveSealed(true)))
                .contains("the only copy of a commit may be destroyed while SWITCHING");
        assertThat(without(Kind.UPGRADE, Fault.NONE, facts -> facts.withFirstBackup(OperationFacts.BackupState.DONE)))
                .contains("a commit came before the upgraded database had a backup");
        assertThat(without(Kind.STORAGE, Fault.NONE, facts -> facts.withCopyRuns(false)))
                .contains("a volume was attached while a server ran");
    }

    private static List<OperationFacts.Volume> asRetained(List<OperationFacts.Volume> volumes) {
        return volumes.stream()
                .map(volume -> new OperationFacts.Volume(volume.recorded(), true, volume.claimed(), volume.bound()))
                .toList();
    }

    private static List<String> without(Kind kind, Fault fault, UnaryOperator<OperationFacts> distortion) {
        var run = new OperationRun(kind, fault);
        run.distortion = distortion;
        return run.run().world.violations;
    }

    private static OperationRun judged(OperationRun run) {
        OperationWorld world = run.run().world;
        boolean succeeded = run.state.phase() == Phase.SUCCEEDED;
        List<String> wrong = new ArrayList<>(world.violations);
        Map.of(
                        "it ends",
                        run.state.phase().ended(),
                        "clients are let in",
                        world.serving && !world.rejectsClients && !world.poolerPaused,
                        "CloudNativePG is in charge",
                        world.pausedAt == null,
                        "the Cluster is switched only on success",
                        world.switched == succeeded,
                        "the old archive is sealed only on success",
                        world.oldSealed == succeeded,
                        "nothing is left behind",
                        world.scratch == OperationFacts.ScratchState.GONE && !world.nextPending,
                        "the volumes in use are the Cluster's own",
                        world.inUse().stream().noneMatch(disk -> disk.retained || disk.recorded),
                        "the database has every commit that it should",
                        !succeeded
                                || !world.kind.keepsEveryCommit()
                                || OperationWorld.commitsOn(world.inUse()).equals(world.acknowledged),
                        "only a stop touches the database",
                        run.deletedIn != Phase.PREPARING || run.state.stoppedAt() == null)
                .forEach((rule, holds) ->
                        Optional.of("not so: " + rule).filter(any -> !holds).ifPresent(wrong::add));
        assertThat(wrong).as(() -> describe(run)).isEmpty();
        return run;
    }

    private static String describe(OperationRun run) {
        return run.world.kind + ", " + run.world.fault + ", crash after " + run.crashAfter + ", deletion before "
                + run.deletionBefore + ": " + run.state.phase() + " " + run.state.message();
    }
}
