package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.Names;
import com.example.tenant.rig.Programs;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A running installation at its fullest: databases with their Backups, among Secrets that are not the operator's. */
record FullHouse(Fleet fleet, int tenants, List<String> environments, int backups, Table table) {
    static final String NEWEST_BACKUP = "20260301T000100";
    private static final int UNRELATED_SECRETS = Bench.scaled(10_000);
    private static final String CNPG = "apis/postgresql.cnpg.io/v1/namespaces/";

    void measure() {
        fleet.stopOperator();
        fill();
        addUnrelatedSecrets();
        fleet.startOperator().awaitBackedUp();
        long heap = fleet.liveHeapMebibytes();
        atRest();
        restart();
        table.row(
                "Memory with %,d tenants of %d, %,d Backups and %,d unrelated Secrets"
                        .formatted(tenants, environments.size(), databases() * backups, UNRELATED_SECRETS),
                "within the limit",
                "%d MiB live; after the restart %d MiB live, and at most %d MiB resident",
                heap,
                fleet.liveHeapMebibytes(),
                fleet.mebibytes("VmHWM"));
        try (var repairs = new Repairs(fleet)) {
            new Random(1).ints(300, 0, databases()).forEach(number -> repairs.time(namespace(number)));
            table.row(
                    "Repair of a deleted child among %,d tenants".formatted(tenants),
                    "p99 under 250 ms",
                    "%s",
                    repairs.summary());
        }
        for (String command :
                List.of("list", "status " + Fleet.name(1), "tree " + Fleet.name(1), "check-delete " + Fleet.name(1))) {
            table.row("kubectl tenant " + command, "within 2 s", "%s", plugin(command));
        }
    }

    private int databases() {
        return tenants * environments.size();
    }

    private String namespace(int number) {
        return Fleet.name(number / environments.size()) + "-" + environments.get(number % environments.size());
    }

    /** Writes what CloudNativePG would have, in fewer steps than the stand-in takes. */
    void fill() {
        Map<String, String> uids = clusterUids();
        fleet.plain.inParallel(databases(), number -> {
            start(namespace(number));
            String path = CNPG + namespace(number) + "/backups";
            for (int day = 0; day < backups; day++) {
                fleet.plain.create(path, """
                    {"apiVersion": "postgresql.cnpg.io/v1", "kind": "Backup",
                     "metadata": {"name": "db-%d", "labels": {"cnpg.io/cluster": "db"}},
                     "spec": {"cluster": {"name": "db"}, "method": "plugin", "target": "primary",
                              "pluginConfiguration": {"name": "barman-cloud.cloudnative-pg.io"}}}""".formatted(day));
                fleet.plain.patch(
                        path + "/db-" + day + "/status",
                        Json.write(Map.of(
                                "status",
                                Map.of(
                                        "phase",
                                        "completed",
                                        "backupId",
                                        day == 0 ? NEWEST_BACKUP : "id-" + day,
                                        "stoppedAt",
                                        Times.stamp(Instant.now().minus(Duration.ofDays(day))),
                                        "pluginMetadata",
                                        Map.of("clusterUID", uids.get(namespace(number)))))));
            }
        });
    }

    private Map<String, String> clusterUids() {
        try (var clusters = fleet.rig
                .admin()
                .resources(Cluster.class)
                .inAnyNamespace()
                .withLimit(Fleet.PAGE)
                .inform()) {
            return clusters.getStore().list().stream()
                    .map(Cluster::getMetadata)
                    .collect(Collectors.toMap(ObjectMeta::getNamespace, ObjectMeta::getUid));
        }
    }

    private void addUnrelatedSecrets() {
        fleet.plain.inParallel(
                UNRELATED_SECRETS,
                number -> fleet.plain.create(
                        "api/v1/namespaces/" + namespace(number % databases()) + "/secrets",
                        Json.write(Map.of(
                                "metadata",
                                Map.of("name", "other-" + number),
                                "stringData",
                                Map.of("key", "x".repeat(4096))))));
    }

    private void start(String namespace) {
        fleet.plain.create("api/v1/namespaces/" + namespace + "/persistentvolumeclaims", """
        {"metadata": {"name": "db-1", "labels": {"cnpg.io/cluster": "db"}},
         "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}""");
        fleet.plain.patch(CNPG + namespace + "/clusters/db/status", """
        {"status": {"phase": "Cluster in healthy state", "currentPrimary": "db-1", "targetPrimary": "db-1",
         "readyInstances": 1,
         "conditions": [{"type": "ContinuousArchiving", "status": "True", "reason": "Works", "message": "",
                         "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}""");
        fleet.plain.patch(
                CNPG + namespace + "/databases/db-app/status",
                "{\"status\": {\"applied\": true, \"observedGeneration\": 1}}");
    }

    private void atRest() {
        RequestCounter.Counts mark = fleet.requests.now();
        fleet.plain.inParallel(databases(), number -> {
            fleet.plain.patch(CNPG + namespace(number) + "/clusters/db/status", "{\"status\": {\"jobCount\": 1}}");
            fleet.plain.patch(
                    "api/v1/namespaces/" + namespace(number) + "/resourcequotas/" + Names.QUOTA + "/status",
                    "{\"status\": {\"used\": {\"configmaps\": \"7\"}}}");
        });
        fleet.awaitQuiet();
        table.row(
                "At rest, while every quota's and Cluster's status changes",
                "no request but watches and the lease",
                "%d others",
                fleet.requests.since(mark).busy());
    }

    private void restart() {
        fleet.stopOperator();
        RequestCounter.Counts mark = fleet.requests.now();
        long start = System.nanoTime();
        fleet.startOperator();
        Awaitility.await()
                .pollInterval(Duration.ofSeconds(3))
                .atMost(Fleet.TIMEOUTS)
                .until(() -> fleet.reconciles() >= tenants);
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        fleet.awaitQuiet();
        table.row(
                "Restart with %,d tenants".formatted(tenants),
                "no write",
                "%d writes; every tenant checked after %s",
                fleet.requests.since(mark).writes(),
                time);
    }

    /** The median of three runs through the launcher. */
    private Duration plugin(String command) {
        List<String> words = new ArrayList<>(List.of("deploy/kubectl-tenant"));
        words.addAll(List.of(command.split(" ")));
        return Stream.generate(() -> {
                    long start = System.nanoTime();
                    Programs.Result result = Programs.run(
                            words,
                            Map.of(
                                    "KUBECONFIG",
                                    fleet.rig.kubectl().kubeconfig().toString()),
                            "");
                    // No pod runs here, so check-delete answers no.
                    assertThat(result.status()).as(result.output()).isLessThan(2);
                    return Duration.ofNanos(System.nanoTime() - start);
                })
                .limit(3)
                .sorted()
                .toList()
                .get(1);
    }
}
