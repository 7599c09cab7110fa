package com.example.tenant.status;

import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Why a condition is not true: a failure, or work that is still under way.
 *
 * @param timeLimit how long the work may take before it is reported as a failure
 */
@RecordBuilder
public record Finding(
        ConditionType conditionType,
        boolean failure,
        Reason reason,
        String message,
        @Nullable String namespace,
        @Nullable Duration timeLimit)
        implements FindingBuilder.With {

    /** A condition shows the first reason. Those that await a person sort later, so they cannot hide a new failure. */
    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing((Finding finding) -> !finding.failure())
            .thenComparing(finding -> finding.reason().has(Reason.Trait.AWAITS_CHOICE));

    public static Finding failed(ConditionType conditionType, Reason reason, String message) {
        return new Finding(conditionType, true, reason, message, null, null);
    }

    public static Finding pending(ConditionType conditionType, Reason reason, String message) {
        return new Finding(conditionType, false, reason, message, null, null);
    }

    public Finding in(String place) {
        return withMessage(place + ": " + message).withNamespace(place);
    }

    /** Adds the start time to the message, and turns the finding into a failure once its limit is exceeded. */
    public Finding timed(Instant since, Instant now) {
        if (timeLimit != null && now.isAfter(since.plus(timeLimit))) {
            return withFailure(true)
                    .withMessage(message + ", since " + since + ", which is longer than the limit of "
                            + Times.text(timeLimit))
                    .withTimeLimit(null);
        }
        return withMessage(message + ", since " + since);
    }
}
