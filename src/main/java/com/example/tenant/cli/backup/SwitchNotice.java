package com.example.tenant.cli.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Pooler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a person should know before a running database gets other data. */
final class SwitchNotice {
    private SwitchNotice() {}

    /** {@code kept} is the time up to which the new data has the database's commits; null if it is other data. */
    static List<String> lines(LiveView cluster, TenantArchive current, @Nullable String kept) {
        ArchiveSpec spec = current.getSpec();
        JsonNode running = Json.tree(cluster.find(Cluster.class, spec.namespace(), spec.clusterName())
                .map(Cluster::getSpec)
                .orElse(null));
        JsonNode synchronous = running.at("/postgresql/synchronous");
        boolean needsStandby = (synchronous.isObject()
                        && !synchronous.path("dataDurability").asText().equals("preferred"))
                || running.path("minSyncReplicas").asInt() > 0;
        List<String> lines = new ArrayList<>();
        lines.add(
                "The database serves while the data is prepared beside it. Then clients are out for about 15 seconds, whatever its size.");
        if (cluster.find(Pooler.class, spec.namespace(), Names.pooler(spec.clusterName()))
                .isPresent()) {
            lines.add(
                    "The pooler is paused meanwhile, so its clients wait. Those that were connected before may then get an error, and must reconnect.");
        }
        if (needsStandby) {
            lines.add(
                    "Synchronous replication requires a standby, so commits then wait until one has been cloned. That grows with the data.");
        }
        lines.add((kept == null
                        ? "All of its present data leaves"
                        : "The commits from " + kept + " until the switch leave")
                + " the database, and stay" + (kept == null ? "s" : "") + " in the archive " + current.name() + ".");
        lines.add("To go back: kubectl tenant undo " + spec.tenant() + " -e " + spec.environment());
        return lines;
    }
}
