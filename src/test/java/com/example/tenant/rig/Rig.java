package com.example.tenant.rig;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.standin.StandIn;
import com.example.tenant.standin.Storage;
import com.example.tenant.store.Bucket;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A control plane with the project installed, the stand-in for CNPG, and the operator under its shipped account. */
public final class Rig implements Platform, AutoCloseable {
    public static final Map<String, String> SETTINGS = Map.of(
            "BACKUP_START_TIMEOUT",
            "12s",
            "BACKUP_TIMEOUT",
            "15s",
            "RESTART_TIMEOUT",
            "40s",
            "BACKUP_RETRY",
            "1s",
            "CONCURRENT_REMOVALS",
            "50",
            "ERASURE_WARNING",
            "3s",
            "VOLUME_CHECK_INTERVAL",
            "2s",
            "CONCURRENT_DRILLS",
            "4");

    /** Knows only localhost, so that no store that a test's class names is ever looked up or reached. */
    public static final Path HOSTS = Path.of("src/test/resources/hosts").toAbsolutePath();

    private static volatile Rig shared;

    private final ControlPlane plane;
    private Kubectl asOperator;
    private final Storage storage;
    private StandIn cnpg;
    private boolean pooled;
    private final InProcessOperator operator = new InProcessOperator(this::asOperator, SETTINGS);

    public Rig(ControlPlane plane, Storage storage) {
        this(plane, storage, true);
    }

    public Rig(ControlPlane plane, Storage storage, boolean install) {
        this.plane = plane;
        this.storage = storage;
        if (install) {
            plane.kubectl().installWithoutDeployment();
        }
        renewOperatorToken();
    }

    public void renewOperatorToken() {
        asOperator = plane.kubectl()
                .as("tenant-system", "tenant-operator", plane.folder().resolve("operator.kubeconfig"));
    }

    /** All but the operator, on a control plane that no other test uses meanwhile. */
    public static Rig withoutOperator() {
        return pooled(new Storage());
    }

    private static Rig pooled(Storage storage) {
        var rig = new Rig(ControlPlanePool.take(), storage, false);
        rig.pooled = true;
        rig.startCnpg();
        return rig;
    }

    /** For tests that keep to tenants of their own. It runs until the JVM ends. */
    public static synchronized Rig shared() {
        if (shared == null) {
            shared = withoutOperator();
            shared.startOperator(Map.of());
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> Stream.of(shared.plane.folder(), shared.storage.folder())
                            .forEach(folder -> Programs.run("rm", "-rf", folder.toString()))));
        }
        return shared;
    }

    public Rig withCnpg() {
        plane.installExternalCrds(file -> true);
        plane.startControllers();
        startCnpg();
        return this;
    }

    public void startCnpg() {
        cnpg = new StandIn(plane.asCnpg().client(), storage);
    }

    public void startOperator(Map<String, String> settings, Interceptor... interceptors) {
        operator.start(settings, interceptors);
    }

    public void stopOperator() {
        operator.stop();
    }

    public InProcessOperator operator() {
        return operator;
    }

    /** The packaged operator, as a process of its own. */
    public Process launchOperator(Map<String, String> settings, String... jvmFlags) {
        return launchOperator(Path.of("target"), settings, jvmFlags);
    }

    public Process launchOperator(Path folder, Map<String, String> settings, String... jvmFlags) {
        Map<String, String> all = new HashMap<>(Map.of(
                "HTTP_HOST",
                "127.0.0.1",
                "HTTP_PORT",
                "0",
                "KUBECONFIG",
                asOperator.kubeconfig().toString()));
        all.putAll(settings);
        return Programs.start(
                Stream.of(
                                List.of("java", "-Djdk.net.hosts.file=" + HOSTS),
                                List.of(jvmFlags),
                                List.of(
                                        "-jar",
                                        folder.resolve("tenant-operator.jar").toString()))
                        .flatMap(List::stream)
                        .toList(),
                all,
                operatorLog());
    }

    /** What this rig's operator processes printed. The control plane's folder may have served earlier tests. */
    public Path operatorLog() {
        return storage.folder().resolve("operator.log");
    }

    public String get(String path) {
        return get(operator.httpPort(), path);
    }

    public static String get(int port, String path) {
        return Unchecked.get(() -> {
            try (InputStream body =
                    URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
                return new String(body.readAllBytes(), StandardCharsets.UTF_8);
            }
        });
    }

    public ControlPlane plane() {
        return plane;
    }

    public Kubectl asOperator() {
        return asOperator;
    }

    public StandIn cnpg() {
        return cnpg;
    }

    @Override
    public void created(HasMetadata object) {
        if (this == shared && object.getKind().equals("Tenant")) {
            Retirement.afterThisTest(object.getMetadata().getName());
        }
    }

    @Override
    public Kubectl kubectl() {
        return plane.kubectl();
    }

    @Override
    public KubernetesClient admin() {
        return plane.admin();
    }

    @Override
    public String image() {
        return "ghcr.io/cloudnative-pg/postgresql:17";
    }

    @Override
    public String laterImage() {
        return "ghcr.io/cloudnative-pg/postgresql:18";
    }

    @Override
    public Bucket bucket(String name) {
        return storage.bucket(name);
    }

    @Override
    public Bucket secondBucket(String name) {
        startWorker();
        return storage.secondBucket(name);
    }

    @Override
    public Optional<Snapshots> snapshots() {
        return Optional.of(
                new Snapshots(
                        "fast",
                        Sample.yaml(
                                "{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotClass, driver: csi.example.com, deletionPolicy: Delete}")));
    }

    @Override
    public boolean snapshotExists(Seal.Snapshot snapshot) {
        return cnpg.snapshotExists(snapshot.handle());
    }

    @Override
    public String onVolume(String namespace, String claim, String script) {
        return cnpg.onVolume(namespace, claim, script);
    }

    @Override
    public int portOf(String namespace, String service) {
        return cnpg.portOf(namespace, service);
    }

    @Override
    public Elsewhere elsewhere(List<TenantArchive> exported) {
        Rig other = pooled(storage);
        other.startOperator(Map.of());
        return new Elsewhere(other, other::stop);
    }

    private void stop() {
        stopOperator();
        operator.stopWorker();
        if (cnpg != null) {
            cnpg.close();
        }
        if (pooled) {
            ControlPlanePool.giveBack(plane);
        } else {
            plane.close();
        }
    }

    @Override
    public void close() {
        stop();
        storage.destroy();
    }

    @Override
    public String otherStorageClass() {
        return "other";
    }

    @Override
    public void startWorker() {
        operator.worker();
    }
}
