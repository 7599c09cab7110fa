package com.example.tenant.operator;

import com.example.tenant.model.Problem;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tells of the entries that an object was written without. */
final class Refusals {
    private Refusals() {}

    static <E> void report(Map<E, String> refused, Function<E, String> name) {
        report("EntryRefused", refused, name);
    }

    /** Throws a {@link Problem} if there are any, so that they are tried again. */
    static <E> void report(String reason, Map<E, String> refused, Function<E, String> name) {
        if (!refused.isEmpty()) {
            throw new Problem(
                    reason,
                    refused.entrySet().stream()
                                    .map(entry ->
                                            name.apply(entry.getKey()) + " is not applied (" + entry.getValue() + ")")
                                    .collect(Collectors.joining("; "))
                            + "; correct that in the Tenant");
        }
    }
}
