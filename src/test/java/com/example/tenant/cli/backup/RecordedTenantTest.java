package com.example.tenant.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An archive whose Cluster vanished keeps an old spec, which must not pass for the Tenant's last. */
class RecordedTenantTest {
    private static final String SEALED = "seal: {basis: Final, sealedAt: '2026-06-01T00:00:00Z', clearedUIDs: []}";

    private static TenantArchive archive(String environment, int month, String environments, String more) {
        var archive = new TenantArchive();
        archive.setSpec(Json.as(
                Sample.yaml(
                        "{tenant: acme, environment: %s, createdAt: '2026-%02d-01T00:00:00Z', tenantSpec: {environments: [%s]}, %s}"
                                .formatted(environment, month, environments, more)),
                ArchiveSpec.class));
        return archive;
    }

    @Test
    void ofTwoUnsealedArchivesTheOneThatWasUsedLastHasTheSpec() {
        List<TenantArchive> newest =
                List.of(archive("dev", 1, "{name: dev}", ""), archive("prod", 2, "{name: prod}", ""));

        assertThat(RecordedTenant.latest(newest).environment()).isEqualTo("prod");
    }

    @Test
    void anEnvironmentThatWasRemovedDoesNotMakeItsTenantADeletedOne() {
        List<TenantArchive> newest =
                List.of(archive("prod", 1, "{name: prod}", ""), archive("dev", 2, "{name: dev}, {name: prod}", SEALED));

        assertThat(RecordedTenant.wasInUse(newest.get(0), newest)).isTrue();
        assertThat(RecordedTenant.latest(newest).environment()).isEqualTo("prod");
    }

    @Test
    void aDatabaseThatVanishedEarlierDoesNotMakeADeletedTenantALostOne() {
        TenantArchive deleted = archive("prod", 1, "{name: prod}", SEALED);

        assertThat(List.of(
                        archive("dev", 1, "{name: dev}, {name: prod}", ""),
                        archive("dev", 1, "{name: dev}", "lostAt: '2026-03-01T00:00:00Z'")))
                .noneMatch(lost -> RecordedTenant.wasInUse(lost, List.of(lost, deleted)))
                .allMatch(lost -> RecordedTenant.latest(List.of(lost, deleted))
                        .environment()
                        .equals("prod"));
    }

    @Test
    void anErasedArchiveHasNoSpecToGive() {
        List<TenantArchive> newest = List.of(
                archive("dev", 7, "", "erasure: {erasedAt: '2026-08-01T00:00:00Z'}"),
                archive("prod", 1, "{name: prod}", SEALED));

        assertThat(RecordedTenant.latest(newest).environment()).isEqualTo("prod");
    }
}
