package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import org.junit.jupiter.api.Test;

/** A restore that relies on how CloudNativePG reports a restart. */
interface RestartingSourceScenarios extends Scenario {
    @Test
    default void aCloneThatIsAskedForDuringARestartReachesItsTime() {
        Sample tenant = withRow(sample());
        // No commit follows this time, so PostgreSQL reaches it only if the operator makes one.
        String time = now(tenant);
        platform().kubectl().run("delete", "pod", "db-1", "-n", tenant.namespace(), "--wait=false");
        Eventually.holds(() -> assertThat(ClusterFacts.of(tenant.cluster()))
                .matches(source -> source.readyInstances() == 0 && source.phase() != ClusterPhase.HEALTHY));

        tenant.with(
                        "environments: [{name: default}, {name: clone, postgres: {restoreFrom: {environment: default, targetTime: '%s'}}}]",
                        time)
                .apply();

        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("clone", ROWS))
                .containsExactly("1");
    }
}
