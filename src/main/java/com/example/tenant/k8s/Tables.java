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

    /** The client cannot set a header on a single request, so this recognizes table requests by their query. */
    static final Interceptor ACCEPT = new Interceptor() {
        @Override
        public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            if (requireNonNullElse(request.uri().getRawQuery(), "").startsWith(INCLUDE)) {
                builder.setHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io");
            }
        }
    };

    /**
     * Returns these columns of every matching object, sorted by object name; an empty cell is null. The rows come from
     * the API server's cache, which can lag briefly but avoids reading every object from etcd.
     */
    public List<List<@Nullable String>> columns(
            Class<? extends HasMetadata> type, String selector, List<String> names) {
        String crd = HasMetadata.getFullResourceName(type);
        String query = "None&resourceVersion=0&labelSelector=" + URLEncoder.encode(selector, StandardCharsets.UTF_8);
        JsonNode table = read(type, null, query).orElseThrow(() -> new Problem("the CRD " + crd + " is not installed"));
        List<String> served = table.path("columnDefinitions").findValuesAsText("name");
        if (!served.containsAll(names)) {
            throw new Problem("the CRD " + crd + " is older than this plugin; upgrade the operator");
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

    /** A consistent read of metadata only. Empty if the kind is not installed. */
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
