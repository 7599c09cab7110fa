package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.Names;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The packaged operator with leader election, as processes that can be paused and ended. */
class LeadershipIT {
    private static final Map<String, String> SETTINGS = Map.of("LEADER_ELECTION", "true");

    private static String holder(Rig rig) {
        return rig.admin()
                .leases()
                .inNamespace("tenant-system")
                .withName("tenant-operator")
                .get()
                .getSpec()
                .getHolderIdentity();
    }

    @Test
    void aLeaderThatWasPausedWritesNothingMoreAndOneThatIsEndedHandsOverAtOnce() {
        try (var rig = Rig.withoutOperator()) {
            Process paused = rig.launchOperator(SETTINGS, "-XX:TieredStopAtLevel=1");
            Sample tenant = Sample.on(rig).with("postgres: {enabled: false}").active();
            String first = holder(rig);
            Programs.run("sh", "-c", "kill -STOP " + paused.pid()).orThrow();
            Process next = rig.launchOperator(SETTINGS, "-XX:TieredStopAtLevel=1");
            try {
                Eventually.holds(() -> assertThat(holder(rig)).isNotEqualTo(first));
                tenant.with("displayName: Taken over").active();
                next.destroy();
                next.onExit().join();
                assertThat(holder(rig)).as("the lease's holder").isNullOrEmpty();

                tenant.child(ResourceQuota.class, Names.QUOTA).delete();
                Programs.run("sh", "-c", "kill -CONT " + paused.pid()).orThrow();
                assertThat(paused.onExit()).succeedsWithin(Duration.ofSeconds(20));
                assertThat(paused.exitValue()).isOne();
                assertThat(tenant.all(ResourceQuota.class)).isEmpty();
            } finally {
                Stream.of(paused, next).forEach(Programs::kill);
            }
        }
    }
}
