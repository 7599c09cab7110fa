package com.example.tenant.bench;

import com.example.tenant.rig.Kubectl;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** How long the operator takes over many new tenants, against a plain client that creates the same objects. */
record Onboarding(int tenants, boolean databases, Effort effort, long requests, long heap, List<JsonNode> objects) {
    /** In the order in which they can be created. */
    private static final String KINDS =
            "namespaces,rolebindings,resourcequotas,limitranges,networkpolicies,tenantarchives,"
                    + "secrets,objectstores,clusters,scheduledbackups,databaseroles,databases";

    static Onboarding of(Fleet fleet, int tenants, boolean databases) {
        RequestCounter.Counts mark = fleet.requests.now();
        Effort effort = Effort.of(fleet, () -> fleet.onboard(tenants, Fleet.THREE, databases));
        fleet.awaitQuiet();
        return new Onboarding(
                tenants,
                databases,
                effort,
                fleet.requests.since(mark).all(),
                fleet.liveHeapMebibytes(),
                objectsOfFirst(fleet));
    }

    /** The first Tenant, and all that the operator made for it. */
    private static List<JsonNode> objectsOfFirst(Fleet fleet) {
        Kubectl kubectl = fleet.rig.kubectl();
        List<JsonNode> objects = new ArrayList<>();
        objects.add(Json.read(kubectl.run("get", "tenant", Fleet.name(0), "-o", "json"), JsonNode.class));
        Json.read(kubectl.run("get", KINDS, "-A", "-l", "tenant-id=" + Fleet.name(0), "-o", "json"), JsonNode.class)
                .path("items")
                .forEach(objects::add);
        for (JsonNode object : objects) {
            ((ObjectNode) object)
                    .without("status")
                    .withObjectProperty("metadata")
                    .retain("name", "namespace", "labels", "annotations");
        }
        return objects;
    }

    Effort floor() {
        try (var fresh = new Fleet()) {
            List<String> paths = objects.stream().map(PlainClient::pathOf).toList();
            List<String> bodies = objects.stream().map(JsonNode::toString).toList();
            String first = Fleet.name(0);
            IntConsumer createTenant = number -> {
                String name = Fleet.name(number);
                for (int i = 0; i < paths.size(); i++) {
                    fresh.plain.create(
                            paths.get(i).replace(first, name), bodies.get(i).replace(first, name));
                }
            };
            return Effort.of(fresh, () -> fresh.plain.inParallel(tenants, createTenant));
        }
    }

    void report(Table table, String target) {
        String what = "%,d tenants of 3 namespaces, %s"
                .formatted(tenants, databases ? "each with a database" : "no databases");
        Effort floor = floor();
        table.row(
                "Onboarding " + what,
                target,
                "%.2f times the floor (%s against %s)",
                effort.time().toMillis() / (double) floor.time().toMillis(),
                effort.time(),
                floor.time());
        table.row(
                "CPU meanwhile",
                "",
                "operator %s, control plane %s, benchmark %s; for the floor, control plane %s, benchmark %s",
                effort.operator(),
                effort.controlPlane(),
                effort.benchmark(),
                floor.controlPlane(),
                floor.benchmark());
        table.row(
                "Requests for each object created, " + what,
                "at most 1.6",
                "%.2f",
                requests / (double) (tenants * (objects.size() - 1)));
    }
}
