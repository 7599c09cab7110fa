package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.standin.Storage;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A fresh control plane with numbered tenants, and the packaged operator as a process of its own. */
final class Fleet implements AutoCloseable {
    static final Duration TIMEOUTS = Duration.ofHours(1);
    static final List<String> THREE = List.of("dev", "test", "prod");
    /** A large fleet does not fit into one request's time limit. */
    static final long PAGE = 500;

    /** Requests are counted by flow schema. */
    final Rig rig = new Rig(new ControlPlane("--enable-priority-and-fairness=true"), new Storage());

    final RequestCounter requests = new RequestCounter(rig.kubectl());
    final PlainClient plain = new PlainClient(rig.kubectl().config());
    private final int httpPort = Programs.freePort();
    private Path release = Path.of("");
    private String memoryLimit = "512m";
    private Process operator;
    private SharedIndexInformer<Tenant> tenants;

    /** With a store that nothing answers for, which the operator therefore goes without. */
    Fleet() {
        this("http://s3.storage.svc:9000");
    }

    Fleet(String endpoint) {
        rig.plane().installExternalCrds(file -> true);
        rig.plane().startControllers();
        requests.install();
        rig.kubectl().apply("""
            apiVersion: tenant.example.com/v1
            kind: PostgresClass
            metadata: {name: default}
            spec:
              imageName: ghcr.io/cloudnative-pg/postgresql:17
              storage: {size: 1Gi}
              backup:
                sharedCredentials: true
                objectStore:
                  destinationPath: s3://backups/tenants
                  endpointURL: %s
                  s3Credentials: {accessKeyId: {name: bucket, key: ID}, secretAccessKey: {name: bucket, key: KEY}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: bucket, namespace: tenant-system}, stringData: {ID: %s, KEY: %s}}
            """.formatted(endpoint, Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY));
    }

    static String name(int number) {
        return "tenant%04d".formatted(number);
    }

    /** {@code checkout} is another release's, with its jar built. */
    Fleet running(Path checkout) {
        release = checkout;
        return this;
    }

    Fleet limitedTo(String memory) {
        memoryLimit = memory;
        return this;
    }

    /** With the chart's JVM flags, and the heap that they give under the memory limit. */
    Fleet startOperator() {
        return startOperator(Map.of());
    }

    Fleet startOperator(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        settings.putAll(Map.of("HTTP_PORT", String.valueOf(httpPort), "LEADER_ELECTION", "true"));
        // Or a store that is not there would be tried again, with a write, while requests are counted.
        settings.put("BACKUP_RETRY", "6h");
        String manifests = Unchecked.get(() -> Files.readString(release.resolve("deploy/install.yaml")));
        String flags = find(manifests, ".*JAVA_TOOL_OPTIONS, value: \"(.*)\"");
        if (manifests.contains("MALLOC_ARENA_MAX")) {
            settings.put("MALLOC_ARENA_MAX", find(manifests, ".*MALLOC_ARENA_MAX, value: \"(.*)\""));
        }
        operator = rig.launchOperator(
                release.resolve("target"),
                settings,
                (flags + " -XX:MaxRAM=" + memoryLimit + " " + System.getProperty("operatorFlags", ""))
                        .strip()
                        .split(" "));
        await(() -> assertThat(Rig.get(httpPort, "/readyz")).isNotNull());
        return this;
    }

    void stopOperator() {
        operator.destroy();
        operator.onExit().join();
    }

    /** Returns how long it took until each new Tenant's status listed all that it was given. */
    Duration onboard(int count, List<String> environments, boolean databases) {
        if (tenants == null) {
            tenants = rig.admin().resources(Tenant.class).withLimit(PAGE).inform();
        }
        int first = tenants.getStore().list().size();
        long start = System.nanoTime();
        plain.inParallel(
                count,
                number -> plain.create(
                        "apis/tenant.example.com/v1/tenants",
                        Json.write(Map.of(
                                "apiVersion",
                                "tenant.example.com/v1",
                                "kind",
                                "Tenant",
                                "metadata",
                                Map.of("name", name(first + number)),
                                "spec",
                                Map.of(
                                        "displayName", "Benchmark",
                                        "namespacePrefix", name(first + number),
                                        "adminUsers", List.of("lead"),
                                        "environments",
                                                environments.stream()
                                                        .map(name -> Map.of("name", name))
                                                        .toList(),
                                        "postgres", Map.of("enabled", databases))))));
        // No database starts here, so in a long run the first Tenants are Degraded before the last are made.
        awaitTenants(
                first + count,
                status -> status.phase() == TenantStatus.Phase.ACTIVE
                        || Optionals.orEmpty(status.postgres()).size() == environments.size());
        return Duration.ofNanos(System.nanoTime() - start);
    }

    void awaitBackedUp() {
        awaitTenants(
                tenants.getStore().list().size(),
                status -> status.phase() == TenantStatus.Phase.ACTIVE
                        && Optionals.orEmpty(status.postgres()).stream()
                                .allMatch(database -> database.lastGoodBackup() != null));
        awaitQuiet();
    }

    void awaitTenants(int count, Predicate<TenantStatus> done) {
        await(() -> assertThat(tenants.getStore().list().size() == count
                        && tenants.getStore().list().stream()
                                .map(TenantStatus::of)
                                .allMatch(done))
                .isTrue());
    }

    /** Returns once the operator has begun no pass and sent no request for three seconds. */
    void awaitQuiet() {
        // A scrape of a large fleet is work for the operator, so it is asked seldom.
        var last = new AtomicLong(-1);
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(3))
                .atMost(TIMEOUTS)
                .until(() -> {
                    long now = reconciles() + requests.now().busy();
                    return last.getAndSet(now) == now;
                });
    }

    /** Gives up at once if the operator has died. */
    void await(Runnable assertion) {
        Eventually.within(TIMEOUTS, () -> {
            if (operator.isAlive()) {
                assertion.run();
            }
        });
        assertThat(operator.isAlive())
                .withFailMessage(() -> "the operator ended: "
                        + Programs.run("tail", rig.operatorLog().toString()).output())
                .isTrue();
    }

    long reconciles() {
        return Math.round(Double.parseDouble(find(Rig.get(httpPort, "/metrics"), "tenant_reconcile_total (\\S+)")));
    }

    /** What is left after a full collection. */
    long liveHeapMebibytes() {
        String histogram = Programs.run("jcmd", String.valueOf(operator.pid()), "GC.class_histogram")
                .orThrow();
        return Long.parseLong(find(histogram, "Total +\\d+ +(\\d+)")) >> 20;
    }

    /** {@code VmRSS} for what is resident now, {@code VmHWM} for the most that ever was. */
    long mebibytes(String field) {
        return Long.parseLong(find(
                        Unchecked.get(() -> Files.readString(Path.of("/proc/" + operator.pid() + "/status"))),
                        field + ":\\s+(\\d+)"))
                >> 10;
    }

    Duration operatorCpu() {
        return operator == null
                ? Duration.ZERO
                : operator.info().totalCpuDuration().orElseThrow();
    }

    private static String find(String text, String line) {
        Matcher matcher = java.util.regex.Pattern.compile("(?m)^" + line).matcher(text);
        assertThat(matcher.find()).as(line).isTrue();
        return matcher.group(1);
    }

    @Override
    public void close() {
        Stream.ofNullable(operator).forEach(Programs::kill);
        rig.close();
    }
}
