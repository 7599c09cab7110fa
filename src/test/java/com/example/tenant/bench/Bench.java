package com.example.tenant.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** What dev/bench runs. docs/performance.md explains the method. */
public final class Bench {
    private static final List<String> PARTS = List.of(
            "footprint",
            "onboarding",
            "growth",
            "full",
            "crowd",
            "rest",
            "largest",
            "deletion",
            "inspection",
            "copy",
            "lag");
    /** Scales every count, for quick runs while tuning. */
    private static final int PERCENT = Integer.getInteger("percent", 100);

    private Bench() {}

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ENGLISH);
        List<String> parts = arguments.length == 0 ? PARTS : List.of(arguments);
        if (!PARTS.containsAll(parts)) {
            System.err.println("usage: dev/bench [" + String.join(" | ", PARTS) + "]...");
            System.exit(2);
        }
        var table = new Table();
        try {
            for (String part : parts) {
                switch (part) {
                    case "onboarding" -> onboard(200, true).report(table, "at most 2 times the floor");
                    case "footprint" -> Footprint.measure(scaled(200), System.getProperty("baseline", ""), table);
                    case "crowd" -> crowd(table);
                    case "rest" -> Resting.measure(scaled(50), table);
                    case "largest" -> largest(table);
                    case "growth" -> growth(table);
                    case "full" -> full(table);
                    case "inspection" -> inspection(table);
                    case "copy" -> Vaulting.measure(vaulting -> vaulting.speed(scaled(200), table));
                    case "lag" -> Vaulting.measure(vaulting -> vaulting.lag(scaled(1000), table));
                    default -> deletion(table);
                }
            }
        } catch (RuntimeException | AssertionError e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    static int scaled(int count) {
        return count * PERCENT / 100;
    }

    private static Onboarding onboard(int tenants, boolean databases) {
        try (var fleet = new Fleet()) {
            Onboarding run = Onboarding.of(fleet.startOperator(), scaled(tenants), databases);
            // Lets a profiler write its file.
            fleet.stopOperator();
            return run;
        }
    }

    private static void growth(Table table) {
        for (int tenants : List.of(200, 1000, 2000)) {
            Onboarding run = onboard(tenants, false);
            table.row(
                    "Growth: %,d tenants of 3 namespaces, no databases".formatted(run.tenants()),
                    "no faster than the count",
                    "%s, %d ms for each tenant; %d MiB live",
                    run.effort().time(),
                    run.effort().time().toMillis() / run.tenants(),
                    run.heap());
            if (tenants == 1000) {
                run.report(table, "at most 1.5 times the floor");
            }
        }
    }

    private static void full(Table table) {
        Onboarding run;
        try (var fleet = new Fleet()) {
            run = Onboarding.of(fleet.startOperator(), scaled(1000), true);
            new FullHouse(fleet, run.tenants(), Fleet.THREE, 10, table).measure();
        }
        run.report(table, "at most 1.5 times the floor");
    }

    private static void crowd(Table table) {
        try (var fleet = new Fleet().limitedTo("1g")) {
            int tenants = scaled(10_000);
            Duration time = fleet.startOperator().onboard(tenants, List.of("prod"), true);
            table.row(
                    "Onboarding %,d tenants with a database each".formatted(tenants),
                    "in a limit of 1 GiB",
                    "%s; %s of CPU, at most %d MiB resident",
                    time,
                    fleet.operatorCpu(),
                    fleet.mebibytes("VmHWM"));
            new FullHouse(fleet, tenants, List.of("prod"), 1, table).measure();
        }
    }

    private static void largest(Table table) {
        try (var fleet = new Fleet()) {
            Largest.measure(fleet.startOperator(), table);
        }
    }

    private static void deletion(Table table) {
        try (var fleet = new Fleet()) {
            new Deletions(fleet.startOperator()).measure(scaled(200), table);
        }
    }

    private static void inspection(Table table) {
        try (var fleet = new Fleet()) {
            Inspecting.measure(fleet, scaled(100_000), table);
        }
    }
}
