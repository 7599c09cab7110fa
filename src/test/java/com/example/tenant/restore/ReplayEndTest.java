package com.example.tenant.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.WalPosition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayEndTest {
    private static final WalPosition SEALED = new WalPosition("000000020000000000000007", "0/7000110");

    private static Inspection.Range endingAt(String segment, String lsn) {
        return new Inspection.Range("", "", "base", true, segment, new WalPosition(segment, lsn), null, true);
    }

    @Test
    void theSealsEndAppliesWhereTheStoreIsNotInspected() {
        assertThat(ReplayEnd.of("a", null, SEALED)).isEqualTo(new ReplayEnd(SEALED, false));
        assertThat(ReplayEnd.of("a", null, null)).isNull();
    }

    @Test
    void allThatTheStoreHasMustBeReached() {
        assertThat(ReplayEnd.of("a", endingAt("000000020000000000000010", "0/10000028"), SEALED)
                        .position()
                        .lsn())
                .isEqualTo("0/10000028");
    }

    @ParameterizedTest
    @CsvSource({"000000020000000000000007, 0/7000028", "000000010000000000000009, 0/9000028"})
    void aStoreThatFallsShortOfTheSealIsRefused(String segment, String lsn) {
        assertThatThrownBy(() -> ReplayEnd.of("a", endingAt(segment, lsn), SEALED))
                .hasMessageContaining("the database ended at 0/7000110 in the WAL segment 000000020000000000000007");
    }
}
