package com.example.tenant.cnpg;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import java.util.Optional;

/** Reads the data's major version and the primary's address from a Cluster's status. */
public final class InstanceStatus {
    public static final String DATA_IMAGE = "pgDataImageInfo";
    public static final String REPORTED = "instancesReportedState";

    private InstanceStatus() {}

    /** A field of the status that the model has no type for. Empty if it is missing. */
    static JsonNode part(Cluster cluster, String name) {
        var status = cluster.getStatus();
        Object part = status == null ? null : status.getAdditionalProperties().get(name);
        return part == null ? Json.object() : Json.as(part, JsonNode.class);
    }

    /** Returns 0 while unknown. status.image is no substitute: it shows an upgrade's target from the start. */
    public static int dataMajor(Cluster cluster) {
        return part(cluster, DATA_IMAGE).path("majorVersion").asInt();
    }

    public static Optional<String> primaryAddress(Cluster cluster) {
        return Optional.ofNullable(ClusterFacts.of(cluster).primary())
                .map(primary -> part(cluster, REPORTED).path(primary).path("ip").textValue())
                .filter(address -> address.matches("[0-9]{1,3}(\\.[0-9]{1,3}){3}|[0-9a-f]*:[0-9a-f:]+"));
    }
}
