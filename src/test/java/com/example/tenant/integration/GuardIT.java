package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.example.tenant.tenancy.Peers;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways around the gate. Each is tried with the operator up and down. */
@Execution(ExecutionMode.SAME_THREAD)
class GuardIT {
    private static final String ALLOW = "tenant.example.com/allow-delete=true";
    private static final String CLUSTER = "clusters.postgresql.cnpg.io/db";

    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = Rig.withoutOperator();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void startOperator() {
        rig.stopOperator();
        rig.startOperator(Map.of());
    }

    private static Programs.Result kubectl(Sample tenant, String command) {
        return rig.kubectl()
                .attempt((command.replace("TENANT", tenant.name).replace("NAMESPACE", tenant.namespace()) + " -n "
                                + tenant.namespace())
                        .split(" "));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyWayAroundTheGateIsRefusedWithAdvice(boolean operatorUp) {
        Sample tenant = Sample.on(rig).with("adminUsers: [lead]").active();
        if (!operatorUp) {
            rig.stopOperator();
        }
        Map<String, String> refusals = new LinkedHashMap<>();
        Stream.of("", " --cascade=foreground", " --dry-run=server").forEach(how -> {
            refusals.put("delete namespace NAMESPACE" + how, "drop the environment");
            refusals.put("delete " + CLUSTER + how, "postgres.enabled");
        });
        Stream.of(
                        "delete objectstore db",
                        "delete secret backup-TENANT --as lead",
                        "delete pvc db-1 --as lead",
                        "delete pvc db-1 --as " + ControlPlane.CNPG_USER)
                .forEach(command -> refusals.put(command, "postgres.enabled"));
        Stream.of(
                        "tenants.tenant.example.com",
                        "tenantarchives.tenant.example.com",
                        "clusters.postgresql.cnpg.io",
                        "objectstores.barmancloud.cnpg.io")
                .forEach(crd -> refusals.put("delete crd " + crd, "delete the Tenants"));
        Stream.of(
                        "label pvc db-1 cnpg.io/cluster- --as lead",
                        "label pvc db-1 cnpg.io/instanceRole- --as lead",
                        "patch pvc db-1 --type merge -p {\"metadata\":{\"ownerReferences\":null}} --as lead",
                        "label secret backup-TENANT managed-by- --as lead",
                        "label " + CLUSTER + " managed-by-",
                        "annotate " + CLUSTER + " tenant.example.com/archive-",
                        "label namespace NAMESPACE tenant-id-",
                        "label namespace NAMESPACE tenant.example.com/ephemeral=true",
                        "annotate namespace NAMESPACE tenant.example.com/cluster-",
                        "label tenantarchive " + tenant.archiveName(0) + " tenant-id-")
                .forEach(command -> refusals.put(command, "protect a tenant's data"));
        refusals.put("delete tenantarchive " + tenant.archiveName(0), "export it first");
        refusals.put("delete tenant TENANT --cascade=orphan", "policy to Retain");
        refusals.put("annotate pvc db-1 " + ALLOW + " --as lead", "ask a cluster administrator");

        refusals.forEach((command, advice) -> assertThat(
                        kubectl(tenant, command + (command.startsWith("delete") ? " --wait=false" : ""))
                                .output())
                .as(command)
                .contains("denied request", advice));
        assertThat(rig.kubectl()
                        .attempt(
                                "delete",
                                "--raw",
                                "/api/v1/namespaces/" + tenant.namespace() + "/persistentvolumeclaims",
                                "--as",
                                "lead")
                        .output())
                .contains("holds a tenant's database");
        tenant.assertVolumeSurvives();
    }

    @ParameterizedTest
    @CsvSource({"background, true", "background, false", "foreground, true", "foreground, false"})
    void deletingTheTenantInAnyWayOrTakingItsFinalizerOffKeepsTheVolume(String cascade, boolean operatorUp) {
        Sample tenant = Sample.on(rig).active();
        String uid = tenant.clusterUid();
        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_FAILS);
        if (!operatorUp) {
            rig.stopOperator();
        }
        kubectl(tenant, "delete tenant TENANT --wait=false --cascade=" + cascade)
                .orThrow();
        if (operatorUp) {
            tenant.awaitBlocked("BackupFailed");
        }
        Eventually.holds(() -> assertThat(tenant.tenant().getFinalizers()).containsExactly(MetadataKeys.FINALIZER));
        tenant.assertVolumeSurvives();

        // It goes when the garbage collector has dealt with all that the Tenant owned.
        ConfigMap owned = new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(tenant.name)
                .endMetadata()
                .build();
        owned.getMetadata()
                .setOwnerReferences(List.of(new OwnerReference(
                        "tenant.example.com/v1",
                        null,
                        null,
                        "Tenant",
                        tenant.name,
                        tenant.tenant().uid())));
        rig.admin().resource(owned).create();
        kubectl(tenant, "patch tenant TENANT --type merge -p {\"metadata\":{\"finalizers\":null}}")
                .orThrow();
        tenant.awaitGone();
        Eventually.holds(() -> assertThat(rig.admin().resource(owned).get()).isNull());
        assertThat(List.<HasMetadata>of(
                        rig.admin().namespaces().withName(tenant.namespace()).require(), tenant.cluster()))
                .allMatch(object -> !object.isMarkedForDeletion()
                        && object.getMetadata().getOwnerReferences().isEmpty());
        tenant.assertVolumeSurvives();
        assertThat(tenant.clusterUid()).isEqualTo(uid);
    }

    @Test
    void aProtectedTenantCannotBeDeletedAndARetainedOneCanBeOrphaned() {
        Sample tenant = Sample.on(rig)
                .with("environments: [{name: default, deletion: {protected: true}}]")
                .active();
        assertThat(kubectl(tenant, "delete tenant TENANT --wait=false").output())
                .contains("this Tenant is protected");
        tenant.with("{deletion: {policy: Retain}, environments: [{name: default}]}")
                .active();
        kubectl(tenant, "delete tenant TENANT --cascade=orphan").orThrow();
        tenant.assertVolumeSurvives();
    }

    @Test
    void theGuardLeavesEverythingElseAlone() {
        Sample tenant = Sample.on(rig)
                .withClass("instances: 2")
                .with("adminUsers: [lead]")
                .active();
        for (String labels : List.of("", "cnpg.io/cluster: mine")) {
            rig.kubectl()
                    .apply(
                            "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: uploads, namespace: %s, labels: {%s}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
                                    .formatted(tenant.namespace(), labels));
            kubectl(tenant, "delete pvc uploads --as lead").orThrow();
        }
        Stream.of(
                        "delete secret db-app --wait=false --as lead",
                        "label pvc db-1 team=a --as lead",
                        "label namespace NAMESPACE team=a",
                        "create namespace TENANT-unrelated",
                        "delete namespace TENANT-unrelated --wait=false")
                .forEach(command -> kubectl(tenant, command).orThrow());

        tenant.withClass("instances: 1").active();
        Eventually.holds(
                () -> assertThat(tenant.all(PersistentVolumeClaim.class)).hasSize(1));
    }

    @Test
    void onlyAClusterAdministratorLiftsTheGuard() {
        Sample tenant = Sample.on(rig).active();
        kubectl(tenant, "create rolebinding root --clusterrole=cluster-admin --user=local")
                .orThrow();
        Eventually.holds(() -> assertThat(kubectl(tenant, "annotate pvc db-1 " + ALLOW + " --as local")
                        .output())
                .contains("ask a cluster administrator"));
        kubectl(tenant, "annotate pvc db-1 " + ALLOW).orThrow();
        kubectl(tenant, "delete pvc db-1").orThrow();
        assertThat(tenant.all(PersistentVolumeClaim.class)).isEmpty();
    }

    @Test
    void aMissingGuardIsReportedWithoutDegradingTheTenant() {
        Sample tenant = Sample.on(rig).active();
        rig.kubectl().run("delete", "validatingadmissionpolicybinding", "tenant-guard-archives");
        assertThat(tenant.await("GuardActive", "GuardMissing")).contains("tenant-guard-archives");
        assertThat(tenant.status().phase()).isEqualTo(TenantStatus.Phase.ACTIVE);
        rig.kubectl().installWithoutDeployment();
        tenant.await("GuardActive", "AsDesired");
    }

    @Test
    void cnpgIsKnownByItsRightsUnderAnyNameAndNoOneElseGainsThem() {
        Sample tenant = Sample.on(rig).withClass("instances: 2").active();
        String cnpg = "system:serviceaccount:operators:renamed";
        String everything = "system:serviceaccount:argocd:controller";
        String local = "system:serviceaccount:" + tenant.namespace() + ":default";
        Stream.of(
                        "create clusterrole renamed --verb=get,update,patch,delete --resource=persistentvolumeclaims,clusters.postgresql.cnpg.io/finalizers",
                        "create clusterrolebinding renamed --clusterrole=renamed --user=" + cnpg + " --user=person",
                        "create clusterrolebinding everything --clusterrole=cluster-admin --user=" + everything,
                        "create rolebinding root --clusterrole=cluster-admin --user=" + local)
                .forEach(command -> kubectl(tenant, command).orThrow());
        List<String> cnpgsWork = List.of(
                "label pvc db-1 cnpg.io/instanceRole=replica --overwrite --dry-run=server --as ",
                "delete pvc db-2 --dry-run=server --as ");
        cnpgsWork.forEach(command ->
                Eventually.holds(() -> kubectl(tenant, command + cnpg).orThrow()));
        assertThat(kubectl(tenant, "delete pvc db-1 --as " + cnpg).output()).contains("denied request");
        for (String other :
                List.of(everything, local, "person", "system:serviceaccount:kube-system:generic-garbage-collector")) {
            cnpgsWork.forEach(
                    command -> assertThat(kubectl(tenant, command + other).output())
                            .as(other)
                            .contains("denied request"));
        }
    }

    @Test
    void cnpgsPodsAreFoundThroughItsWebhookWhereverTheyRun() {
        Sample tenant = Sample.on(rig).active();
        rig.kubectl().apply("""
        apiVersion: v1
        kind: Service
        metadata: {name: cnpg-webhook, namespace: default}
        spec: {selector: {app.kubernetes.io/name: renamed}, ports: [{port: 443}]}
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: cnpg-abcde}
        webhooks:
          - {name: vcluster.cnpg.io, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: cnpg-webhook, namespace: default}}}
        """);
        Eventually.holds(() -> assertThat(tenant.child(NetworkPolicy.class, Names.DATABASE_POLICY)
                        .get()
                        .getSpec()
                        .getIngress()
                        .get(0)
                        .getFrom())
                .contains(Peers.podsIn("default", Peers.labelled("app.kubernetes.io/name", "renamed"))));
    }
}
