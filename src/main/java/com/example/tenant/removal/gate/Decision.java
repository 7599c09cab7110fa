package com.example.tenant.removal.gate;

import java.util.List;

/**
 * The gate's answer. Actions run in order and stop at the first that fails; then the evidence is read again.
 *
 * @param step what is happening, for people
 */
public record Decision(State state, String step, List<Action> actions, List<Block> blocks) {
    public enum State {
        /** Waiting for the grace period, a retry or a person. Every database accepts clients. */
        IDLE,
        /** A backup is being taken or clients are shut out. */
        BACKING_UP,
        DELETING,
        FINISHED
    }

    /** Whether it is useless to read the evidence again right after these actions. */
    public boolean waitsAfterwards() {
        return step.equals(Gate.DELETING_NAMESPACES) || actions.stream().allMatch(Action::isAsynchronous);
    }
}
