package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Specs;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The Clusters and claims that may be deleted without a backup. */
class ScratchClearancesTest {
    private final World world = new World();

    private static Cluster labelledAsCopy(String name) {
        return Specs.of(Cluster.class, """
                metadata:
                  name: %s
                  creationTimestamp: '2026-03-01T12:00:00Z'
                  labels: {%s: copy, %s: of-the-copy}
                """.formatted(name, MetadataKeys.COMPONENT, MetadataKeys.COPY_UID));
    }

    private static Optional<Clearance> ofClaim(ObjectRef claim, boolean borrowed) {
        return ScratchClearances.lent(new VolumeFacts(claim, "db", false, null, false, null, null, borrowed));
    }

    @Test
    void aCopyIsClearedOnceAndADatabaseWithACopysLabelsNever() {
        Cluster copy = labelledAsCopy(CopyClusters.name("of-the-copy"));

        assertThat(ScratchClearances.copy(copy).map(Clearance::rule)).contains(Clearance.Rule.DATABASE_COPY);
        assertThat(ScratchClearances.copy(labelledAsCopy("db"))).isEmpty();
        copy.getMetadata().setDeletionTimestamp(world.now.toString());
        assertThat(ScratchClearances.copy(copy)).isEmpty();
    }

    @Test
    void aClaimOnARetainedVolumeIsClearedOnlyWhileNoClusterHasTakenIt() {
        ObjectRef claim = world.ref(PersistentVolumeClaim.class, "env", "db-1");

        assertThat(ofClaim(claim, true).orElseThrow().onlyIfUnchanged()).isTrue();
        assertThat(ofClaim(claim, true).orElseThrow().ground()).contains("its volume is retained");
        assertThat(ofClaim(claim, false)).isEmpty();
        assertThat(ofClaim(World.changed(claim, null, List.of("cluster")), true))
                .isEmpty();
        assertThat(ofClaim(World.changed(claim, world.now, List.of()), true)).isEmpty();
    }
}
