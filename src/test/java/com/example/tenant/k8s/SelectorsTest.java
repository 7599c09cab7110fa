package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "tier=gold | true",
                "tier == gold | true",
                "tier=free | false",
                "tier!=gold | false",
                "size!=large | true",
                "tier | true",
                "size | false",
                "!size | true",
                "!tier | false",
                "tier= | false",
                "tier in (silver, gold),example.com/zone=a | true",
                "tier in (silver,gold),example.com/zone=b | false",
                "tier notin (gold) | false",
                "size notin (large) | true"
            })
    void aSelectorMeansWhatItMeansToKubectl(String selector, boolean matches) {
        assertThat(Selectors.match(Selectors.parse(selector), Map.of("tier", "gold", "example.com/zone", "a")))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "tier=gold,", "tier gold", "tier in gold", "tier in ()", "=gold", "!tier=gold"})
    void whatIsNoSelectorIsRefusedAndNeverSelectsEverything(String selector) {
        assertThatThrownBy(() -> Selectors.parse(selector)).hasMessageContaining("is not a label selector");
    }
}
