package com.example.tenant.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.util.Problem;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallationTest {
    @ParameterizedTest
    @CsvSource({
        "CAPACITY_OVERCOMMIT, 0, write a number above 0",
        "CAPACITY_OVERCOMMIT, -1.5, write a number above 0",
        "HTTP_PORT, 65536, port out of range",
        "HTTP_PORT, -1, port out of range",
        "CONCURRENT_REMOVALS, 0, write 1 or more",
        "ERASURE_WARNING, 0s, write 1s or more",
        "LEADER_ELECTION, yes, write true or false"
    })
    void aValueOutOfRangeIsRefusedByName(String variable, String value, String advice) {
        assertThatThrownBy(() -> Installation.from(Map.of(variable, value)))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith(variable + "=" + value + " cannot be used")
                .hasMessageContaining(advice);
    }

    @Test
    void anOvercommitBelowOneKeepsAReserve() {
        var installation = Installation.from(Map.of("CAPACITY_OVERCOMMIT", "0.8"));

        assertThat(installation.capacity().overcommit()).isEqualByComparingTo("0.8");
    }
}
