package com.example.tenant.bench;

import java.time.Duration;
import java.util.stream.Stream;

/** A Markdown table, printed row by row as the figures come in. */
final class Table {
    Table() {
        System.out.println("| Measure | Target | Result |\n|---|---|---|");
    }

    void row(String measure, String target, String result, Object... figures) {
        Object[] shown = Stream.of(figures)
                .map(figure -> figure instanceof Duration time ? "%.1f s".formatted(time.toMillis() / 1000.0) : figure)
                .toArray();
        System.out.printf("| %s | %s | %s |%n", measure, target, result.formatted(shown));
    }
}
