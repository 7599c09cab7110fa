package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.standin.Storage;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** A fresh control plane with numbered tenants, and the packaged operator as a process of its own. */
final class Fleet implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(30);
    static final List<String> THREE = List.of("dev", "test", "prod");

    final Rig rig = new Rig(new ControlPlane(), new Storage());
    final RequestCounter requests = new RequestCounter(rig.kubectl());
    final PlainClient plain = new PlainClient(rig.kubectl().config());
    private final int httpPort = Programs.freePort();
    private Process operator;
    private SharedIndexInformer<Tenant> tenants;

    Fleet() {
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
                  endpointURL: http://s3.storage.svc:9000
                  s3Credentials: {accessKeyId: {name: bucket, key: ID}, secretAccessKey: {name: bucket, key: KEY}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: bucket, namespace: tenant-system}, stringData: {ID: a, KEY: b}}
            """);
    }

    static String name(int number) {
        return "tenant%04d".formatted(number);
    }

    /** With the chart's settings, and the heap that the targets name. */
    Fleet startOperator() {
        operator = rig.launchOperator(
                Map.of("HTTP_PORT", String.valueOf(httpPort), "LEADER_ELECTION", "true"),
                ("-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+ExitOnOutOfMemoryError "
                                + System.getProperty("operatorFlags", ""))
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
            tenants = rig.admin().resources(Tenant.class).inform();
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
        awaitTenants(
                first + count,
                status -> status.phase() == TenantStatus.Phase.ACTIVE
                        || (status.phase() == TenantStatus.Phase.PENDING
                                && Optionals.orEmpty(status.postgres()).size() == environments.size()));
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
        await(() -> assertThat(tenants.getStore().list().stream()
                        .map(TenantStatus::of)
                        .filter(done)
                        .count())
                .isEqualTo(count));
    }

    /** Returns once the operator has begun no pass for three seconds. */
    void awaitQuiet() {
        await(() -> {
            long before = reconciles();
            Eventually.keepsHolding(
                    Duration.ofSeconds(3), () -> assertThat(reconciles()).isEqualTo(before));
        });
    }

    /** Gives up at once if the operator has died. */
    void await(Runnable assertion) {
        Eventually.within(PATIENCE, () -> {
            if (operator.isAlive()) {
                assertion.run();
            }
        });
        assertThat(operator.isAlive())
                .withFailMessage(() -> "the operator ended: "
                        + Programs.run(
                                        "tail",
                                        rig.plane()
                                                .folder()
                                                .resolve("operator.log")
                                                .toString())
                                .output())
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

    Duration operatorCpu() {
        return operator.info().totalCpuDuration().orElseThrow();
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
