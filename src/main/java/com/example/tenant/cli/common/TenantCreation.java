package com.example.tenant.cli.common;

import com.example.tenant.api.Tenant;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;

/** Creates a Tenant so that a manifest in Git can take it over, and take fields out of it. */
public final class TenantCreation {
    /** Flux and Argo CD take over the fields of this manager. Those of any other outlast their removal from Git. */
    private static final String CLIENT_SIDE_APPLY = "kubectl-client-side-apply";

    private static final String REQUEST = "f:restoreFrom";

    private TenantCreation() {}

    /** Only restoreFrom stays the plugin's, so that a sync does not call the restore off. */
    public static Tenant create(LiveView cluster, Tenant tenant) {
        Tenant created = cluster.client().resource(tenant).create();
        ObjectNode plugin = Json.tree(created.getMetadata().getManagedFields().get(0));
        ObjectNode rest = plugin.deepCopy().put("manager", CLIENT_SIDE_APPLY);
        ObjectNode requests = plugin.putObject("fieldsV1");
        rest.at("/fieldsV1/f:spec/f:environments").forEachEntry((environment, fields) -> {
            if (fields.path("f:postgres") instanceof ObjectNode postgres && postgres.has(REQUEST)) {
                requests.withObject("/f:spec/f:environments")
                        .putObject(environment)
                        .putObject("f:postgres")
                        .set(REQUEST, postgres.remove(REQUEST));
            }
        });
        setManagers(cluster, created, requests.isEmpty() ? List.of(rest) : List.of(rest, plugin));
        return created;
    }

    /** The API server ignores managedFields in a create, so they are written afterwards. */
    public static void setManagers(LiveView cluster, Tenant created, List<?> managedFields) {
        String patch = Json.write(Map.of("metadata", Map.of("managedFields", managedFields)));
        cluster.client().resource(created).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
    }
}
