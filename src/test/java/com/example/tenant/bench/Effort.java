package com.example.tenant.bench;

import java.time.Duration;

/** The time that some work took, and the CPU that each side spent on it. */
record Effort(Duration time, Duration operator, Duration controlPlane, Duration benchmark) {

    static Effort of(Fleet fleet, Runnable work) {
        Effort before = soFar(fleet);
        work.run();
        Effort after = soFar(fleet);
        return new Effort(
                after.time.minus(before.time),
                after.operator.minus(before.operator),
                after.controlPlane.minus(before.controlPlane),
                after.benchmark.minus(before.benchmark));
    }

    private static Effort soFar(Fleet fleet) {
        return new Effort(
                Duration.ofNanos(System.nanoTime()),
                fleet.operatorCpu(),
                fleet.rig.plane().cpu(),
                ProcessHandle.current().info().totalCpuDuration().orElseThrow());
    }
}
