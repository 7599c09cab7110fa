package com.example.tenant.status;

import static java.util.Objects.requireNonNull;

import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Reports the entries that were left out of an object because the API server rejected them. */
public final class RefusedEntries {
    private RefusedEntries() {}

    public static <E> void report(Map<E, String> refused, Function<E, String> name) {
        report(Reason.ENTRY_REFUSED, refused, name);
    }

    /** Throws a {@link Problem} if there are any, so that they are tried again. */
    public static <E> void report(Reason reason, Map<E, String> refused, Function<E, String> name) {
        if (!refused.isEmpty()) {
            List<String> causes = new ArrayList<>();
            refused.forEach((entry, cause) -> causes.add(name.apply(entry) + " is not applied (" + cause + ")"));
            throw new Problem(reason, String.join("; ", causes) + "; correct that in the Tenant");
        }
    }

    /** The fallback entries, overridden by the wanted values of the given keys. */
    public static <V> Map<String, V> overlaid(Map<String, V> fallback, Map<String, V> wanted, List<String> keys) {
        Map<String, V> entries = new TreeMap<>(fallback);
        keys.forEach(key -> entries.put(key, requireNonNull(wanted.get(key))));
        return entries;
    }
}
