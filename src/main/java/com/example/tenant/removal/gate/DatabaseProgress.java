package com.example.tenant.removal.gate;

import com.example.tenant.api.Seal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far one database is on its way through the gate, and what it needs next. */
record DatabaseProgress(
        Stage stage,
        String step,
        List<Action> actions,
        @Nullable Block block,
        @Nullable Seal seal) {
    enum Stage {
        /** Nothing is running; it waits for a retry or a person. */
        BLOCKED,
        /** It has yet to show that its backups work. Clients are let in. */
        PROVING,
        /** Its backups work. Clients are shut out once the backups of all the other databases work too. */
        PROVEN,
        /** Clients are shut out for the final backup. */
        CLOSING,
        /** It may be deleted once its actions have secured the backup. */
        PASSED
    }

    static DatabaseProgress blocked(Block block, Action... actions) {
        return new DatabaseProgress(Stage.BLOCKED, "blocked", List.of(actions), block, null);
    }

    static DatabaseProgress at(Stage stage, String step, Action... actions) {
        return new DatabaseProgress(stage, step, List.of(actions), null, null);
    }

    DatabaseProgress with(Block reason) {
        return new DatabaseProgress(stage, step, actions, reason, seal);
    }
}
