package com.example.tenant.operation;

import static com.example.tenant.operation.OperationAction.ANALYZE;
import static com.example.tenant.operation.OperationAction.ATTACH_NEW_VOLUMES;
import static com.example.tenant.operation.OperationAction.ATTACH_OLD_VOLUMES;
import static com.example.tenant.operation.OperationAction.CATCH_UP;
import static com.example.tenant.operation.OperationAction.DELETE_NEW_CLAIMS;
import static com.example.tenant.operation.OperationAction.DELETE_OLD_CLAIMS;
import static com.example.tenant.operation.OperationAction.DELETE_PODS;
import static com.example.tenant.operation.OperationAction.DELETE_SCRATCH;
import static com.example.tenant.operation.OperationAction.HAND_BACK_OLD_VOLUMES;
import static com.example.tenant.operation.OperationAction.HAND_OVER_NEW_VOLUMES;
import static com.example.tenant.operation.OperationAction.LET_CLIENTS_IN;
import static com.example.tenant.operation.OperationAction.OPEN_NEW_ARCHIVE;
import static com.example.tenant.operation.OperationAction.PAUSE_CNPG;
import static com.example.tenant.operation.OperationAction.PAUSE_POOLER;
import static com.example.tenant.operation.OperationAction.READ_END;
import static com.example.tenant.operation.OperationAction.READ_RETAINED_END;
import static com.example.tenant.operation.OperationAction.REAPPLY_CHILDREN;
import static com.example.tenant.operation.OperationAction.RECORD_NEW_VOLUMES;
import static com.example.tenant.operation.OperationAction.RECORD_OLD_VOLUMES;
import static com.example.tenant.operation.OperationAction.REPAIR;
import static com.example.tenant.operation.OperationAction.RESET_DATA_VERSION;
import static com.example.tenant.operation.OperationAction.RESUME_CNPG;
import static com.example.tenant.operation.OperationAction.RESUME_POOLER;
import static com.example.tenant.operation.OperationAction.RETAIN_NEW_VOLUMES;
import static com.example.tenant.operation.OperationAction.RETAIN_OLD_VOLUMES;
import static com.example.tenant.operation.OperationAction.REVERT_CLUSTER;
import static com.example.tenant.operation.OperationAction.SEAL;
import static com.example.tenant.operation.OperationAction.SEAL_IF_ARCHIVED;
import static com.example.tenant.operation.OperationAction.SEAL_UNUSED;
import static com.example.tenant.operation.OperationAction.STOP_COPY;
import static com.example.tenant.operation.OperationAction.SWITCH_CLUSTER;
import static com.example.tenant.operation.OperationAction.TAKE_BACKUP;
import static com.example.tenant.operation.OperationAction.UNSEAL;
import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperation.Phase;
import com.example.tenant.database.CatchUp;
import com.example.tenant.operation.OperationFacts.BackupState;
import com.example.tenant.operation.OperationFacts.Database;
import com.example.tenant.operation.OperationFacts.Pooler;
import com.example.tenant.operation.OperationFacts.Volume;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides an operation's next step from its arguments alone. The facts are read again before every step, so an operation resumes after a crash.
 * No claim is deleted before its volume is recorded in an archive and retained.
 *
 * @param timeout how long a phase may take
 * @param watchedSince when the operator started. Time in which nobody watched does not count, since the database may have served then
 */
record OperationGate(
        DatabaseOperation.Spec spec,
        DatabaseOperation.State state,
        OperationFacts facts,
        Duration timeout,
        Instant watchedSince,
        Instant now) {
    /** For CloudNativePG to end a reconcile that had begun, and for the instances to see their new shutdown timeout. */
    static final Duration SETTLE = Duration.ofSeconds(1);

    /** For the Service to reach the new primary. If PgBouncer cannot connect, it fails the clients that wait. */
    static final Duration ROUTING = Duration.ofMillis(1500);

    private static final Duration CRASH_LOOP = Duration.ofMinutes(1);

    /** Either an action, or the state to record, or neither: then the operation waits. */
    record Decision(String text, @Nullable OperationAction action, DatabaseOperation.@Nullable State next) {}

    Decision decide() {
        Database database = facts.database();
        if (state.phase() == Phase.FINISHING) {
            return finishing(database);
        }
        if (state.phase() == Phase.ROLLING_BACK) {
            return Optional.ofNullable(database).flatMap(this::restoreDatabase).orElseGet(this::cleanUp);
        }
        if (database == null) {
            return fail("the Cluster has gone");
        }
        if (facts.leaving() && (state.phase() == Phase.PREPARING || state.phase() == Phase.STOPPING)) {
            return enter(Phase.ROLLING_BACK, "is called off, since the database is being removed");
        }
        return switch (state.phase()) {
            case STOPPING -> stopping(database);
            case SWITCHING -> switching(database);
            case STARTING -> spec.type().switchesVolumes() ? starting(database) : startingUpgraded(database);
            default -> await("is being prepared");
        };
    }

    private Decision stopping(Database database) {
        if (isOverdue(timeout)) {
            return timedOut();
        }
        if (state.end() != null && !database.isStopped()) {
            return fail("someone else started the database again");
        }
        if (facts.copyRuns() && !spec.standby()) {
            return act(STOP_COPY);
        }
        if (spec.type().switchesVolumes() && facts.newVolumes().isEmpty()) {
            return fail("the prepared volumes have gone");
        }
        if (database.failingOver()) {
            return database.paused() ? fail("a failover began") : await("waits for a failover to end");
        }
        return stop(database)
                .or(this::secureLastCommits)
                .orElseGet(() -> record(state.enter(Phase.SWITCHING, now).withSwitchedAt(now.toString()), "switches"));
    }

    /** Empty once the database is still. Hibernation would not do: CloudNativePG begins it only for a healthy Cluster. */
    private Optional<Decision> stop(Database database) {
        Instant pausedAt = database.pausedAt();
        if (pausedAt == null) {
            return Optional.of(act(PAUSE_CNPG));
        }
        if (database.pooler() == Pooler.RUNNING) {
            return Optional.of(act(PAUSE_POOLER));
        }
        if (now.isBefore(pausedAt.plus(SETTLE))) {
            return Optional.of(await(DELETE_PODS.text()));
        }
        return when(database.hasPods(), DELETE_PODS);
    }

    /** An operation that keeps every commit goes on only once its standby, or the store, is known to have them. */
    private Optional<Decision> secureLastCommits() {
        if (spec.type().switchesVolumes() && !spec.standby()) {
            return Optional.empty();
        }
        DatabaseOperation.End end = state.end();
        if (end == null) {
            return Optional.of(act(READ_END));
        }
        if (end.position() == null) {
            return Optional.of(fail(
                    end.problem() == null
                            ? "it did not stop cleanly, so its last WAL was not archived"
                            : "its end could not be read from its volume: " + end.problem()));
        }
        if (spec.type() == DatabaseOperation.Type.STORAGE && end.unloggedTables()) {
            return Optional.of(fail(CatchUp.UNLOGGED));
        }
        return spec.standby()
                ? when(!state.caughtUp(), CATCH_UP).or(() -> when(facts.copyRuns(), STOP_COPY))
                : when(!facts.oldArchiveSealed(), SEAL_IF_ARCHIVED);
    }

    private Decision switching(Database database) {
        if (database.switched() && !database.paused()) {
            return spec.type().switchesVolumes() || !database.otherDataVersion()
                    ? enter(Phase.STARTING, "starts the database")
                    : upgrading(database);
        }
        if (!database.isStopped()) {
            return fail("someone else started the database again");
        }
        if (isOverdue(timeout)) {
            return timedOut();
        }
        if (database.switched()) {
            return act(spec.type().switchesVolumes() && database.otherDataVersion() ? RESET_DATA_VERSION : RESUME_CNPG);
        }
        return spec.type().switchesVolumes() ? switchVolumes() : act(SWITCH_CLUSTER);
    }

    private Decision switchVolumes() {
        List<Volume> old = facts.oldVolumes();
        List<Volume> prepared = facts.newVolumes();
        if (old.isEmpty() || prepared.isEmpty()) {
            return fail(
                    old.isEmpty() ? "the primary's claim is not bound to a volume" : "the prepared volumes have gone");
        }
        return when(!facts.oldArchiveSealed(), SEAL)
                .or(() -> unlessAll(old, Volume::recorded, RECORD_OLD_VOLUMES))
                .or(() -> unlessAll(old, Volume::retained, RETAIN_OLD_VOLUMES))
                .or(() -> unlessAll(prepared, Volume::recorded, RECORD_NEW_VOLUMES))
                .or(() -> unlessAll(prepared, Volume::retained, RETAIN_NEW_VOLUMES))
                .or(() -> when(any(old, Volume::claimed) || facts.strayClaims(), DELETE_OLD_CLAIMS))
                .or(() -> unlessAll(prepared, Volume::bound, ATTACH_NEW_VOLUMES))
                .orElseGet(() -> act(SWITCH_CLUSTER));
    }

    /** pg_upgrade gets as long as it needs. It is rolled back only if it cannot succeed, or the database is given up. */
    private Decision upgrading(Database database) {
        if (database.upgradeFailure() != null) {
            return fail(database.upgradeFailure());
        }
        if (facts.waived()) {
            return fail("the database was given up");
        }
        return !database.upgradeRuns() && isOverdue(timeout)
                ? fail("pg_upgrade did not start")
                : await("runs pg_upgrade");
    }

    private Decision starting(Database database) {
        if (spec.type().restores() && database.appliedChildren()) {
            return act(REAPPLY_CHILDREN);
        }
        if (database.serving() || database.hibernated()) {
            return serving();
        }
        return isOverdue(timeout) || (database.crashing() && isOverdue(CRASH_LOOP))
                ? fail("the database did not start on the new volumes")
                : await("starts the database");
    }

    /** After pg_upgrade only a restore can return to the old version, so this phase never rolls back. */
    private Decision startingUpgraded(Database database) {
        if (!database.rejectsClients()) {
            return serving();
        }
        if (facts.firstBackup() == BackupState.DONE
                || facts.firstBackup() == BackupState.GIVEN_UP
                || facts.waived()
                || (database.serving() && requireNonNull(state.plan()).writesBeforeBackup())) {
            return act(facts.newArchivePending() ? OPEN_NEW_ARCHIVE : LET_CLIENTS_IN);
        }
        return database.serving() && facts.firstBackup() == BackupState.DUE
                ? act(TAKE_BACKUP)
                : await(database.serving() ? TAKE_BACKUP.text() : "starts the new version");
    }

    private Decision serving() {
        return record(state.enter(Phase.FINISHING, now).withServingAt(now.toString()), "lets clients in");
    }

    private Decision finishing(@Nullable Database database) {
        boolean staying = database != null && !database.hibernated() && !facts.leaving();
        return Optional.ofNullable(database)
                .flatMap(this::settleIn)
                .or(() -> when(staying && facts.firstBackup() == BackupState.DUE, TAKE_BACKUP))
                .or(() -> when(spec.type().switchesVolumes() && state.end() == null, READ_RETAINED_END))
                .or(this::deleteScratch)
                .or(() -> when(staying && spec.type() == DatabaseOperation.Type.UPGRADE && !state.analyzed(), ANALYZE))
                .orElseGet(() -> staying && facts.firstBackup() == BackupState.AWAITED
                        ? await(TAKE_BACKUP.text())
                        : enter(Phase.SUCCEEDED, "is done"));
    }

    private Optional<Decision> settleIn(Database database) {
        return when(facts.newArchivePending(), OPEN_NEW_ARCHIVE)
                .or(() -> when(any(facts.newVolumes(), Volume::recorded), HAND_OVER_NEW_VOLUMES))
                .or(() -> when(database.pooler() == Pooler.PAUSED, RESUME_POOLER)
                        .map(resume -> isOverdue(ROUTING) ? resume : await(resume.text())));
    }

    /** Empty once the database is as it was. A waiver ends a rollback that cannot succeed, so that the removal can begin. */
    private Optional<Decision> restoreDatabase(Database database) {
        if (state.stoppedAt() == null || (facts.waived() && isOverdue(timeout))) {
            return Optional.empty();
        }
        if (database.switched()
                || any(facts.newVolumes(), Volume::claimed)
                || any(facts.oldVolumes(), volume -> !volume.bound())) {
            return stop(database).or(this::putOldDataBack).or(() -> Optional.of(act(REVERT_CLUSTER)));
        }
        // The seal does not cover later commits, so it goes before clients can write again.
        return when(facts.oldArchiveSealed(), UNSEAL)
                .or(() -> when(database.paused(), database.otherDataVersion() ? RESET_DATA_VERSION : RESUME_CNPG))
                .or(() -> Optional.of(await("starts the database again"))
                        .filter(any -> !database.serving()
                                && !database.hibernated()
                                && !facts.waived()
                                && !isOverdue(timeout)))
                .or(() -> when(database.pooler() == Pooler.PAUSED, RESUME_POOLER))
                .or(() -> when(any(facts.oldVolumes(), Volume::recorded), HAND_BACK_OLD_VOLUMES));
    }

    /** The new volumes are retained too, since a client may have committed to them in a moment that nobody saw. */
    private Optional<Decision> putOldDataBack() {
        if (!spec.type().switchesVolumes()) {
            return when(!state.repaired(), REPAIR);
        }
        List<Volume> claimed =
                facts.newVolumes().stream().filter(Volume::claimed).toList();
        return unlessAll(claimed, Volume::recorded, RECORD_NEW_VOLUMES)
                .or(() -> unlessAll(claimed, Volume::retained, RETAIN_NEW_VOLUMES))
                .or(() -> when(!claimed.isEmpty() || facts.strayClaims(), DELETE_NEW_CLAIMS))
                .or(() -> unlessAll(facts.oldVolumes(), Volume::bound, ATTACH_OLD_VOLUMES));
    }

    private Decision cleanUp() {
        return deleteScratch()
                .or(() -> when(facts.newArchivePending(), SEAL_UNUSED))
                .orElseGet(() -> state.failure() == null
                        ? enter(Phase.CANCELLED, "was called off")
                        : enter(Phase.FAILED, "failed: " + state.failure()));
    }

    /** Until it has gone, its claims hold retained volumes, and its copy can write to the next archive. */
    private Optional<Decision> deleteScratch() {
        return when(
                facts.scratch() == OperationFacts.ScratchState.PRESENT
                        || (facts.scratch() == OperationFacts.ScratchState.TERMINATING && !isOverdue(timeout)),
                DELETE_SCRATCH);
    }

    /** Whether an action that cannot succeed ends the operation. In a later phase it is tried again. */
    boolean mayRollBack() {
        return state.phase() == Phase.STOPPING || state.phase() == Phase.SWITCHING;
    }

    Decision fail(String cause) {
        return record(
                state.enter(Phase.ROLLING_BACK, now).withFailure(Messages.message(cause)), "is being rolled back");
    }

    private Decision timedOut() {
        return fail("it timed out after " + Times.text(timeout)
                + (state.message() == null ? "" : ", while it " + state.message()));
    }

    private boolean isOverdue(Duration limit) {
        return now.isAfter(Collections.max(List.of(state.began(), watchedSince)).plus(limit));
    }

    private Decision enter(Phase phase, String text) {
        return record(state.enter(phase, now), text);
    }

    private static Decision record(DatabaseOperation.State next, String text) {
        return new Decision(text, null, next.withMessage(Messages.message(text)));
    }

    private static Decision act(OperationAction action) {
        return new Decision(action.text(), action, null);
    }

    private static Decision await(String text) {
        return new Decision(text, null, null);
    }

    private static Optional<Decision> when(boolean needed, OperationAction action) {
        return needed ? Optional.of(act(action)) : Optional.empty();
    }

    private static Optional<Decision> unlessAll(List<Volume> volumes, Predicate<Volume> done, OperationAction action) {
        return when(!volumes.stream().allMatch(done), action);
    }

    private static boolean any(List<Volume> volumes, Predicate<Volume> test) {
        return volumes.stream().anyMatch(test);
    }
}
