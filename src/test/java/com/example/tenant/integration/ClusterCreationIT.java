package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Wiretap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What is looked at once more just before a Cluster is made. */
class ClusterCreationIT {
    @Test
    void aClassThatIsEditedDuringThePassStillCountsAndAFolderWithWalIsNotWrittenOver() {
        try (var rig = Rig.withoutOperator()) {
            Sample edited = Sample.on(rig).withClass("{storage: {size: 9Gi}, backup: {inspection: 'Off'}}");
            Sample occupied = Sample.on(rig);
            Platform.Bucket bucket = rig.bucket(occupied.name);
            var pending = new AtomicBoolean(true);
            try (var tap = new Wiretap(rig.asOperator(), (method, uri) -> {
                if (method.equals("POST")
                        && uri.getPath().endsWith(edited.namespace() + "/limitranges")
                        && pending.getAndSet(false)) {
                    edited.withClass("storage: {size: 2Gi}").applyClass();
                }
                return method.equals("POST") && uri.getPath().endsWith(occupied.namespace() + "/clusters")
                        ? Wiretap.Fate.CONFLICT
                        : Wiretap.Fate.SENT;
            })) {
                rig.startOperator(Map.of(), tap);
                occupied.storingIn(bucket).apply();
                edited.apply();

                assertThat(Eventually.present(edited::cluster)
                                .getSpec()
                                .getStorage()
                                .getSize())
                        .isEqualTo("2Gi");
                Eventually.holds(() -> assertThat(occupied.archives()).hasSize(1));
                rig.stopOperator();
            }
            String wals = "tenants/%s/default/%s/wals/0000000100000000"
                    .formatted(occupied.name, occupied.newestArchive().serverName());
            bucket.shell("mkdir -p %1$s && echo theirs > %1$s/000000010000000000000001".formatted(wals));
            rig.startOperator(Map.of());

            assertThat(occupied.await("DatabaseReady", "FolderNotEmpty")).contains("has WAL already");
            assertThat(occupied.cluster()).isNull();
        }
    }
}
