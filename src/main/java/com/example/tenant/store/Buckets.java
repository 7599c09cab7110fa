package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import java.util.function.Function;

/** Opens the store that a configuration names. */
@FunctionalInterface
public interface Buckets {
    /** {@code secrets} gives the value of each key that the configuration refers to. */
    Bucket open(StoreConfig config, Function<StoreConfig.SecretKey, String> secrets);
}
