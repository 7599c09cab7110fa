package com.example.tenant.selfservice;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The reason and message of a copy's Ready condition. */
record CopyState(Reason reason, String message) {
    private static final Set<Reason> FINAL = Set.of(Reason.OUT_OF_RANGE, Reason.GAVE_UP, Reason.GAVE_WAY);

    /** The copy's state, if that state is final. */
    static Optional<CopyState> finalState(DatabaseCopy copy) {
        return DatabaseCopy.State.of(copy)
                .ready()
                .flatMap(ready -> Reason.of(ready.reason())
                        .filter(FINAL::contains)
                        .map(reason -> new CopyState(reason, ready.message())));
    }

    /** Whether the copy uses one of the slots that postgres.selfService.copies allows. */
    boolean usesSlot() {
        return !FINAL.contains(reason) && reason != Reason.NOT_ALLOWED && reason != Reason.TOO_MANY_COPIES;
    }

    DatabaseCopy.State status(CopyObjects copy, boolean hasCluster, Instant expiry, Instant now) {
        String status = switch (reason) {
            case READY -> "True";
            case WAITING, RESTORING -> "Unknown";
            default -> "False";
        };
        String since = DatabaseCopy.State.of(copy.request())
                .ready()
                .filter(earlier -> earlier.status().equals(status))
                .map(StatusCondition::lastTransitionTime)
                .orElse(Times.stamp(now));
        return new DatabaseCopy.State(
                List.of(new StatusCondition(
                        DatabaseCopy.READY,
                        status,
                        reason.word(),
                        Messages.message(message),
                        since,
                        copy.request().getMetadata().getGeneration())),
                reason == Reason.READY || reason == Reason.NOT_SERVING ? copy.secretName() : null,
                hasCluster ? copy.clusterName() : null,
                Times.stamp(expiry));
    }
}
