package com.example.tenant.cnpg;

import com.example.tenant.util.Json;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses text that need not be valid JSON, such as an annotation that anyone may have edited. */
public final class LenientJson {
    private LenientJson() {}

    /** Empty if the text is missing or cannot be parsed. */
    public static <T> Optional<T> read(@Nullable String json, Class<T> type) {
        try {
            return Optional.ofNullable(json).map(text -> Json.read(text, type));
        } catch (UncheckedIOException garbled) {
            return Optional.empty();
        }
    }
}
