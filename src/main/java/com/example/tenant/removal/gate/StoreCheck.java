package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Inspection;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Makes a database wait until its store has been inspected in the state that the gate is about to act on: before
 * clients are shut out, before the seal, and again before the deletion.
 *
 * @param acceptsAnyInspection true for a preview, which cannot request an inspection
 */
record StoreCheck(
        DatabaseEvidence database,
        Removal removal,
        boolean acceptsAnyInspection,
        Installation.GateTimeouts timeouts,
        Instant now) {
    private static final String INSPECTING = "inspecting the store";

    /** For use while clients have access. {@code next} is the progress according to the last inspection. */
    DatabaseProgress beforeShutOut(DatabaseProgress next) {
        Optional<Block> unreadable = unreadable();
        if (unreadable.isPresent()) {
            return DatabaseProgress.blocked(unreadable.get(), retry());
        }
        if (fresh()) {
            return next;
        }
        // Keep reporting an existing block during the inspection.
        return next.stage() == DatabaseProgress.Stage.BLOCKED && next.actions().isEmpty()
                ? DatabaseProgress.blocked(requireNonNull(next.block()), inspect())
                : new DatabaseProgress(
                        DatabaseProgress.Stage.PROVING,
                        INSPECTING,
                        List.of(inspect()),
                        next.stage() == DatabaseProgress.Stage.PROVING ? next.block() : null,
                        null);
    }

    /** For use while clients are shut out and nothing was written after {@code since}. Empty if the gate may go on. */
    Optional<DatabaseProgress> beforeSeal(BackupAttempts attempts, Instant since) {
        if (inspected().neverReachable()) {
            return Optional.empty();
        }
        if (!fresh()) {
            // One timeout for which the last inspection was valid, and one to wait for the next.
            boolean overdue =
                    now.isAfter(Collections.max(List.of(since, inspected().at()))
                            .plus(timeouts.restart().multipliedBy(2)));
            return Optional.of(
                    overdue
                            ? attempts.fail(Reason.STORE_UNREADABLE, "its store was not inspected in time")
                            : DatabaseProgress.at(DatabaseProgress.Stage.CLOSING, INSPECTING, inspect()));
        }
        // A brief fault must not restart a database, but a lasting one must not keep its clients shut out.
        return unreadable()
                .map(block -> now.isAfter(inspected().unreadableSince().plus(timeouts.queue()))
                        ? attempts.fail(block.reason(), block.cause())
                        : DatabaseProgress.at(DatabaseProgress.Stage.CLOSING, INSPECTING, retry())
                                .with(block));
    }

    /** An intact store proves that backups work as well as a new backup would. It proves nothing about snapshots. */
    boolean showsBackupsWork() {
        return database.archive().getSpec().method() == BackupConfig.Method.PLUGIN
                && inspected()
                        .contents()
                        .filter(found -> found.problems().isEmpty())
                        .isPresent();
    }

    private LastInspection inspected() {
        return LastInspection.of(database.archive());
    }

    private Optional<Block> unreadable() {
        return inspected()
                .fault()
                .filter(cause -> inspected().authoritative())
                .map(cause -> database.block(Reason.STORE_UNREADABLE, cause));
    }

    private boolean fresh() {
        return acceptsAnyInspection || !database.archive().getSpec().inspects() || answeredWithin(timeouts.restart());
    }

    private boolean answeredWithin(Duration age) {
        Inspection last = inspected().last();
        return last != null
                && request().equals(last.request())
                && now.isBefore(inspected().at().plus(age));
    }

    private Action[] retry() {
        return answeredWithin(timeouts.storeRetry()) ? new Action[0] : new Action[] {inspect()};
    }

    private Action inspect() {
        return new Action.Inspect(database.archive(), request());
    }

    /** Changes with whatever could outdate an inspection. Each begins after its request, so no clock is needed. */
    private String request() {
        ClusterFacts cluster = database.cluster();
        GateState.ShutOut shutOut = cluster.gate().shutOut();
        return Hashes.ofJson(
                cluster.uid(),
                removal.startsAt().getEpochSecond(),
                removal.committed(),
                cluster.gate().failures(),
                shutOut == null ? "" : shutOut.token(),
                database.end().map(DatabaseEnd::stop).orElse(""),
                completedBackups());
    }

    /** A new backup is no reason to wait again for a store that has never been read. */
    private List<String> completedBackups() {
        return inspected().neverReachable()
                ? List.of()
                : database.backups().stream()
                        .filter(BackupFacts::completed)
                        .map(backup -> backup.ref().uid())
                        .toList();
    }
}
