package com.example.tenant.operation;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.util.Reason;
import java.time.Instant;

/** The state to record after one step of a preparation. {@code text} follows the operation's title in a message. */
record Progress(DatabaseOperation.State state, Reason reason, String text) {
    /** Ends the preparation. */
    static Progress stop(DatabaseOperation.State state, DatabaseOperation.Plan plan, Instant now) {
        return new Progress(
                state.enter(DatabaseOperation.Phase.STOPPING, now)
                        .withPlan(plan)
                        .withStoppedAt(now.toString()),
                Reason.STOPPING,
                "stops the database");
    }
}
