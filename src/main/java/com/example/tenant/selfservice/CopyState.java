package com.example.tenant.selfservice;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The reason and message of a copy's Ready condition. */
record CopyState(Reason reason, String message) {
    enum Reason {
        READY("Ready", "True"),
        WAITING("Waiting", "Unknown"),
        RESTORING("Restoring", "Unknown"),
        NOT_SERVING("NotServing", "False"),
        NOT_ALLOWED("NotAllowed", "False"),
        TOO_MANY("TooManyCopies", "False"),
        QUOTA_EXCEEDED("QuotaExceeded", "False"),
        NAME_TAKEN("NameTaken", "False"),
        RESTORE_FAILED("RestoreFailed", "False"),
        REQUEST_FAILED("RequestFailed", "False"),
        OUT_OF_RANGE("OutOfRange", "False"),
        GAVE_UP("GaveUp", "False"),
        GAVE_WAY("GaveWay", "False");

        private final String word;
        private final String status;

        Reason(String word, String status) {
            this.word = word;
            this.status = status;
        }

        CopyState because(String message) {
            return new CopyState(this, message);
        }
    }

    /** The copy's state, if that state is final. */
    static Optional<CopyState> finalState(DatabaseCopy copy) {
        return DatabaseCopy.State.of(copy)
                .ready()
                .flatMap(ready -> Stream.of(Reason.OUT_OF_RANGE, Reason.GAVE_UP, Reason.GAVE_WAY)
                        .filter(reason -> reason.word.equals(ready.reason()))
                        .map(reason -> reason.because(ready.message()))
                        .findFirst());
    }

    /** Whether the copy uses one of the slots that postgres.selfService.copies allows. */
    boolean usesSlot() {
        return !Set.of(Reason.NOT_ALLOWED, Reason.TOO_MANY, Reason.OUT_OF_RANGE, Reason.GAVE_UP, Reason.GAVE_WAY)
                .contains(reason);
    }

    DatabaseCopy.State status(CopyObjects copy, boolean hasCluster, Instant expiry, Instant now) {
        String since = DatabaseCopy.State.of(copy.request())
                .ready()
                .filter(earlier -> earlier.status().equals(reason.status))
                .map(StatusCondition::lastTransitionTime)
                .orElse(Times.stamp(now));
        return new DatabaseCopy.State(
                List.of(new StatusCondition(
                        DatabaseCopy.READY,
                        reason.status,
                        reason.word,
                        Messages.message(message),
                        since,
                        copy.request().getMetadata().getGeneration())),
                reason == Reason.READY || reason == Reason.NOT_SERVING ? copy.secretName() : null,
                hasCluster ? copy.clusterName() : null,
                Times.stamp(expiry));
    }
}
