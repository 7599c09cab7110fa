package com.example.tenant.removal.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Expiry;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.RetentionStatusBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import com.example.tenant.vault.Expired;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationExpiryTest {
    private static final Instant NOW = Instant.parse("2026-03-10T12:00:00Z");
    private static final RetentionStatus PLANNED = RetentionStatusBuilder.builder()
            .applied(new RetentionRule("7d", null))
            .build();
    private static final String INTACT =
            "{at: '2026-03-10T11:59:00Z', verdict: Intact, contents: {ranges: [{from: '2026-03-01T00:00:00Z', until: '2026-03-02T00:00:00Z', latest: true}], baseBackups: [], problems: []}}";

    /** With a vault, and a former location that is due. The YAML is merged over it, with "vault" and "former" for their statuses. */
    private static TenantArchive archive(String changes) {
        ObjectNode tree = Json.merge(Sample.yaml("""
            metadata: {name: a, uid: u}
            spec: {serverName: db, objectStore: {destinationPath: 's3://first'}}
            status: {inspection: %1$s}
            vaultSpec: {role: Vault, objectStore: {destinationPath: 's3://vault'}, retention: {retentionPolicy: 7d}}
            formerSpec: {role: Former, objectStore: {destinationPath: 's3://former'}, eraseAfter: '2026-03-09T00:00:00Z'}
            vault: {store: 's3://vault', inspection: %1$s, copy: {copiedUpTo: '2026-03-10T11:00:00Z'}, retention: {applied: {retentionPolicy: 7d}}}
            former: {store: 's3://former', expiry: {uid: u, eraseAfter: '2026-03-09T00:00:00Z', warnedAt: '2026-03-06T00:00:00Z', erasesAt: '2026-03-09T00:00:00Z'}}
            """.formatted(INTACT)), Sample.yaml(changes));
        tree.withObjectProperty("spec")
                .putArray("locations")
                .add(tree.remove("vaultSpec"))
                .add(tree.remove("formerSpec"));
        tree.withObjectProperty("status")
                .putArray("locations")
                .add(tree.remove("vault"))
                .add(tree.remove("former"));
        return Json.as(tree, TenantArchive.class);
    }

    private static Optional<FolderClearance> ofVault(String changes, String... readers) {
        return LocationExpiry.ofVault(
                Locations.vault(archive(changes)).orElseThrow(), PLANNED, Expired.NOTHING, List.of(readers));
    }

    private static LocationExpiry.Decision ofFormer(String changes, String... readers) {
        TenantArchive archive = archive(changes);
        return LocationExpiry.ofFormer(
                archive,
                archive.getSpec().otherLocations().get(1),
                new ExpirySchedule(Duration.ofHours(72)),
                () -> List.of(readers),
                Clocks.of(NOW, NOW));
    }

    @Test
    void eachClearanceIsForItsOwnLocationAndNoneIsGivenWhileARestoreReads() {
        FolderClearance vault = ofVault("{}").orElseThrow();
        assertThat(vault.store().destinationPath()).isEqualTo("s3://vault");
        assertThat(vault.expired()).rejects("base/20260301T000000/data.tar");
        FolderClearance former = ofFormer("{}").clearance();
        assertThat(former.store().destinationPath()).isEqualTo("s3://former");
        assertThat(former.expired()).isNull();

        assertThat(ofVault("{}", "the drill")).isEmpty();
        assertThat(ofFormer("{}", "the drill").expiry().reason()).isEqualTo(Expiry.Reason.IN_USE);
        assertThat(LocationExpiry.ofVault(
                        archive(
                                "{spec: {retention: {retentionPolicy: 7d}}, status: {retention: {applied: {retentionPolicy: 7d}}}}"),
                        PLANNED,
                        Expired.NOTHING,
                        List.of()))
                .as("Barman deletes from the first store")
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spec: {holds: [{name: case}]}",
                "spec: {seal: {basis: Final}}",
                "vaultSpec: {retention: {retentionPolicy: 30d}}",
                "vaultSpec: {retention: null}",
                "vault: {retention: null}",
                "vault: {retention: {backupsFrom: another}}",
                "vault: {copy: null}",
                "vault: {copy: {damage: [{conflict: true}]}}",
                "vault: {inspection: {verdict: Unreadable}}"
            })
    void aVaultKeepsEverythingWith(String changes) {
        assertThat(ofVault(changes)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        spec: {holds: [{name: case}]}                                | HELD
        spec: {move: {step: Proving}}                                | SUCCESSOR_UNPROVEN
        status: {inspection: {contents: {needsBackup: true}}}        | SUCCESSOR_UNPROVEN
        formerSpec: {drainUntil: "2026-03-01T00:00:00Z"}             | SUCCESSOR_UNPROVEN
        spec: {objectStore: {destinationPath: "s3://former/inside"}} | SHARED_BACKUPS
        """)
    void aFormerLocationStaysWith(String changes, Expiry.Reason reason) {
        LocationExpiry.Decision decision = ofFormer(changes);
        assertThat(decision.clearance()).isNull();
        assertThat(decision.expiry().reason()).isEqualTo(reason);
    }

    @Test
    void aFormerLocationNeedsItsWarningAndAFreshInspectionOfTheFirstStore() {
        LocationExpiry.Decision unwarned = ofFormer("former: {expiry: null}");
        assertThat(unwarned.clearance()).isNull();
        assertThat(unwarned.next()).isEqualTo(NOW.plus(Duration.ofHours(72)));
        assertThat(unwarned.notice().message()).contains("the former store s3://former");

        assertThat(ofFormer("status: {inspection: {at: '2026-03-10T11:00:00Z'}}"))
                .matches(decision -> decision.clearance() == null && decision.awaitsInspection());
        assertThat(ofFormer("{}").awaitsInspection()).isFalse();
    }
}
