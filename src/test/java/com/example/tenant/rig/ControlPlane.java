package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.Pluralize;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real etcd, kube-apiserver and kube-controller-manager on loopback. It has no node, so no pod ever runs. */
public final class ControlPlane implements AutoCloseable {
    /** The account of CloudNativePG's Helm chart, which no setting of this project's chart names. */
    public static final String CNPG_USER = "system:serviceaccount:cnpg-system:cnpg-cloudnative-pg";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** One for all, since finding the primes takes seconds without the optimizing compiler. */
    private static final KeyPair TOKEN_KEYS =
            Unchecked.get(() -> KeyPairGenerator.getInstance("RSA").generateKeyPair());

    private final Path folder = Unchecked.get(() -> Files.createTempDirectory("tenant-control-plane"));
    private final int etcdPort = Programs.freePort();
    private final int port = Programs.freePort();
    private final List<String> extraFlags;
    private final Process etcd;
    private final Kubectl kubectl;
    private final Kubectl cnpg;
    private final KubernetesClient admin;
    private Process apiServer;
    private Process controllers;

    public ControlPlane(String... apiServerFlags) {
        extraFlags = List.of(apiServerFlags);
        String adminToken = UUID.randomUUID().toString();
        String cnpgToken = UUID.randomUUID().toString();
        write("tokens.csv", adminToken + ",admin,1,system:masters\n" + cnpgToken + "," + CNPG_USER + ",2\n");
        write(
                "sa.key",
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(TOKEN_KEYS.getPrivate().getEncoded())
                        + "\n-----END PRIVATE KEY-----\n");
        kubectl = kubeconfig("kubeconfig", adminToken);
        cnpg = kubeconfig("cnpg.kubeconfig", cnpgToken);
        String client = "http://127.0.0.1:" + etcdPort;
        String peer = "http://127.0.0.1:" + Programs.freePort();
        etcd = start(
                "etcd",
                List.of(
                        "--data-dir=" + folder.resolve("etcd"),
                        "--listen-client-urls=" + client,
                        "--advertise-client-urls=" + client,
                        "--listen-peer-urls=" + peer,
                        "--initial-advertise-peer-urls=" + peer,
                        "--initial-cluster=default=" + peer,
                        "--unsafe-no-fsync"));
        startApiServer();
        admin = kubectl.client();
        admin.resource(new io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder()
                        .withNewMetadata()
                        .withName("stand-in")
                        .endMetadata()
                        .addNewRule()
                        .withApiGroups(
                                "",
                                "apps",
                                "batch",
                                "postgresql.cnpg.io",
                                "barmancloud.cnpg.io",
                                "snapshot.storage.k8s.io")
                        .withResources("*")
                        .withVerbs("*")
                        .endRule()
                        .build())
                .create();
        kubectl.run("create", "clusterrolebinding", "stand-in", "--clusterrole=stand-in", "--user=" + CNPG_USER);
    }

    private Kubectl kubeconfig(String name, String token) {
        return new Kubectl(write(name, """
            apiVersion: v1
            kind: Config
            clusters: [{name: local, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
            users: [{name: user, user: {token: %s}}]
            contexts: [{name: local, context: {cluster: local, user: user}}]
            current-context: local
            """.formatted(port, folder.resolve("certs/apiserver.crt"), token)));
    }

    private void startApiServer() {
        List<String> flags = new ArrayList<>(List.of(
                "--etcd-servers=http://127.0.0.1:" + etcdPort,
                "--cert-dir=" + folder.resolve("certs"),
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--token-auth-file=" + folder.resolve("tokens.csv"),
                "--authorization-mode=RBAC",
                "--service-account-key-file=" + folder.resolve("sa.key"),
                "--service-account-signing-key-file=" + folder.resolve("sa.key"),
                "--service-account-issuer=https://kubernetes.default.svc",
                // On loopback, so that a request to a Service's address never leaves the machine.
                "--service-cluster-ip-range=127.96.0.0/16",
                "--enable-priority-and-fairness=false",
                "--disable-admission-plugins=ServiceAccount"));
        flags.addAll(extraFlags);
        apiServer = start("kube-apiserver", flags);
        Eventually.holds(
                () -> assertThat(kubectl.attempt("get", "--raw", "/readyz").output())
                        .as("kube-apiserver; its log is in %s", folder)
                        .isEqualTo("ok"));
    }

    public void restartApiServer() {
        Programs.kill(apiServer);
        startApiServer();
    }

    /** The garbage collector looks for new kinds only twice a minute, so CRDs are best installed before this. */
    public void startControllers(String... flags) {
        List<String> all = new ArrayList<>(
                List.of(
                        "--kubeconfig=" + kubectl.kubeconfig(),
                        "--leader-elect=false",
                        "--secure-port=0",
                        "--use-service-account-credentials",
                        "--kube-api-qps=500",
                        "--kube-api-burst=1000",
                        "--horizontal-pod-autoscaler-sync-period=1s",
                        "--controllers=garbagecollector,namespace,resourcequota,clusterrole-aggregation,pvc-protection,pv-protection,horizontalpodautoscaling"));
        all.addAll(List.of(flags));
        controllers = start("kube-controller-manager", all);
        Eventually.holds(() -> assertThat(
                        admin.rbac().clusterRoles().withName("admin").get().getRules())
                .isNotEmpty());
    }

    /** The upstream CRDs if UPSTREAM_CRDS names a folder of them, or else the subsets in crds/external/. */
    public void installExternalCrds(Predicate<String> fileName) {
        installCrds(Path.of(System.getenv().getOrDefault("UPSTREAM_CRDS", "crds/external")), fileName);
    }

    public void installCrds(Path source, Predicate<String> fileName) {
        List<String> files = Stream.of(source.toFile().list())
                .filter(name -> name.endsWith(".yaml"))
                .filter(fileName)
                .map(name -> "--filename=" + source.resolve(name))
                .toList();
        kubectl.run(Stream.concat(Stream.of("create"), files.stream()).toArray(String[]::new));
        kubectl.awaitEstablished(files);
    }

    /** Writes straight to etcd, so the object keeps its UID, status and times, and passes no schema of today's. */
    public void store(JsonNode object) {
        var type = Json.as(object, GenericKubernetesResource.class);
        String group = type.getApiVersion().replaceFirst("/?v[0-9].*", "");
        String key = Stream.of(
                        "/registry",
                        group.matches("batch|(networking|rbac.authorization).k8s.io") ? "" : group,
                        Pluralize.toPlural(type.getKind().toLowerCase(Locale.ROOT)),
                        object.at("/metadata/namespace").asText(),
                        type.getMetadata().getName())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
        askEtcd("put", Map.of("key", key.getBytes(StandardCharsets.UTF_8), "value", Json.bytes(object)));
    }

    /** Its archives first, so that none is marked lost; then its namespaces with all that is in them, and its Events. */
    void dropAllOf(String tenant) {
        Set<String> keys = revisions().keySet();
        for (String kinds : List.of(
                "tenant.example.com/tenantarchives/%s-.*", ".*/%s-[^/]*/[^/]+", "(namespaces|events/default)/%s-.*")) {
            keys.stream()
                    .filter(Pattern.compile("/registry/" + kinds.formatted(tenant))
                            .asMatchPredicate())
                    .forEach(this::drop);
        }
    }

    /** The revision at which each object was last written, by its key. */
    Map<String, String> revisions() {
        return askEtcd(
                        "range",
                        Map.of(
                                "key",
                                "/registry/".getBytes(StandardCharsets.UTF_8),
                                "range_end",
                                "/registry0".getBytes(StandardCharsets.UTF_8),
                                "keys_only",
                                true))
                .path("kvs")
                .valueStream()
                .collect(Collectors.toMap(
                        entry -> new String(
                                Base64.getDecoder().decode(entry.path("key").asText()), StandardCharsets.UTF_8),
                        entry -> entry.path("mod_revision").asText()));
    }

    /** Past finalizers and the guard. */
    void drop(String key) {
        askEtcd("deleterange", Map.of("key", key.getBytes(StandardCharsets.UTF_8)));
    }

    private JsonNode askEtcd(String verb, Map<String, Object> body) {
        var request = java.net.http.HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + etcdPort + "/v3/kv/" + verb))
                .POST(java.net.http.HttpRequest.BodyPublishers.ofString(Json.write(body)))
                .build();
        JsonNode answer = Json.read(
                Unchecked.get(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()))
                        .body(),
                JsonNode.class);
        assertThat(answer.at("/header/revision").isMissingNode())
                .as("%s", answer)
                .isFalse();
        return answer;
    }

    public Kubectl kubectl() {
        return kubectl;
    }

    public Kubectl asCnpg() {
        return cnpg;
    }

    public KubernetesClient admin() {
        return admin;
    }

    /** What the API server, etcd and the controllers have used so far. */
    public Duration cpu() {
        return Stream.of(controllers, apiServer, etcd)
                .filter(Objects::nonNull)
                .map(process -> process.info().totalCpuDuration().orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }

    public Path folder() {
        return folder;
    }

    private Path write(String name, String text) {
        return Unchecked.get(() -> Files.writeString(folder.resolve(name), text));
    }

    private Process start(String program, List<String> flags) {
        return Programs.start(
                Stream.concat(Stream.of(program), flags.stream()).toList(),
                // Collecting seldom saves CPU. Without the limit, the API server of 10,000 tenants grows past 20 GiB.
                Map.of("GOGC", "400", "GOMEMLIMIT", "12GiB"),
                folder.resolve(program + ".log"));
    }

    @Override
    public void close() {
        admin.close();
        Stream.of(controllers, apiServer, etcd).filter(Objects::nonNull).forEach(Programs::kill);
        Programs.run("rm", "-rf", folder.toString());
    }
}
