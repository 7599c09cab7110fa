package com.example.tenant.model;

import java.util.Comparator;
import java.util.Set;

/** Why a condition is not true: a failure, or work that is still under way. */
public record Finding(Aspect aspect, boolean failure, String reason, String message) {
    /** Reasons that hold until a person decides, however long the other environments take. */
    public static final Set<String> AWAITING_CHOICE = Set.of("ArchiveExists", "ClusterLost", "ChangeNotApplied");

    /** A condition takes its reason from the first, so what can last for ever must not hide a new fault. */
    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing((Finding finding) -> !finding.failure())
            .thenComparing(finding -> AWAITING_CHOICE.contains(finding.reason()));

    public static Finding failed(Aspect aspect, String reason, String message) {
        return new Finding(aspect, true, reason, message);
    }

    public static Finding pending(Aspect aspect, String reason, String message) {
        return new Finding(aspect, false, reason, message);
    }

    public Finding in(String namespace) {
        return new Finding(aspect, failure, reason, namespace + ": " + message);
    }
}
