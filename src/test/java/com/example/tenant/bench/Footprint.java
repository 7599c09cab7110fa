package com.example.tenant.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What onboarding 200 tenants without databases costs the operator, its own start included, and then as many more. */
record Footprint(Duration cpu, long resident, Duration controlPlane, Duration warmCpu) {
    private static final int RUNS = Integer.getInteger("runs", 3);

    /** {@code baseline} is a built checkout of the release to compare with, or empty. The two take turns. */
    static void measure(int tenants, String baseline, Table table) {
        List<Footprint> own = new ArrayList<>();
        List<Footprint> earlier = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            own.add(of(Path.of(""), tenants));
            if (!baseline.isEmpty()) {
                earlier.add(of(Path.of(baseline), tenants));
            }
        }
        report("", own, tenants, table);
        if (!earlier.isEmpty()) {
            report(", with the baseline", earlier, tenants, table);
        }
    }

    private static Footprint of(Path checkout, int tenants) {
        try (var fleet = new Fleet()) {
            Runnable onboard = () -> fleet.onboard(tenants, Fleet.THREE, false);
            fleet.running(checkout).startOperator();
            Duration controlPlane = Effort.of(fleet, onboard).controlPlane();
            var footprint = new Footprint(
                    fleet.operatorCpu(),
                    fleet.mebibytes("VmRSS"),
                    controlPlane,
                    Effort.of(fleet, onboard).operator());
            // Lets a profiler write its file.
            fleet.stopOperator();
            return footprint;
        }
    }

    private static void report(String whose, List<Footprint> runs, int tenants, Table table) {
        table.row(
                "CPU from a cold start until %d tenants of 3 are onboarded%s".formatted(tenants, whose),
                "11 s, and a third below 0.1.0",
                "%s s",
                seconds(runs, Footprint::cpu));
        table.row("The control plane's CPU meanwhile" + whose, "", "%s s", seconds(runs, Footprint::controlPlane));
        table.row("CPU for as many more, once warm" + whose, "", "%s s", seconds(runs, Footprint::warmCpu));
        table.row(
                "Resident memory afterwards" + whose,
                "160 MiB",
                "%s MiB",
                runs.stream().map(Footprint::resident).toList());
    }

    /** In the order of the runs, since a machine's speed drifts and the rows are read against each other. */
    private static List<Double> seconds(List<Footprint> runs, Function<Footprint, Duration> measure) {
        return runs.stream()
                .map(measure)
                .map(cpu -> cpu.toMillis() / 100 / 10.0)
                .toList();
    }
}
