package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveChoiceTest {
    private static final String SEALED = "seal: {basis: Final}";
    private static final String LOST = "lostAt: '2026-03-09T00:00:00Z'";
    private static final String NEVER_STARTED = "seal: {basis: NeverStarted}";

    private final List<TenantArchive> archives = new ArrayList<>();

    /** Its Cluster's UID is its name with uid- before it. Later ones are newer. */
    private void archive(String name, String tenant, String environment, String rest) {
        archives.add(Specs.of(
                TenantArchive.class,
                "{metadata: {name: %1$s}, spec: {tenant: %2$s, environment: %3$s, clusterUID: uid-%1$s, createdAt: '2026-03-0%4$dT00:00:00Z', %5$s %6$s}}"
                        .formatted(
                                name,
                                tenant,
                                environment,
                                archives.size() + 1,
                                rest.contains("tenantSpec") ? "" : "tenantSpec: {},",
                                rest)));
    }

    private void archive(String name, String rest) {
        archive(name, "acme", "prod", rest);
    }

    /** The archive and time that are chosen, or the reason of the refusal. */
    private String choice(String postgres) {
        DatabaseSettings settings =
                Specs.database(Specs.STORE, "environments: [{name: prod, postgres: {" + postgres + "}}]");
        try {
            ArchiveSpec.Origin origin = ArchiveChoice.choose(
                    settings,
                    archives.stream()
                            .filter(archive -> archive.getSpec().tenant().equals("acme"))
                            .toList(),
                    name -> archives.stream()
                            .filter(archive -> archive.getMetadata().getName().equals(name))
                            .findFirst()
                            .orElse(null));
            return requireNonNullElse(origin.archive(), "empty")
                    + (origin.targetTime() == null ? "" : " at " + origin.targetTime());
        } catch (Problem refused) {
            return refused.reason().word();
        }
    }

    @Test
    void onlyAnArchiveOfThisEnvironmentThatHeldDataStandsInTheWayOfAnEmptyStart() {
        archive("unused", NEVER_STARTED);
        archive("sibling", "acme", "dev", SEALED);

        assertThat(choice("")).isEqualTo("empty");
    }

    @ParameterizedTest
    @CsvSource({
        "Hold, false, ArchiveExists",
        "Restore, false, newer",
        "StartEmpty, false, empty",
        "Hold, true, ClusterLost",
        "Restore, true, newer",
        "StartEmpty, true, ClusterLost"
    })
    void withoutARequestTheSettingDecidesButNeverHidesALoss(String onExistingArchive, boolean lost, String expected) {
        archive("older", SEALED);
        archive("newer", lost ? LOST : SEALED);
        archive("unused", NEVER_STARTED);

        assertThat(choice("onExistingArchive: " + onExistingArchive)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "restoredFrom: {request: {archive: older}}",
                "tenantSpec: {future: 1, environments: [{name: prod, postgres: {restoreFrom: {archive: older}}}]}"
            })
    void aRequestThatWasUsedOrLivedWithCountsAgainOnlyWithTheNewestUid(String history) {
        archive("older", SEALED);
        archive("newer", SEALED + ", " + history);

        assertThat(choice("restoreFrom: {archive: older}")).isEqualTo("ArchiveExists");
        assertThat(choice("restoreFrom: {archive: older, replaces: uid-older}")).isEqualTo("ArchiveExists");
        assertThat(choice("restoreFrom: {archive: older, replaces: uid-newer}")).isEqualTo("older");
        assertThat(choice("restoreFrom: {empty: true}")).isEqualTo("empty");
    }

    @Test
    void aRewindFindsItsOwnArchiveSealedAndASiblingMustBeLive() {
        archive("own", SEALED);
        archive("gone", "acme", "test", SEALED);
        archive("sibling", "acme", "dev", "");

        assertThat(choice("restoreFrom: {environment: prod, targetTime: noon, replaces: uid-own}"))
                .isEqualTo("own at noon");
        assertThat(choice("restoreFrom: {environment: dev}")).isEqualTo("sibling");
        assertThat(choice("restoreFrom: {environment: test}")).isEqualTo("RestoreSourceMissing");
    }

    @Test
    void aRequestMayReplaceATryThatNeverStarted() {
        archive("full", SEALED);
        archive("try", NEVER_STARTED);

        assertThat(choice("restoreFrom: {archive: full, targetTime: noon, replaces: uid-try}"))
                .isEqualTo("full at noon");
    }

    @Test
    void anotherTenantsArchiveNeedsItsConsent() {
        archive("private", "other", "prod", "restorableBy: [third]");
        archive("shared", "other", "prod", "restorableBy: [acme]");

        assertThat(Stream.of("private", "shared", "absent").map(name -> choice("restoreFrom: {archive: " + name + "}")))
                .containsExactly("RestoreNotAllowed", "shared", "RestoreSourceMissing");
    }
}
