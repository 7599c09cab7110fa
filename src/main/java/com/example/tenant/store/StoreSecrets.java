package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the keys that a store's configuration names from the Secrets of the operator's namespace. */
public record StoreSecrets(Function<String, @Nullable Secret> byName)
        implements Function<StoreConfig.SecretKey, String> {
    /** Prefers a Secret's "erasure." keys, which may delete versions. They are never copied to a tenant's namespace. */
    Function<StoreConfig.SecretKey, String> forErasure() {
        return key -> {
            Secret secret = byName.apply(key.name());
            String own = "erasure." + key.key();
            return apply(
                    secret != null && Optionals.orEmpty(secret.getData()).containsKey(own)
                            ? new StoreConfig.SecretKey(key.name(), own)
                            : key);
        };
    }

    @Override
    public String apply(StoreConfig.SecretKey key) {
        Secret secret = byName.apply(key.name());
        String value =
                secret == null ? null : Optionals.orEmpty(secret.getData()).get(key.key());
        if (value == null) {
            throw new StoreFault(
                    StoreFault.Kind.MISCONFIGURED,
                    "the operator's namespace has no Secret " + key.name() + " with the key " + key.key());
        }
        return new String(Base64.getDecoder().decode(value), StandardCharsets.UTF_8);
    }
}
