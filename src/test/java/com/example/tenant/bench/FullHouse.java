package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.model.Json;
import com.example.tenant.model.Names;
import com.example.tenant.model.Times;
import com.example.tenant.rig.Programs;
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

/** A running installation at its fullest: databases with ten Backups each, among Secrets that are not the operator's. */
record FullHouse(Fleet fleet, int tenants, Table table) {
    private static final int BACKUPS = 10;
    private static final int SECRETS_FOR_EACH_TENANT = 10;
    private static final String CNPG = "apis/postgresql.cnpg.io/v1/namespaces/";

    void measure() {
        fleet.stopOperator();
        fill();
        fleet.startOperator().awaitBackedUp();
        long heap = fleet.liveHeapMebibytes();
        atRest();
        restart();
        table.row(
                "Heap with %,d tenants of 3, %,d Backups and %,d unrelated Secrets"
                        .formatted(tenants, tenants * 3 * BACKUPS, tenants * SECRETS_FOR_EACH_TENANT),
                "runs in -Xmx256m, through a restart too",
                "%d MiB live, %d MiB after the restart",
                heap,
                fleet.liveHeapMebibytes());
        try (var repairs = new Repairs(fleet)) {
            new Random(1).ints(300, 0, tenants * 3).forEach(number -> repairs.time(namespace(number)));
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

    private static String namespace(int number) {
        return Fleet.name(number / 3) + "-" + Fleet.THREE.get(number % 3);
    }

    /** Writes what CloudNativePG would have, in fewer steps than the stand-in takes. */
    private void fill() {
        Map<String, String> uids =
                fleet.rig.admin().resources(Cluster.class).inAnyNamespace().list().getItems().stream()
                        .map(Cluster::getMetadata)
                        .collect(Collectors.toMap(ObjectMeta::getNamespace, ObjectMeta::getUid));
        fleet.plain.inParallel(tenants * 3, number -> {
            start(namespace(number));
            String backups = CNPG + namespace(number) + "/backups";
            for (int day = 0; day < BACKUPS; day++) {
                fleet.plain.create(backups, """
                    {"apiVersion": "postgresql.cnpg.io/v1", "kind": "Backup",
                     "metadata": {"name": "db-%d", "labels": {"cnpg.io/cluster": "db"}},
                     "spec": {"cluster": {"name": "db"}, "method": "plugin", "target": "primary",
                              "pluginConfiguration": {"name": "barman-cloud.cloudnative-pg.io"}}}""".formatted(day));
                fleet.plain.patch(
                        backups + "/db-" + day + "/status",
                        Json.write(Map.of(
                                "status",
                                Map.of(
                                        "phase",
                                        "completed",
                                        "backupId",
                                        "id-" + day,
                                        "stoppedAt",
                                        Times.stamp(Instant.now().minus(Duration.ofDays(day))),
                                        "pluginMetadata",
                                        Map.of("clusterUID", uids.get(namespace(number)))))));
            }
        });
        fleet.plain.inParallel(
                tenants * SECRETS_FOR_EACH_TENANT,
                number -> fleet.plain.create(
                        "api/v1/namespaces/" + namespace(number % (tenants * 3)) + "/secrets",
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
         "conditions": [{"type": "ContinuousArchiving", "status": "True", "reason": "Works", "message": "",
                         "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}""");
        fleet.plain.patch(
                CNPG + namespace + "/databases/db-app/status",
                "{\"status\": {\"applied\": true, \"observedGeneration\": 1}}");
    }

    private void atRest() {
        RequestCounter.Counts mark = fleet.requests.now();
        fleet.plain.inParallel(tenants * 3, number -> {
            fleet.plain.patch(
                    CNPG + namespace(number) + "/clusters/db/status", "{\"status\": {\"readyInstances\": 1}}");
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
        fleet.await(() -> assertThat(fleet.reconciles()).isGreaterThanOrEqualTo(tenants));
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
