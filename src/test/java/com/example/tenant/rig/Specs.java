package com.example.tenant.rig;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;

/** Settings from YAML, for tests that need no cluster. */
public final class Specs {
    public static final String STORE =
            "backup: {objectStore: {destinationPath: 's3://backups/', endpointURL: 'http://s3.storage.svc:9000'}}";

    private Specs() {}

    public static <T> T of(Class<T> type, String yaml) {
        return Json.as(Sample.yaml(yaml), type);
    }

    public static Tenant tenant(String spec) {
        return of(
                Tenant.class,
                "{metadata: {name: acme, uid: u}, spec: {displayName: Acme, namespacePrefix: acme, " + spec + "}}");
    }

    public static EnvironmentSettings environment(String spec) {
        return EnvironmentSettings.of(tenant(spec)).get(0);
    }

    public static DatabaseSettings database(String classSpec, String spec) {
        return DatabaseSettings.resolve(environment(spec), of(PostgresClass.class, "spec: {" + classSpec + "}"));
    }
}
