package com.example.tenant.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.rig.InProcessOperator;
import com.example.tenant.rig.Platform;
import com.example.tenant.scenario.DrillCrashScenarios;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Isolated;

/** The drill crashes against real CloudNativePG. They stop the operator, so nothing else runs meanwhile. */
@Isolated
class DrillCrashScenariosE2E extends DrillCrashScenarios {
    private static RealCluster cluster;

    @BeforeAll
    static void connect() {
        cluster = RealCluster.connect();
        assumeTrue(cluster.operator() != null, "the chart's operator is not the suite's to stop");
    }

    @AfterEach
    void makeRoom() {
        restartOperator();
        cluster.removeTenant(tenant.name);
    }

    @AfterAll
    static void cleanUp() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Override
    protected Platform platform() {
        return cluster;
    }

    @Override
    protected InProcessOperator operator() {
        return cluster.operator();
    }
}
