package com.example.tenant.drill;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreDrillOutcomeBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.Specs;
import com.example.tenant.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DrillRotationTest {
    private static String inspection(String... keptTimes) {
        return "{at: now, verdict: Intact, contents: {ranges: [], baseBackups: [], problems: [], kept: [%s]}}"
                .formatted(Stream.of(keptTimes)
                        .map("{id: b, time: '%sT02:00:00Z'}"::formatted)
                        .collect(Collectors.joining(", ")));
    }

    @Test
    void theFirstStoreTheVaultAndEachKeptBackupTakeTurns() {
        TenantArchive archive =
                Specs.of(TenantArchive.class, """
            metadata: {name: a}
            spec: {objectStore: {destinationPath: 's3://first'}, locations: [{role: Vault, objectStore: {destinationPath: 's3://vault'}}]}
            status: {inspection: %s, locations: [{store: 's3://vault', copy: {newestBackup: b}, inspection: %s}]}
            """.formatted(inspection("2026-02-01"), inspection("2026-01-01")));
        List<RestoreDrill> drills = new ArrayList<>();
        List<String> turns = new ArrayList<>();
        for (int day = 0; day < 9; day++) {
            RestoreDrill.Spec spec =
                    DrillRotation.next(new DrillConfig("@daily", null, null, "select true", null), archive, drills);
            turns.add(Json.word(spec.location()) + " "
                    + (spec.query() != null ? spec.query() : spec.targetTime().substring(0, 10)));
            RestoreDrill drill = Drills.of("drill" + day, "acme", Drills.SCHEDULED, spec);
            drill.getMetadata()
                    .setCreationTimestamp(
                            Instant.EPOCH.plus(Duration.ofDays(day)).toString());
            drill.setStatus(RestoreDrillOutcomeBuilder.builder()
                    .phase(RestoreDrill.Phase.PASSED)
                    .build());
            drills.add(drill);
            drills.removeAll(Drills.outdated(drills));
        }

        String first = "ObjectStore select true";
        String vault = "Vault select true";
        assertThat(turns)
                .containsExactly(
                        first,
                        vault,
                        "Vault 2026-01-01",
                        first,
                        vault,
                        "ObjectStore 2026-02-01",
                        first,
                        vault,
                        "Vault 2026-01-01");
    }
}
