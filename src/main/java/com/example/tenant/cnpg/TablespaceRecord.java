package com.example.tenant.cnpg;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Since when a Cluster has had these tablespaces, which CNPG does not record. No restore can replay their creation. */
public record TablespaceRecord(List<String> names, String since) {
    public static final String STATUS = "tablespacesStatus";

    private static List<String> present(Cluster cluster) {
        return InstanceStatus.part(cluster, STATUS)
                .valueStream()
                .filter(entry -> entry.path("state").asText().equals("reconciled"))
                .map(entry -> entry.path("name").asText())
                .sorted()
                .toList();
    }

    /** Returns {@link Instant#MAX} while any tablespace is not recorded yet. */
    static Instant since(Cluster cluster) {
        String json = MetadataKeys.annotation(cluster, MetadataKeys.TABLESPACES);
        if (json == null) {
            return present(cluster).isEmpty() ? Instant.MIN : Instant.MAX;
        }
        JsonNode record = Json.readLenient(json, JsonNode.class).orElseGet(Json::object);
        List<String> names =
                record.path("names").valueStream().map(JsonNode::asText).toList();
        Instant since = Times.instant(record.path("since").textValue());
        return since != null && names.containsAll(present(cluster)) ? since : Instant.MAX;
    }

    /** The record to write, if one is missing. */
    public static Optional<TablespaceRecord> due(Cluster cluster, Instant now) {
        return since(cluster).equals(Instant.MAX)
                ? Optional.of(new TablespaceRecord(present(cluster), Times.stamp(Times.roundedUp(now))))
                : Optional.empty();
    }
}
