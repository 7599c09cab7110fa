package com.example.tenant.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a condition is not true: a failure, or work that is still under way.
 *
 * @param limit how long the work may take before it counts as a failure
 */
public record Finding(
        Aspect aspect,
        boolean failure,
        String reason,
        String message,
        @Nullable String namespace,
        @Nullable Duration limit) {
    /** Reasons that hold until a person decides, however long the other environments take. */
    public static final Set<String> AWAITING_CHOICE = Set.of("ArchiveExists", "ClusterLost", "ChangeNotApplied");

    /** A condition takes its reason from the first, so what can last for ever must not hide a new fault. */
    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing((Finding finding) -> !finding.failure())
            .thenComparing(finding -> AWAITING_CHOICE.contains(finding.reason()));

    public static Finding failed(Aspect aspect, String reason, String message) {
        return new Finding(aspect, true, reason, message, null, null);
    }

    public static Finding pending(Aspect aspect, String reason, String message) {
        return new Finding(aspect, false, reason, message, null, null);
    }

    public Finding in(String place) {
        return new Finding(aspect, failure, reason, place + ": " + message, place, limit);
    }

    public Finding within(Duration time) {
        return new Finding(aspect, failure, reason, message, namespace, time);
    }

    public Finding saying(String text) {
        return new Finding(aspect, failure, reason, text, namespace, limit);
    }

    /** Says since when work has been under way, and fails it once that is too long. */
    public Finding timed(Instant since, Instant now) {
        if (limit != null && now.isAfter(since.plus(limit))) {
            return new Finding(
                    aspect,
                    true,
                    reason,
                    message + ", since " + since + ", which is over " + Times.text(limit),
                    namespace,
                    null);
        }
        return saying(message + ", since " + since);
    }
}
