package com.example.tenant.cli.archive;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches the stores at one endpoint by another URL, such as a port-forward. No other endpoint's keys are sent there. */
record Redirect(@Nullable String from, @Nullable String to) {
    static final Redirect NONE = new Redirect(null, null);

    /** Throws a {@link Problem} unless the stores have exactly one endpoint for the option to stand for. */
    static Redirect of(String option, @Nullable String url, Stream<@Nullable StoreConfig> stores) {
        if (url == null) {
            return NONE;
        }
        List<Optional<String>> endpoints = stores.flatMap(Stream::ofNullable)
                .map(store -> Optional.ofNullable(store.endpointURL()))
                .distinct()
                .toList();
        if (endpoints.size() != 1) {
            throw new Problem(option + " stands for one endpoint, and the classes have " + endpoints.size()
                    + "; name a class that has one with --class");
        }
        return new Redirect(endpoints.get(0).orElse(null), url);
    }

    StoreConfig apply(StoreConfig store) {
        return to != null && Objects.equals(store.endpointURL(), from)
                ? Json.as(Json.tree(store).put("endpointURL", to), StoreConfig.class)
                : store;
    }
}
