package com.example.tenant.model;

/** Why a condition is not true: a failure, or work that is still under way. */
public record Finding(Aspect aspect, boolean failure, String reason, String message) {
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
