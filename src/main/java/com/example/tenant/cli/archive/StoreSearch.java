package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Form;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.settings.Stores;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Buckets;
import com.example.tenant.store.StoreSecrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the environments that have folders in a class's store, as far as the available Secrets give access. */
record StoreSearch(StoreConfig template, List<Variable> variables, Map<String, Secret> secrets, Buckets buckets) {

    /** The part of the store to search with one set of credentials. An empty name means all. */
    record SearchScope(String tenant, String environment) {}

    /**
     * With per-tenant credentials, the Secrets' names show which tenants exist. A hyphen may belong to the tenant's
     * name or the environment's, so each Secret yields a list of candidates.
     */
    List<List<SearchScope>> scopes(@Nullable String only) {
        String name = Stores.secretKeys(template).keySet().stream()
                .max(Comparator.comparing((String one) -> one.contains("{environment}"))
                        .thenComparing(one -> one.contains("{tenant}")))
                .orElse("");
        if (!name.contains("{")) {
            return List.of(List.of(new SearchScope(requireNonNullElse(only, ""), "")));
        }
        List<Pattern> patterns = (only != null || !name.contains("{tenant}")
                        ? Stream.of(Pattern.quote(requireNonNullElse(only, "")))
                        : IntStream.range(0, Form.DNS_LABEL.maxLength())
                                .mapToObj(hyphens -> "[^-]+(?:-[^-]*){" + hyphens + "}"))
                .map(tenant -> Pattern.compile(Pattern.quote(name)
                        .replaceFirst("\\{tenant}", Matcher.quoteReplacement("\\E(?<tenant>" + tenant + ")\\Q"))
                        .replaceFirst("\\{environment}", Matcher.quoteReplacement("\\E(?<environment>.+)\\Q"))))
                .toList();
        return secrets.keySet().stream()
                .sorted()
                .map(secret -> patterns.stream()
                        .map(pattern -> pattern.matcher(secret))
                        .filter(Matcher::matches)
                        .map(found -> new SearchScope(
                                name.contains("{tenant}") ? found.group("tenant") : requireNonNullElse(only, ""),
                                name.contains("{environment}") ? found.group("environment") : ""))
                        .toList())
                .filter(places -> !places.isEmpty())
                .toList();
    }

    /** Opens the bucket at the class's base path, so a folder is {@code tenant/environment/name}. */
    Bucket open(SearchScope place) {
        return buckets.open(
                Stores.renameSecrets(
                        template, new EnvironmentId(place.tenant(), place.environment(), "")::fillPlaceholders),
                variables,
                new StoreSecrets(secrets::get));
    }

    /** Skips folders whose names are not valid tenant or environment names. */
    static List<SearchScope> environments(Bucket bucket, SearchScope within) {
        return (within.tenant().isEmpty() ? BarmanFolder.namesIn(bucket, "") : List.of(within.tenant()))
                .stream()
                        .filter(tenant -> fits(tenant, Form.DNS_LABEL))
                        .flatMap(tenant -> (within.environment().isEmpty()
                                        ? BarmanFolder.namesIn(bucket, tenant + "/")
                                        : List.of(within.environment()))
                                .stream()
                                        .filter(environment -> fits(environment, Form.ENVIRONMENT))
                                        .map(environment -> new SearchScope(tenant, environment)))
                        .toList();
    }

    private static boolean fits(String name, Form form) {
        return name.length() <= form.maxLength() && form.matches(name);
    }
}
