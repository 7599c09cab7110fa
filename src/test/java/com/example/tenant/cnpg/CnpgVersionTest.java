package com.example.tenant.cnpg;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Specs;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CnpgVersionTest {
    @ParameterizedTest
    @CsvSource({
        "1.26.9, false, false",
        "1.27.3, false, false",
        "1.27.4, true, false",
        "1.28.1, false, false",
        "1.28.2, true, false",
        "1.29.0-rc1, true, true",
        "2.0.0, true, true"
    })
    void eachReleaseIsKnownByWhatItCanDo(String version, boolean upgrades, boolean keylessCopies) {
        CnpgVersion found = CnpgVersion.on(List.of(
                        Specs.of(Pod.class, "metadata: {annotations: {cnpg.io/operatorVersion: " + version + "}}")))
                .orElseThrow();

        assertThat(found.undoesFailedUpgrades()).isEqualTo(upgrades);
        assertThat(found.sharesServiceAccounts()).isEqualTo(keylessCopies);
    }
}
