package com.example.tenant.k8s;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.filter.FilteringGeneratorDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes only some fields of an object as JSON. A path such as {@code status.conditions.type} passes through lists. */
final class Projection extends TokenFilter {
    private final Map<String, TokenFilter> fields = new HashMap<>();

    /** Each text is a path, or a path followed by several fields below it: {@code "status: phase, image"}. */
    Projection(List<String> texts) {
        paths(texts).forEach(this::add);
    }

    static Stream<List<String>> paths(List<String> texts) {
        return texts.stream()
                .flatMap(text -> {
                    int colon = text.indexOf(": ");
                    return colon < 0
                            ? Stream.of(text)
                            : Stream.of(text.substring(colon + 2).split(", "))
                                    .map(field -> text.substring(0, colon) + "." + field);
                })
                .map(path -> List.of(path.split("\\.")));
    }

    private void add(List<String> path) {
        if (path.size() == 1) {
            fields.put(path.get(0), INCLUDE_ALL);
        } else {
            ((Projection) fields.computeIfAbsent(path.get(0), name -> new Projection(List.of())))
                    .add(path.subList(1, path.size()));
        }
    }

    byte[] write(Object value) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = new FilteringGeneratorDelegate(
                Json.MAPPER.createGenerator(bytes), this, Inclusion.INCLUDE_ALL_AND_PATH, true)) {
            Json.MAPPER.writeValue(out, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public @Nullable TokenFilter includeProperty(String name) {
        return fields.get(name);
    }

    /** A status that has none of the named fields is still a status. */
    @Override
    public boolean includeEmptyObject(boolean contentsFiltered) {
        return true;
    }
}
