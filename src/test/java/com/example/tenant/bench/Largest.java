package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.rig.Specs;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One Tenant with all the environments, access entries, databases and roles that the limits allow, beside a small one. */
final class Largest {
    private Largest() {}

    static void measure(Fleet fleet, Table table) {
        fleet.onboard(1, List.of("prod"), true);
        Resource<Tenant> tenant = fleet.rig.admin().resource(Specs.of(Tenant.class, """
        metadata: {name: largest}
        spec:
          displayName: Largest
          namespacePrefix: largest
          environments: [%s]
          adminUsers: [%s]
          access: [%s]
          labels: {%s}
          autoscaling: [%s]
          networkPolicy: {egressIsolation: true, allowFrom: [%s], allowTo: [%s]}
          postgres: {databases: [%s], roles: [%s], publications: [%s]}
        """.formatted(
                        each(64, "{name: e#}"),
                        each(64, "lead#"),
                        each(64, "{kind: Group, name: team#, role: edit}"),
                        each(64, "label#: value"),
                        each(16, "{target: {kind: Deployment, name: web#}, maxReplicas: 2}"),
                        each(32, "{from: [{ipBlock: {cidr: 10.#.0.0/16}}]}"),
                        each(32, "{to: [{ipBlock: {cidr: 10.#.0.0/16}}]}"),
                        each(32, "{name: data#}"),
                        each(32, "{name: role#, login: true}"),
                        each(16, "{name: news#, dbname: data#, target: {allTables: true}}"))));
        tenant.create();
        long start = System.nanoTime();
        Tenant first = tenant.waitUntilCondition(
                seen -> seen.getStatus() != null, Fleet.TIMEOUTS.toSeconds(), TimeUnit.SECONDS);
        table.row(
                "The first status of the largest Tenant",
                "within 5 s",
                "%s",
                Duration.ofNanos(System.nanoTime() - start));
        assertThat(first.getStatus().phase()).isNotNull();
        try (var repairs = new Repairs(fleet);
                var watched = tenant.inform()) {
            fleet.await(() -> {
                repairs.time(Fleet.name(0) + "-prod");
                assertThat(watched.getStore().list().get(0).getStatus().postgres())
                        .hasSize(64);
            });
            table.row(
                    "Repair for another tenant meanwhile",
                    "under 1 s",
                    "%s; the largest was applied after %s",
                    repairs.summary(),
                    Duration.ofNanos(System.nanoTime() - start));
        }
    }

    private static String each(int count, String template) {
        return IntStream.range(0, count)
                .mapToObj(number -> template.replace("#", String.valueOf(number)))
                .collect(Collectors.joining(", "));
    }
}
