package com.example.tenant.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Archives, Secrets and annotations that are stored already have these hashes in them. */
class HashesTest {
    @Test
    void textHashesAsItAlwaysHas() {
        assertThat(Hashes.of("uid", "prod", "1")).isEqualTo("9ea0ac45");
        assertThat(Hashes.of("uid", null)).isEqualTo("41753535");
    }

    record Before(String b, int a) {}

    record After(int a, String b, String added) {}

    @Test
    void aValueHashesByItsJsonAlone() {
        assertThat(List.of(new Before("x", 1), new After(1, "x", null), Map.of("a", 1, "b", "x")))
                .allSatisfy(value -> assertThat(Hashes.ofJson(value)).isEqualTo("a103829f"));
    }
}
