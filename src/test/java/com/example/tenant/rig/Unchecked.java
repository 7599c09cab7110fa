package com.example.tenant.rig;

import java.util.concurrent.Callable;

/** Lets test code call what declares checked exceptions. */
public final class Unchecked {
    private Unchecked() {}

    public interface Step {
        void run() throws Exception;
    }

    public static <T> T get(Callable<T> call) {
        try {
            return call.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public static void run(Step step) {
        get(() -> {
            step.run();
            return null;
        });
    }
}
