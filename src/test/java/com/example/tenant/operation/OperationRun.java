package com.example.tenant.operation;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperation.Phase;
import com.example.tenant.api.DatabaseOperationPlanBuilder;
import com.example.tenant.api.DatabaseOperationSpecBuilder;
import com.example.tenant.api.WalPosition;
import com.example.tenant.operation.OperationWorld.Disk;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Runs one operation through the gate. Each action is split into the writes that the operator makes for it. */
final class OperationRun {
    static final int NEVER = -1;
    private static final Duration TIMEOUT = Duration.ofMinutes(10);
    private static final int MAX_ROUNDS = 400;

    final OperationWorld world;
    final DatabaseOperation.Spec spec;
    final Set<Phase> phases = EnumSet.noneOf(Phase.class);
    DatabaseOperation.State state;
    int writes;

    /** The operator crashes after this write, and is away for {@link #downtime}. */
    int crashAfter = NEVER;

    Duration downtime = Duration.ZERO;
    OperationAction crashedIn;

    /** The database's deletion is asked for before this write. */
    int deletionBefore = NEVER;

    boolean waived;
    Phase deletedIn;

    /** Lets a test take a safeguard away from the gate. */
    UnaryOperator<OperationFacts> distortion = UnaryOperator.identity();

    private Instant watchedSince;

    OperationRun(OperationWorld.Kind kind, OperationWorld.Fault fault) {
        world = new OperationWorld(kind, fault);
        spec = DatabaseOperationSpecBuilder.builder()
                .type(kind.type)
                .standby(kind.standby)
                .build();
        state = DatabaseOperation.State.first(Phase.PREPARING, world.now);
        watchedSince = world.now;
    }

    OperationRun run() {
        for (int round = 0; round < MAX_ROUNDS && !state.phase().ended(); round++) {
            phases.add(state.phase());
            if (deletedIn == null && deletionBefore != NEVER && writes >= deletionBefore) {
                deletedIn = state.phase();
            }
            boolean leaving = deletedIn != null;
            OperationFacts facts = distortion.apply(world.facts(state.phase(), leaving, leaving && waived));
            var gate = new OperationGate(spec, state, facts, TIMEOUT, watchedSince, world.now);
            OperationGate.Decision decision = gate.decide();
            if (decision.action() != null) {
                write(decision.action(), writesOf(decision.action(), gate));
            } else if (decision.next() != null) {
                write(null, List.of(() -> state = decision.next()));
            } else if (state.phase() == Phase.PREPARING) {
                write(null, List.of(this::endPreparation));
            } else {
                pass(Duration.ofSeconds(10));
            }
        }
        return this;
    }

    private void endPreparation() {
        state = state.enter(Phase.STOPPING, world.now)
                .withStoppedAt(world.now.toString())
                .withPlan(DatabaseOperationPlanBuilder.builder()
                        .writesBeforeBackup(world.kind == OperationWorld.Kind.UPGRADE_WITH_EARLY_WRITES)
                        .build());
    }

    /** The world moves on between any two writes. */
    private void write(OperationAction action, List<Runnable> parts) {
        for (Runnable part : parts) {
            part.run();
            check();
            pass(Duration.ofMillis(100));
            if (writes++ == crashAfter) {
                crashedIn = action;
                IntStream.range(0, 5).forEach(step -> pass(downtime.dividedBy(5)));
                watchedSince = world.now;
                return;
            }
        }
    }

    private void pass(Duration time) {
        world.pass(time);
        check();
    }

    private void check() {
        if (!world.atRisk().isEmpty()) {
            world.violations.add("the only copy of a commit may be destroyed while " + state.phase());
        }
    }

    private List<Runnable> writesOf(OperationAction action, OperationGate gate) {
        return switch (action) {
            case STOP_COPY -> List.of(() -> world.copyStopping = true);
            case PAUSE_CNPG -> List.of(() -> world.pausedAt = world.now);
            case RESUME_CNPG -> List.of(() -> world.pausedAt = null);
            case PAUSE_POOLER -> List.of(() -> world.poolerPaused = true);
            case RESUME_POOLER -> List.of(() -> world.poolerPaused = false);
            case DELETE_PODS -> List.of(() -> world.podsStopping = true);
            case READ_END, READ_RETAINED_END -> List.of(() -> state = state.withEnd(end()));
            case CATCH_UP -> ifArchived(gate, () -> state = state.withCaughtUp(true));
            case SEAL_IF_ARCHIVED -> ifArchived(gate, () -> world.oldSealed = true);
            case SEAL -> List.of(() -> world.oldSealed = true);
            case UNSEAL -> List.of(() -> world.oldSealed = false);
            case RECORD_OLD_VOLUMES -> List.of(() -> world.old.forEach(disk -> disk.recorded = true));
            case RECORD_NEW_VOLUMES -> List.of(() -> world.prepared.forEach(disk -> disk.recorded = true));
            case RETAIN_OLD_VOLUMES -> each(world.old, disk -> List.of(() -> disk.retained = true));
            case RETAIN_NEW_VOLUMES -> each(world.prepared, disk -> List.of(() -> disk.retained = true));
            case DELETE_OLD_CLAIMS -> each(world.old, OperationRun::deleteClaim);
            case DELETE_NEW_CLAIMS -> each(world.prepared, OperationRun::deleteClaim);
            case ATTACH_OLD_VOLUMES -> each(world.old, this::attach);
            case ATTACH_NEW_VOLUMES -> each(world.prepared, this::attach);
            case SWITCH_CLUSTER -> List.of(() -> setSwitched(true));
            case REVERT_CLUSTER -> List.of(() -> setSwitched(false));
            case RESET_DATA_VERSION -> List.of(() -> world.recordedVersionIsOld = !world.switched);
            case REAPPLY_CHILDREN -> List.of(() -> world.childrenApplied = false);
            case TAKE_BACKUP -> List.of(() -> world.backupAsked = true);
            case OPEN_NEW_ARCHIVE, SEAL_UNUSED -> List.of(() -> world.nextPending = false);
            case LET_CLIENTS_IN -> List.of(() -> world.rejectsClients = false);
            case HAND_OVER_NEW_VOLUMES -> handOver(world.prepared);
            case HAND_BACK_OLD_VOLUMES -> handOver(world.old);
            case ANALYZE -> List.of(() -> state = state.withAnalyzed(true));
            case REPAIR ->
                List.of(
                        () -> world.old.forEach(disk -> disk.beingUpgraded = false),
                        () -> state = state.withRepaired(true));
            case DELETE_SCRATCH -> List.of(() -> world.scratch = OperationFacts.ScratchState.TERMINATING);
        };
    }

    private DatabaseOperation.End end() {
        boolean clean = world.fault != OperationWorld.Fault.UNCLEAN_STOP;
        return new DatabaseOperation.End(
                clean ? new WalPosition("000000010000000000000005", "0/5000028") : null, null, false, null);
    }

    /** The store is asked for the end that was read. If the stop was not clean, that end would prove nothing. */
    private List<Runnable> ifArchived(OperationGate gate, Runnable then) {
        boolean lacking = world.fault == OperationWorld.Fault.ARCHIVING_FAILS;
        return List.of(lacking ? () -> state = gate.fail("the store lacks WAL").next() : then);
    }

    private void setSwitched(boolean switched) {
        world.switched = switched;
        world.rejectsClients = switched && !spec.type().switchesVolumes();
    }

    private static List<Runnable> deleteClaim(Disk disk) {
        return List.of(() -> {
            disk.claimTerminating = disk.claimed;
            disk.claimed = disk.bound = false;
        });
    }

    private List<Runnable> attach(Disk disk) {
        return List.of(() -> disk.claimed = true, () -> {
            if (world.hasPods || (disk.inScratch && world.copyRuns)) {
                world.violations.add("a volume was attached while a server ran");
            }
            disk.bound = true;
        });
    }

    private static List<Runnable> handOver(List<Disk> disks) {
        List<Runnable> parts = new ArrayList<>(each(disks, disk -> List.of(() -> disk.retained = false)));
        parts.add(() -> disks.forEach(disk -> disk.recorded = false));
        return parts;
    }

    private static List<Runnable> each(List<Disk> disks, Function<Disk, List<Runnable>> writes) {
        return disks.stream().flatMap(disk -> writes.apply(disk).stream()).toList();
    }
}
