package com.example.tenant.k8s;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists as the API server renders them for kubectl: a few columns in place of whole objects. */
public record Tables(KubernetesClient client) {
    private static final String INCLUDE = "includeObject=";

    /** The client has no way to give one request a header, so this knows a table's request by its query. */
    static final Interceptor ACCEPT = new Interceptor() {
        @Override
        public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            if (requireNonNullElse(request.uri().getRawQuery(), "").startsWith(INCLUDE)) {
                builder.setHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io");
            }
        }
    };

    /**
     * These columns of every object that has the labels, in the order of their names; an empty cell is null. They come from the API server's
     * own cache, which can lag by a moment, and spares it reading them all from etcd.
     */
    public List<List<@Nullable String>> columns(
            Class<? extends HasMetadata> type, String selector, List<String> names) {
        String crd = HasMetadata.getFullResourceName(type);
        JsonNode table = read(
                        type,
                        null,
                        "None&resourceVersion=0&labelSelector=" + URLEncoder.encode(selector, StandardCharsets.UTF_8))
                .orElseThrow(() -> new Problem("CrdMissing", "the CRD " + crd + " is not installed"));
        List<String> served = table.path("columnDefinitions").findValuesAsText("name");
        if (!served.containsAll(names)) {
            throw new Problem("CrdOutdated", "the CRD " + crd + " is older than this plugin; upgrade the operator");
        }
        return table.path("rows")
                .valueStream()
                .map(row -> row.path("cells"))
                .sorted(Comparator.comparing(cells -> cells.path(0).asText()))
                .map(cells -> names.stream()
                        .<@Nullable String>map(
                                name -> cells.path(served.indexOf(name)).asText(null))
                        .toList())
                .toList();
    }

    /** Read afresh, without the objects' bodies. A kind that is not installed has none. */
    public List<ObjectRef> refs(Class<? extends HasMetadata> type, String namespace, String selector) {
        return read(type, namespace, "Metadata&labelSelector=" + URLEncoder.encode(selector, StandardCharsets.UTF_8))
                .stream()
                .flatMap(table -> table.required("rows").valueStream())
                .map(row -> ObjectRef.of(type, Json.as(row.requiredAt("/object/metadata"), ObjectMeta.class)))
                .toList();
    }

    private Optional<JsonNode> read(Class<? extends HasMetadata> type, @Nullable String namespace, String query) {
        return Optional.ofNullable(client.raw(Clients.path(type, namespace) + "?" + INCLUDE + query))
                .map(text -> Json.read(text, JsonNode.class));
    }
}
