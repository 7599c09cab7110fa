package com.example.tenant.scenario;

import com.example.tenant.rig.InProcessOperator;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** The drill crashes against the stand-in, with real PostgreSQL. */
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
