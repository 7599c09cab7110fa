package com.example.tenant.e2e;

import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import com.example.tenant.scenario.DataScenarios;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** The data scenarios against real CloudNativePG. dev/e2e runs them. */
class DataScenariosE2E extends DataScenarios {
    private static K3s k3s;
    private static RealCluster cluster;

    @BeforeAll
    static void connect() {
        String kubeconfig = System.getenv("E2E_KUBECONFIG");
        if (kubeconfig == null) {
            k3s = new K3s();
        }
        cluster = new RealCluster(k3s != null ? k3s.start() : new Kubectl(Path.of(kubeconfig)));
    }

    @AfterEach
    void makeRoom() {
        cluster.removeTenant(tenantName());
    }

    @AfterAll
    static void cleanUp() {
        if (cluster != null) {
            cluster.close();
        }
        if (k3s != null) {
            k3s.close();
        }
    }

    @Override
    protected Platform platform() {
        return cluster;
    }
}
