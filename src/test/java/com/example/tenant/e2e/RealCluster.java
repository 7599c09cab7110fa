package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.restore.RestoredSnapshots;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.InProcessOperator;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.store.Bucket;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster with real CloudNativePG. It removes what the run created, and touches nothing else. */
final class RealCluster implements Platform, AutoCloseable {
    private static final String ALLOW_DELETE = MetadataKeys.PREFIX + "allow-delete=true";

    private final Kubectl kubectl;
    private final KubernetesClient admin;
    private final S3Server s3;
    private S3Server second;
    private final InProcessOperator operator;
    private final Runnable afterwards;
    private final Map<String, HasMetadata> created = new ConcurrentHashMap<>();
    private final Map<String, LocalPortForward> forwards = new ConcurrentHashMap<>();

    /** The cluster that dev/e2e was given, or else a new k3s. */
    static RealCluster connect() {
        String kubeconfig = System.getenv("E2E_KUBECONFIG");
        if (kubeconfig != null) {
            return new RealCluster(new Kubectl(Path.of(kubeconfig)), () -> {});
        }
        var k3s = new K3s();
        return new RealCluster(k3s.start(), k3s::close);
    }

    private RealCluster(Kubectl kubectl, Runnable afterwards) {
        this.kubectl = kubectl;
        this.afterwards = afterwards;
        this.admin = kubectl.client();
        kubectl.run("get", "crd", "clusters.postgresql.cnpg.io", "objectstores.barmancloud.cnpg.io");
        boolean installed = admin.apps()
                        .deployments()
                        .inNamespace("tenant-system")
                        .withName("tenant-operator")
                        .get()
                != null;
        operator = installed ? null : runOwnOperator();
        s3 = s3Server(Bucket.SECRET_KEY);
    }

    private S3Server s3Server(String secretKey) {
        return new S3Server(kubectl, setting("E2E_S3_IMAGE", "rclone/rclone:1.71"), secretKey);
    }

    static String setting(String name, String fallback) {
        return System.getenv().getOrDefault(name, fallback);
    }

    /** A second operator would act on Tenants that are not the suite's. */
    private InProcessOperator runOwnOperator() {
        String present = kubectl.run(
                "get", "--ignore-not-found", "-o", "name", "crd/tenants.tenant.example.com", "namespace/tenant-system");
        if (!present.isBlank()) {
            throw new IllegalStateException("the cluster has " + present.strip()
                    + " but no Deployment tenant-operator; install the chart, or use a cluster without them");
        }
        kubectl.installWithoutDeployment();
        Kubectl account = kubectl.as("tenant-system", "tenant-operator", Path.of("target/e2e-operator.kubeconfig"));
        var own = new InProcessOperator(
                () -> account,
                Map.of(
                        "ERASURE_WARNING",
                        "5s",
                        "DNS_CIDRS",
                        setting("E2E_DNS_CIDRS", ""),
                        "HTTP_HOST",
                        setting("E2E_HOST_ADDRESS", "127.0.0.1")));
        own.start(Map.of());
        return own;
    }

    /** Null where the chart's operator does the work. */
    InProcessOperator operator() {
        return operator;
    }

    @Override
    public Kubectl kubectl() {
        return kubectl;
    }

    @Override
    public KubernetesClient admin() {
        return admin;
    }

    @Override
    public String image() {
        return setting("E2E_POSTGRES_IMAGE", "ghcr.io/cloudnative-pg/postgresql:17");
    }

    @Override
    public String laterImage() {
        return setting("E2E_LATER_POSTGRES_IMAGE", "ghcr.io/cloudnative-pg/postgresql:18");
    }

    @Override
    public Bucket bucket(String name) {
        return s3.bucket(name);
    }

    @Override
    public synchronized Bucket secondBucket(String name) {
        assumeTrue(
                operator == null || System.getenv("E2E_HOST_ADDRESS") != null,
                "pods must reach the suite's own worker");
        second = second != null ? second : s3Server(Bucket.SECOND_KEY);
        startWorker();
        return second.bucket(name);
    }

    @Override
    public Optional<Snapshots> snapshots() {
        Programs.Result classes = kubectl.attempt("get", "volumesnapshotclasses", "-o", "json");
        return classes.status() != 0
                ? Optional.empty()
                : Json.read(classes.output(), JsonNode.class)
                        .path("items")
                        .valueStream()
                        .flatMap(snapshots -> admin.storage().v1().storageClasses().list().getItems().stream()
                                .filter(storage -> storage.getProvisioner()
                                        .equals(snapshots.path("driver").asText()))
                                .map(storage ->
                                        new Snapshots(storage.getMetadata().getName(), snapshots)))
                        .findFirst();
    }

    @Override
    public int portOf(String namespace, String service) {
        Map<String, String> selector = admin.services()
                .inNamespace(namespace)
                .withName(service)
                .require()
                .getSpec()
                .getSelector();
        Pod pod = admin.pods().inNamespace(namespace).withLabels(selector).list().getItems().stream()
                .filter(io.fabric8.kubernetes.client.readiness.Readiness::isPodReady)
                .findFirst()
                .orElseThrow();
        return forwards.computeIfAbsent(
                        pod.getMetadata().getUid(),
                        uid -> admin.pods().resource(pod).portForward(Cnpg.PORT, InetAddress.getLoopbackAddress(), 0))
                .getLocalPort();
    }

    @Override
    public String onVolume(String namespace, String claim, String script) {
        String pod = "on-volume-" + UUID.randomUUID().toString().substring(0, 8);
        Eventually.holds(() -> kubectl.apply("""
     apiVersion: v1
     kind: Pod
     metadata: {name: %s, namespace: %s}
     spec:
       restartPolicy: Never
       securityContext: {runAsNonRoot: true, runAsUser: 26, fsGroup: 26, seccompProfile: {type: RuntimeDefault}}
       containers:
         - name: shell
           image: %s
           workingDir: /volume
           command: [sh, -ec, %s]
           resources: {requests: {cpu: 10m}}
           securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
           volumeMounts: [{name: volume, mountPath: /volume}]
       volumes: [{name: volume, persistentVolumeClaim: {claimName: %s}}]
     """.formatted(
                        pod, namespace, image(), Json.write("until test -w .; do sleep 1; done; " + script), claim)));
        kubectl.run(
                "wait", "-n", namespace, "--for=jsonpath={.status.phase}=Succeeded", "pod/" + pod, "--timeout=300s");
        String output = kubectl.run("logs", "-n", namespace, pod);
        kubectl.run("delete", "pod", "-n", namespace, pod);
        return output;
    }

    /** There is one cluster, so it is made to forget the archives. The tenant's other objects have gone already. */
    @Override
    public Elsewhere elsewhere(List<TenantArchive> exported) {
        exported.forEach(this::forget);
        return new Elsewhere(this, () -> {});
    }

    @Override
    public boolean snapshotExists(Seal.Snapshot snapshot) {
        String name = "probe-" + UUID.randomUUID();
        Resource<VolumeSnapshotContent> probe = admin.resource(RestoredSnapshots.content(
                new ObjectMetaBuilder().withName(name).build(), snapshot, null, "default", name));
        probe.create();
        try {
            // The driver is asked about the handle, and answers with its size or an error.
            return Eventually.present(() -> {
                JsonNode status = Json.read(
                                kubectl.run("get", "volumesnapshotcontent", name, "-o", "json"), JsonNode.class)
                        .path("status");
                return status.path("readyToUse").asBoolean()
                        ? Boolean.TRUE
                        : status.has("error") ? Boolean.FALSE : null;
            });
        } finally {
            probe.delete();
        }
    }

    @Override
    public void created(HasMetadata object) {
        created.put(object.getKind() + "/" + object.getMetadata().getName(), object);
    }

    /** Gives up the databases of the Tenants that a scenario has left, to make room for the next. */
    void removeTenant(String name) {
        var live = TenantConventions.live(admin);
        Eventually.holds(() -> {
            if (live.get(Tenant.class, null, name) != null) {
                String uids = live.of(Namespace.class, name).stream()
                        .flatMap(namespace ->
                                live.in(Cluster.class, namespace.getMetadata().getName()).stream())
                        .map(cluster -> cluster.getMetadata().getUid())
                        .collect(Collectors.joining(","));
                kubectl.run("annotate", "--overwrite", "tenant", name, MetadataKeys.WAIVE_BACKUP + "=" + uids);
                kubectl.run("delete", "tenant", name, "--timeout=30s");
            }
        });
        live.of(RestoreDrill.class, name).forEach(drill -> admin.resource(drill).delete());
        live.of(TenantArchive.class, name).forEach(this::forget);
        live.inAllNamespaces(PersistentVolume.class).stream()
                .filter(volume -> String.valueOf(MetadataKeys.annotation(volume, MetadataKeys.ARCHIVE))
                        .startsWith(name + "-"))
                .map(volume -> "pv/" + volume.getMetadata().getName())
                .forEach(volume -> {
                    kubectl.attempt("annotate", "--overwrite", volume, ALLOW_DELETE);
                    kubectl.attempt("patch", volume, "-p", "spec: {persistentVolumeReclaimPolicy: Delete}");
                });
        String kept = MetadataKeys.RETAINED_DATA + "," + MetadataKeys.TENANT + "=" + name;
        kubectl.run("annotate", "--overwrite", "secrets", "-n", "tenant-system", "-l", kept, ALLOW_DELETE);
        kubectl.run("delete", "secrets", "-n", "tenant-system", "-l", kept);
    }

    @Override
    public void close() {
        forwards.values().forEach(forward -> Unchecked.run(forward::close));
        created.values().stream()
                .filter(object -> object.getKind().equals("Tenant"))
                .forEach(tenant -> removeTenant(tenant.getMetadata().getName()));
        created.values().forEach(object -> admin.resource(object).delete());
        s3.close();
        Stream.ofNullable(second).forEach(S3Server::close);
        if (operator != null) {
            Eventually.holds(
                    () -> assertThat(admin.resources(RestoreDrill.class).list().getItems())
                            .isEmpty());
            operator.stop();
            operator.stopWorker();
            kubectl.run(
                    "annotate",
                    "crd",
                    "tenants.tenant.example.com",
                    "tenantarchives.tenant.example.com",
                    "databaseoperations.tenant.example.com",
                    ALLOW_DELETE);
            kubectl.feed(Kubectl.manifestsWithoutDeployment(), "delete", "--ignore-not-found", "-f", "-")
                    .orThrow();
        }
        admin.close();
        afterwards.run();
    }

    /** A twin of the default class. */
    @Override
    public String otherStorageClass() {
        StorageClass twin = admin.storage().v1().storageClasses().list().getItems().stream()
                .filter(storage ->
                        "true".equals(MetadataKeys.annotation(storage, "storageclass.kubernetes.io/is-default-class")))
                .findFirst()
                .orElseThrow();
        twin.setMetadata(new ObjectMetaBuilder().withName("tenant-e2e-other").build());
        created(admin.resource(twin).serverSideApply());
        return twin.getMetadata().getName();
    }

    @Override
    public void startWorker() {
        Stream.ofNullable(operator).forEach(InProcessOperator::worker);
    }
}
