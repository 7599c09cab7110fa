package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.cli.Plugin;
import com.example.tenant.drill.DrillObjects;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Crashes;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.InProcessOperator;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Drills whose operator dies. Each scenario begins with a tenant that has one row, and no operator running. */
@Execution(ExecutionMode.SAME_THREAD)
public abstract class DrillCrashScenarios {
    protected Sample tenant;
    private Crashes crashes;
    private LiveView live;

    protected abstract Platform platform();

    protected abstract InProcessOperator operator();

    @BeforeEach
    void provision() {
        live = TenantConventions.live(platform().admin());
        crashes = new Crashes(operator());
        tenant = Sample.on(platform());
        tenant.storingIn(platform().bucket(tenant.name)).active().sql("create table kept as select 1");
        Plugin.on(platform().kubectl(), "", "backup", tenant.name).succeeded();
        operator().stop();
    }

    protected void restartOperator() {
        operator().stop();
        operator().start(Map.of());
    }

    @Test
    void drillsEndCleanThoughTheOperatorIsStoppedAgainAndAgain() {
        String sound = create("sound", "select count(*) = 1 from kept");
        String failing = create("failing", "select false");

        crashes.repeatedlyUntil(() -> isTidied(sound) && isTidied(failing));

        assertThat(drill(sound).getStatus().phase()).isEqualTo(RestoreDrill.Phase.PASSED);
        assertThat(drill(failing).getStatus().message()).contains("the query returned false");
        assertThat(crashes.writes()).anyMatch(write -> write.matches("POST .*/secrets"));
        assertNothingIsLeft();
        assertTenantIsWhole();
    }

    @Test
    void aDrillDeletedAtAnyStepWhileTheOperatorIsDownLeavesNothing() {
        boolean copyWasMade = false;
        for (int writes = 1; !copyWasMade; writes += Crashes.WRITES_BETWEEN) {
            assertThat(writes).as("writes until the copy is made").isLessThan(20);
            String name = create("step" + writes, "select true");
            String scratch = new DrillObjects(drill(name)).namespace();
            BooleanSupplier hasCopy = () -> live.get(Cluster.class, scratch, "db") != null;
            crashes.afterWrites(writes, hasCopy);
            copyWasMade = hasCopy.getAsBoolean();

            deleteWhileDown(name);

            assertNothingIsLeft();
        }
        assertTenantIsWhole();
    }

    @Test
    void theCleanUpSparesATenantsNamespaceThatPassesForTheDrills() {
        String name = create("forged", "select true");
        crashes.repeatedlyUntil(() -> Drills.phase(drill(name)) == RestoreDrill.Phase.RESTORING);
        Kubectl kubectl = platform().kubectl();
        kubectl.run(
                "label",
                "namespace",
                tenant.namespace(),
                MetadataKeys.DRILL_UID + "=" + drill(name).getMetadata().getUid());
        kubectl.run("annotate", "namespace", tenant.namespace(), MetadataKeys.DRILL + "=" + name);
        kubectl.run(
                "patch",
                "restoredrill",
                name,
                "--subresource=status",
                "--type=merge",
                "--patch={\"status\": {\"namespace\": \"%s\"}}".formatted(tenant.namespace()));

        deleteWhileDown(name);

        assertTenantIsWhole();
    }

    private String create(String suffix, String query) {
        RestoreDrill drill = Json.as(
                Map.of(
                        "metadata", Map.of("name", tenant.name + "-" + suffix),
                        "spec", Map.of("archive", tenant.archiveName(0), "query", query)),
                RestoreDrill.class);
        platform().created(drill);
        return platform().admin().resource(drill).create().getMetadata().getName();
    }

    private RestoreDrill drill(String name) {
        return live.get(RestoreDrill.class, null, name);
    }

    private boolean isTidied(String name) {
        RestoreDrill drill = drill(name);
        return Drills.phase(drill).ended() && drill.getStatus().namespace() == null;
    }

    /** Returns once a new operator has let the drill go, and has been stopped again. */
    private void deleteWhileDown(String name) {
        platform().kubectl().run("delete", "restoredrill", name, "--wait=false");
        restartOperator();
        Eventually.holds(() -> assertThat(drill(name)).isNull());
        operator().stop();
    }

    private void assertNothingIsLeft() {
        assertThat(platform()
                        .kubectl()
                        .run(
                                "get",
                                "namespaces,secrets",
                                "-A",
                                "-o",
                                "name",
                                "-l",
                                MetadataKeys.DRILL_UID + ",!" + MetadataKeys.TENANT))
                .isBlank();
    }

    private void assertTenantIsWhole() {
        assertThat(live.get(Namespace.class, null, tenant.namespace()).isMarkedForDeletion())
                .isFalse();
        tenant.assertVolumeSurvives();
        assertThat(tenant.sql("select * from kept")).containsExactly("1");
    }
}
