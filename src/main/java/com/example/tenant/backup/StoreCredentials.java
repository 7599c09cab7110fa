package com.example.tenant.backup;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies a store's keys from the operator's namespace. */
public final class StoreCredentials {
    private StoreCredentials() {}

    /**
     * Copies only the keys that the store names. Throws a {@link Problem} if one is missing.
     *
     * @param originals finds a Secret of the operator's namespace
     * @param metadata gives the metadata of the copy, from the original's name
     */
    public static List<Secret> copies(
            StoreConfig config, Function<String, @Nullable Secret> originals, Function<String, ObjectMeta> metadata) {
        List<Secret> copies = new ArrayList<>();
        Stores.secretKeys(config).forEach((name, keys) -> {
            Secret original = originals.apply(name);
            if (original == null) {
                throw new Problem(
                        Reason.SECRET_MISSING,
                        "the object store needs the Secret " + name + " in the operator's namespace, with the keys "
                                + String.join(", ", keys));
            }
            Map<String, String> data = new TreeMap<>(Optionals.orEmpty(original.getData()));
            for (String key : keys) {
                if (!data.containsKey(key)) {
                    throw new Problem(
                            Reason.SECRET_MISSING,
                            "the Secret " + name + " in the operator's namespace has no key " + key);
                }
            }
            data.keySet().retainAll(keys);
            copies.add(new SecretBuilder()
                    .withMetadata(metadata.apply(name))
                    .withType("Opaque")
                    .withData(data)
                    .build());
        });
        return copies;
    }

    /** Throws a {@link Problem} if a Secret or a key that the store names is missing. */
    public static void require(StoreConfig config, Function<String, @Nullable Secret> originals) {
        copies(config, originals, name -> new ObjectMeta());
    }
}
