package com.example.tenant.scenario;

import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;

/** The data scenarios against the stand-in, with real PostgreSQL. */
class DataScenariosIT extends DataScenarios {
    @Override
    protected Platform platform() {
        return Rig.shared();
    }
}
