package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import java.util.List;
import java.util.function.Function;

/** Opens the store that a configuration names. */
@FunctionalInterface
public interface Buckets {
    /**
     * Sends no request yet.
     *
     * @param variables the backup sidecar's environment variables, from which Barman also reads a region
     * @param secrets gives the value of each key that the configuration refers to
     */
    Bucket open(StoreConfig config, List<Variable> variables, Function<StoreConfig.SecretKey, String> secrets);
}
