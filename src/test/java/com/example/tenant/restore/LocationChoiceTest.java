package com.example.tenant.restore;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Location;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.rig.Specs;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationChoiceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   access was denied         | 2026-03-01T11:59:00Z |       | may have commits that the vault lacks
   access was denied         | 2026-03-01T12:01:00Z |       |
   access was denied         | 2026-03-01T11:59:00Z | VAULT |
   the bucket does not exist | 2026-03-01T11:59:00Z |       |
                             | 2026-03-01T11:59:00Z |       | has not been copied to the vault yet
                             | 2026-03-01T12:01:00Z |       |
   """)
    void aVaultStandsInUnaskedOnlyIfTheFirstStoreCannotHaveMore(
            String fault, String copiedUpTo, Location.Choice choice, String refusal) {
        TenantArchive archive = Specs.of(
                TenantArchive.class, """
   metadata: {name: a}
   spec: {lostAt: '2026-03-01T12:00:00Z', objectStore: {destinationPath: 's3://first'},
     locations: [{role: Vault, objectStore: {destinationPath: 's3://vault'}}]}
   status: {reported: {timeline: 1, backups: []}, inspection: {at: now, verdict: %s, cause: %s},
     locations: [{store: 's3://vault', copy: {copiedUpTo: '%s'}}]}
   """.formatted(fault == null ? "Intact" : "Unreadable", fault, copiedUpTo));

        Optional<String> found = LocationChoice.mayLackCommits(
                RestoreRequest.of(archive, null, choice),
                Locations.vault(archive).orElseThrow());

        if (refusal == null) {
            assertThat(found).isEmpty();
        } else {
            assertThat(found).get().asString().contains(refusal);
        }
    }
}
