package com.example.tenant.scenario;

import com.example.tenant.rig.InProcessOperator;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;

/** The drill crashes against the stand-in, with real PostgreSQL. */
@Order(1) // Minutes on one thread, which at the end would leave the cores idle.
class DrillCrashScenariosIT extends DrillCrashScenarios {
    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = Rig.withoutOperator();
        rig.startOperator(Map.of());
    }

    @AfterEach
    void leaveAnOperatorRunning() {
        restartOperator();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @Override
    protected Platform platform() {
        return rig;
    }

    @Override
    protected InProcessOperator operator() {
        return rig.operator();
    }
}
