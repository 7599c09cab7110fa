package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the spec can and cannot change once a removal is past its point of no return. */
class CommittedRemovalIT {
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
