package com.example.tenant.e2e;

import com.example.tenant.rig.Platform;
import com.example.tenant.scenario.DataScenarios;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** The data scenarios against real CloudNativePG. dev/e2e runs them. */
class DataScenariosE2E extends DataScenarios
        implements IsolationScenarios,
                InsideScenarios,
                BarmanScenarios,
                BucketPolicyScenarios,
                DumpScenarios,
                OverlayScenarios,
                AdoptionScenarios,
                FailedRestoreScenarios,
                OutsideScenarios,
                RestartingSourceScenarios,
                KilledUpgradeScenarios {

    private static RealCluster cluster;

    @BeforeAll
    static void connect() {
        cluster = RealCluster.connect();
    }

    @AfterEach
    void makeRoom() {
        // A scenario that was skipped has none.
        if (tenantName() != null) {
            cluster.removeTenant(tenantName());
        }
    }

    @AfterAll
    static void cleanUp() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Override
    public Platform platform() {
        return cluster;
    }
}
