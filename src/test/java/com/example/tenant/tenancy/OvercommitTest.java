package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.settings.Installation;
import com.example.tenant.util.Quantities;
import java.math.BigDecimal;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OvercommitTest {
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, delimiter = '|', textBlock = """
        mode | wanted | earlier | nodes | ceiling | applied | shortage
        Enforce | 30 | | 50 | | 30 |
        Enforce | 31 | | 50 | | 10 | requests.cpu 31 is requested, and 30 is free
        Enforce | 31 | 20 | 50 | | 20 | requests.cpu 31 is requested, and 30 is free
        Enforce | 31 | 20 | 50 | 51 | 31 |
        Enforce | 40 | 40 | 1 | | 40 |
        Enforce | 35 | 40 | 1 | | 35 |
        Enforce | 10 | | 1 | | 10 | requests.cpu 10 is requested, and 0 is free
        Enforce | 99 | | | | 99 | requests.cpu 99 is requested, and no node is known
        Warn | 31 | 20 | 50 | | 31 | requests.cpu 31 is requested, and 30 is free
        Off | 31 | 20 | 50 | | 31 |
        """)
    void withSeventyCoresTakenAndTwofoldOvercommit(
            String mode,
            String wanted,
            String earlier,
            BigDecimal nodes,
            String ceiling,
            String applied,
            String shortage) {
        Installation.Capacity settings = Installation.from(Map.of(
                        "CAPACITY_MODE",
                        mode,
                        "CAPACITY_OVERCOMMIT",
                        "2",
                        "CAPACITY_CPU",
                        requireNonNullElse(ceiling, "")))
                .capacity();
        assertThat(Overcommit.judge(
                        Quantities.of("requests.cpu", wanted, "pods", "5"),
                        earlier == null ? null : Quantities.of("requests.cpu", earlier, "pods", "9"),
                        Map.of("cpu", BigDecimal.valueOf(70)),
                        nodes == null ? Map.of() : Map.of("cpu", nodes),
                        settings))
                .isEqualTo(new Overcommit.Verdict(
                        Quantities.of("requests.cpu", applied, "pods", "5"), shortage, !applied.equals(wanted)));
    }
}
