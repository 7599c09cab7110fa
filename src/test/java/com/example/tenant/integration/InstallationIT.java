package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.standin.Fault;
import com.example.tenant.standin.Storage;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installing in any order, uninstalling, and failing over. Each test has a control plane of its own. */
class InstallationIT {
    @Test
    void cnpgMayArriveLaterAndInParts() {
        try (var rig = new Rig(new ControlPlane(), new Storage())) {
            rig.startOperator(Map.of());
            Sample tenant = Sample.on(rig).with("postgres: {roles: [{name: reader, login: true}]}");
            assertThat(tenant.apply().await("DatabaseReady", "CrdMissing")).contains("clusters.postgresql.cnpg.io");
            assertThat(tenant.all(ResourceQuota.class)).hasSize(1);

            rig.plane().installExternalCrds(file -> !file.contains("databaseroles"));
            Eventually.holds(
                    () -> assertThat(tenant.cluster().getSpec().getManaged().getRoles())
                            .extracting(role -> role.getName() + " "
                                    + role.getPasswordSecret().getName())
                            .containsExactly("reader db-role-reader"));
            rig.plane().installExternalCrds(file -> file.contains("databaseroles"));
            rig.plane().startControllers();
            rig.startCnpg();
            tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
            assertThat(tenant.all(DatabaseRole.class)).hasSize(1);
            assertThat(tenant.cluster().getSpec().getManaged()).isNull();

            rig.kubectl().run("delete", "crd", "backups.postgresql.cnpg.io");
            Eventually.holds(() -> assertThat(tenant.delete().awaitBlocked("EvidenceUnavailable"))
                    .contains("backups.postgresql.cnpg.io is not installed"));
            tenant.assertVolumeSurvives();
        }
    }

    @Test
    void uninstallingKeepsEverythingAndReinstallingCarriesOnBesideANewerCnpg() {
        var plane = new ControlPlane(
                "--feature-gates=MutatingAdmissionPolicy=true",
                "--runtime-config=admissionregistration.k8s.io/v1beta1=true");
        Consumer<String> helm = arguments -> Programs.run(
                        ("helm --kubeconfig " + plane.kubectl().kubeconfig() + " -n tenant-system " + arguments)
                                .split(" "))
                .orThrow();
        String install =
                "install tenant-operator deploy/helm/tenant-operator --create-namespace --set nodePools.label=pool";
        helm.accept(install);
        // These keep unknown fields, as a newer CNPG's would keep its own.
        plane.installCrds(Path.of("crds/external"), file -> true);
        plane.startControllers();
        try (var rig = new Rig(plane, new Storage(), false)) {
            rig.startCnpg();
            rig.startOperator(Map.of("NODE_POOLS", "true"));
            Sample tenant = Sample.on(rig).with("nodePool: gold").active();
            String uid = tenant.clusterUid();
            assertThat(List.of(tenant.cluster(), tenant.all(Backup.class).get(0)))
                    .allMatch(object -> Json.tree(object).path("status").has("fieldOfANewerVersion"));
            PodSpec application = Json.read(
                            rig.kubectl().run("run", "web", "--image=web", "-n", tenant.namespace(), "-o", "json"),
                            Pod.class)
                    .getSpec();
            assertThat(application.getNodeSelector()).isEqualTo(Map.of("pool", "gold"));
            assertThat(application.getTolerations()).anyMatch(toleration -> "gold".equals(toleration.getValue()));
            assertThat(tenant.child(Pod.class, "db-1").get().getSpec().getNodeSelector())
                    .isEmpty();

            rig.stopOperator();
            helm.accept("uninstall tenant-operator");
            assertThat(rig.kubectl()
                            .attempt("delete", "namespace", tenant.namespace(), "--wait=false")
                            .output())
                    .contains("denied request");
            tenant.assertVolumeSurvives();
            rig.kubectl()
                    .run(
                            "patch",
                            "tenant",
                            tenant.name,
                            "--subresource=status",
                            "--type=merge",
                            "--patch={\"status\": {\"summary\": null}}");
            Eventually.holds(
                    () -> assertThat(Plugin.on(rig.kubectl(), "", "list").succeeded())
                            .containsPattern("Active +\\? .*no summary yet"));

            helm.accept(install);
            rig.renewOperatorToken();
            rig.startOperator(Map.of("NODE_POOLS", "true"));
            assertThat(tenant.with("displayName: Back").active().clusterUid()).isEqualTo(uid);
            assertThat(tenant.delete().awaitGone().newestArchive().seal().basis())
                    .isEqualTo(Seal.Basis.FINAL);
        }
    }

    @Test
    void theStandbyFromTheReleaseArchiveFinishesWhatTheKilledLeaderBegan(@TempDir Path release) {
        try (var rig = Rig.withoutOperator()) {
            Map<String, String> settings =
                    Map.of("LEADER_ELECTION", "true", "LOG_FORMAT", "json", "BACKUP_RETRY", "1s");
            Supplier<String> holder = () -> rig.admin()
                    .leases()
                    .inNamespace("tenant-system")
                    .withName("tenant-operator")
                    .get()
                    .getSpec()
                    .getHolderIdentity();
            Process leader = rig.launchOperator(settings, "-XX:TieredStopAtLevel=1");
            Sample tenant = Sample.on(rig).active();
            String first = holder.get();
            Process standby = rig.launchOperator(Programs.unpackRelease(release), settings, "-XX:TieredStopAtLevel=1");
            try {
                rig.cnpg().fail(tenant.namespace(), Fault.NO_RESTART);
                tenant.delete();
                Eventually.holds(
                        () -> assertThat(ClusterFacts.of(tenant.cluster()).rejectsClients())
                                .isTrue());
                Programs.kill(leader);
                rig.cnpg().mend(tenant.namespace());

                assertThat(tenant.awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
                assertThat(holder.get()).isNotEqualTo(first);
                assertThat(Unchecked.get(() -> Files.readAllLines(rig.operatorLog())))
                        .isNotEmpty()
                        .allMatch(line -> line.startsWith("{") && !line.contains(Platform.Bucket.SECRET_KEY));
            } finally {
                Stream.of(leader, standby).forEach(Programs::kill);
            }
        }
    }
}
