package com.example.tenant.util;

import static java.util.Objects.requireNonNull;

/** An error that a person must fix. The message names the cause and the remedy. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Reason reason;

    /** For a command or a start-up, whose errors reach no condition. */
    public Problem(String message) {
        this(Reason.INVALID_INPUT, message);
    }

    public Problem(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
