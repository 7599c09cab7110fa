package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the spec can and cannot change once an operation is past its point of no return. */
class OperationIT {
    private static final String HELD = "example.com/held";

    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    /** A finalizer on the volume keeps the operation from ending. */
    private void holdVolume(boolean held) {
        tenant.child(PersistentVolumeClaim.class, "db-1").edit(claim -> {
            claim.getMetadata().getFinalizers().remove(HELD);
            if (held) {
                claim.getMetadata().getFinalizers().add(HELD);
            }
            return claim;
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"StartEmpty | ''", "Restore | ''", "Hold | postgres: {restoreFrom: {empty: true, replaces: UID}}"})
    void aRewindEndsAsItWasAskedWhateverBecomesOfRestoreFrom(String onExistingArchive, String later) {
        tenant.storingIn(rig.bucket(tenant.name))
                .withClass("onExistingArchive: " + onExistingArchive)
                .active();
        tenant.sql("create table rows as select 1 as n");
        // A backup's end is given in whole seconds.
        Instant backedUp =
                Instant.parse(tenant.status().postgres().get(0).lastGoodBackup().stoppedAt());
        Eventually.holds(() -> assertThat(Instant.now()).isAfter(backedUp.plusSeconds(2)));
        String time = Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
        tenant.sql("insert into rows values (2)");
        String replaced = tenant.clusterUid();
        Eventually.holds(() -> holdVolume(true));

        tenant.with(
                        "environments: [{name: default, postgres: {restoreFrom: {environment: default, targetTime: '%s', replaces: %s}}}]",
                        time, replaced)
                .apply();
        Eventually.holds(() -> assertThat(tenant.status().operations())
                .singleElement()
                .satisfies(record -> assertThat(record.subject().clusterUIDs()).containsExactly(replaced)));
        tenant.with("environments: [{name: default, %s}]", later.replace("UID", replaced))
                .apply();
        Eventually.holds(() -> holdVolume(false));

        Eventually.holds(() -> assertThat(tenant.archives()).hasSize(2));
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("select n from rows"))
                .containsExactly("1");
        assertThat(tenant.newestArchive().restoredFrom().targetTime()).isEqualTo(time);
        assertThat(tenant.status().operations()).isNull();
    }

    @Test
    void anAdminWhoIsTakenOutLosesAccessWhileTheRemovalIsBlocked() {
        tenant.with("adminUsers: [stays, goes]").active();
        Eventually.holds(() -> holdVolume(true));
        tenant.with("postgres: {enabled: false}").apply().awaitBlocked("RemovalStuck");
        assertThat(tenant.status().removals().get(0).committedAt()).isNotNull();

        tenant.with("adminUsers: [stays]").apply();

        Eventually.holds(() -> assertThat(tenant.subjects("default")).containsExactly("stays"));
        tenant.awaitBlocked("RemovalStuck");
    }

    @Test
    void anEnvironmentCannotBeDroppedUntilItsOwnRulesAreOnRecord() {
        try (var own = Rig.withoutOperator()) {
            String both = "environments: [{name: default, deletion: {%s}}, {name: other, postgres: {enabled: false}}]";
            String one = "environments: [{name: other, postgres: {enabled: false}}]";
            own.startOperator(Map.of());
            Sample sample = Sample.on(own).with(both, "backup: Recent").active();
            own.stopOperator();

            for (String rules : List.of(
                    "protected: false",
                    "backup: Verified",
                    "backup: Recent, gracePeriod: 1h",
                    "backup: Recent, maxBackupAge: 1h",
                    "backup: Recent, policy: Retain")) {
                sample.with(both, rules).apply();
                assertThatThrownBy(() -> sample.with(one).apply())
                        .as(rules)
                        .hasMessageContaining("status.deletionRules");
            }

            own.startOperator(Map.of());
            Eventually.holds(sample::apply);
            Eventually.holds(() ->
                    assertThat(sample.events()).extracting(Event::getReason).contains("Retained"));
            sample.awaitPhase(TenantStatus.Phase.ACTIVE).assertVolumeSurvives();
            Eventually.holds(() -> assertThat(sample.status().deletionRules()).isNull());
        }
    }
}
