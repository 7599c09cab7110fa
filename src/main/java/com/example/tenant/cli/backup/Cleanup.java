package com.example.tenant.cli.backup;

/** Steps that run once: at the end of a command, or when the user interrupts it. */
final class Cleanup implements AutoCloseable {
    private final java.util.Queue<Runnable> steps = new java.util.concurrent.ConcurrentLinkedQueue<>();

    Cleanup() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    void add(Runnable step) {
        steps.add(step);
    }

    @Override
    public synchronized void close() {
        for (Runnable step = steps.poll(); step != null; step = steps.poll()) {
            step.run();
        }
    }
}
