package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The data scenarios against the stand-in, with real PostgreSQL. */
@Order(2) // Its tests wait long, so at the end they would leave the cores idle.
class DataScenariosIT extends DataScenarios {
    /** The end-to-end suite has one cluster, where the original would still be running. */
    @Test
    void anExportOfALiveArchiveIsLostElsewhereAndRestores() {
        Sample tenant = Sample.on(platform());
        tenant.storingIn(platform().bucket(tenant.name)).active().sql("create table kept as select 1");
        Plugin.on(platform().kubectl(), "", "backup", tenant.name).succeeded();
        String export = Plugin.on(platform().kubectl(), "", "archive", "export", tenant.name)
                .succeeded();
        try (Platform.Elsewhere elsewhere = platform().elsewhere(tenant.archives())) {
            Sample moved = tenant.movedTo(elsewhere.platform()).applyClass();
            Plugin.on(elsewhere.platform().kubectl(), export, "archive", "import", "-f", "-")
                    .succeeded();
            Plugin.on(elsewhere.platform().kubectl(), "", "restore", tenant.name, "--timeout", "5m")
                    .succeeded();
            assertThat(moved.sql("select * from kept")).containsExactly("1");
            assertThat(moved.archives())
                    .extracting(archive -> archive.getSpec().phase())
                    .containsExactly(TenantArchive.Phase.LOST, TenantArchive.Phase.LIVE);
        }
    }

    @Override
    public Platform platform() {
        return Rig.shared();
    }
}
