package com.example.tenant.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What onboarding 200 tenants without databases costs the operator, its own start included. */
record Footprint(Duration cpu, long resident) {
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
            fleet.running(checkout).startOperator().onboard(tenants, Fleet.THREE, false);
            var footprint = new Footprint(fleet.operatorCpu(), fleet.mebibytes("VmRSS"));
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
                runs.stream()
                        .map(run -> run.cpu().toMillis() / 100 / 10.0)
                        .sorted()
                        .toList());
        table.row(
                "Resident memory afterwards" + whose,
                "160 MiB",
                "%s MiB",
                runs.stream().map(Footprint::resident).sorted().toList());
    }
}
