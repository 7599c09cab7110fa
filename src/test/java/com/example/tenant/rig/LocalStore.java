package com.example.tenant.rig;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.CloudBuckets;
import com.example.tenant.util.Json;
import java.time.Duration;
import java.util.List;

/** Opens stores that tests have started. A key's value is the name that the configuration gives its Secret. */
public final class LocalStore {
    private LocalStore() {}

    public static StoreConfig config(String yaml, Object... arguments) {
        return Json.as(Sample.yaml(yaml.formatted(arguments)), StoreConfig.class);
    }

    public static StoreConfig s3(String endpoint, String path) {
        return config(
                "{destinationPath: '%s', endpointURL: '%s', s3Credentials: {accessKeyId: {name: %s}, secretAccessKey: {name: %s}}}",
                path, endpoint, Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY);
    }

    public static Bucket open(StoreConfig config) {
        return new CloudBuckets(new FixedIdentity(), Duration.ofSeconds(60))
                .open(config, List.of(), StoreConfig.SecretKey::name);
    }
}
