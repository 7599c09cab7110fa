package com.example.tenant.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Maintenance;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
    /** Berlin skips 02:00 to 03:00 on 29 March 2026, and has it twice on 25 October. */
    @ParameterizedTest
    @CsvSource({
        "2026-03-28T01:29:59Z, 2026-03-28T01:30:00Z",
        "2026-03-28T01:30:00Z,",
        "2026-03-28T02:30:00Z, 2026-03-29T01:30:00Z",
        "2026-03-29T02:29:59Z,",
        "2026-03-29T02:30:00Z, 2026-03-30T00:30:00Z",
        "2026-10-25T00:30:00Z,",
        "2026-10-25T01:29:59Z,",
        "2026-10-25T01:30:00Z, 2026-10-26T01:30:00Z"
    })
    void itOpensOnceAndForAnHourOnEveryNight(Instant now, Instant opening) {
        MaintenanceWindow window = MaintenanceWindow.of(new Maintenance("30 2 * * *", null, "Europe/Berlin", null))
                .orElseThrow();
        assertThat(window.closedUntil(now)).isEqualTo(Optional.ofNullable(opening));
    }

    @Test
    void anUnknownZoneIsNamed() {
        assertThatThrownBy(() -> MaintenanceWindow.of(new Maintenance("@daily", null, "Berlin", null)))
                .hasMessageContaining("\"Berlin\" is unknown");
    }
}
