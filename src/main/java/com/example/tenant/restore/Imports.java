package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.clusterspec.Bootstrap;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the bootstrap of a Cluster that imports a dump from an external PostgreSQL server. */
public final class Imports {
    private Imports() {}

    static String url(RestoreFrom.Import source) {
        return "postgresql://" + source.host() + ":" + port(source);
    }

    private static int port(RestoreFrom.Import source) {
        return requireNonNullElse(source.port(), Cnpg.PORT);
    }

    static String caveat(RestoreFrom.Import source) {
        return "importing from " + url(source) + "; what is written there after the dump begins is not copied";
    }

    public static BootstrapPlan plan(RestoreFrom.Import source, DatabaseSettings settings) {
        List<String> databases = requireNonNullElse(
                source.databases(),
                settings.databasesAndOwners().stream()
                        .map(ArchiveSpec.Held::name)
                        .toList());
        boolean single = databases.size() == 1 && !databases.contains("*") && source.roles() == null;
        Map<String, Object> how = new TreeMap<>();
        how.put("type", single ? "microservice" : "monolith");
        how.put("databases", databases);
        how.put("source", Map.of("externalCluster", BootstrapPlan.ORIGIN));
        if (!single) {
            how.put("roles", requireNonNullElse(source.roles(), List.of("*")));
        }
        Bootstrap bootstrap = BootstrapPlan.empty(
                        settings.clusterName(), settings.databasesAndOwners().get(0))
                .bootstrap();
        bootstrap.getInitdb().setAdditionalProperty("import", how);

        var origin = new ExternalClusters();
        origin.setName(BootstrapPlan.ORIGIN);
        origin.setConnectionParameters(new TreeMap<>(Map.of(
                "host", source.host(),
                "port", String.valueOf(port(source)),
                "user", source.user(),
                "dbname", single ? databases.get(0) : "postgres",
                "sslmode", requireNonNullElse(source.sslmode(), "require"))));
        origin.setPassword(new SecretKeySelector("password", Names.origin(settings.clusterName()), null));
        return new BootstrapPlan(bootstrap, origin, url(source), false, Map.of(), false);
    }

    static String secretName(RestoreFrom.Import source, EnvironmentId id) {
        return id.fillPlaceholders(source.password().name());
    }

    /** The import's temporary copy of the password Secret. Throws a {@link Problem} if the original is missing. */
    static Secret password(
            RestoreFrom.Import source, DatabaseSettings settings, Function<String, @Nullable Secret> originals) {
        BackupSettings.requireOwnSecret(
                source.password().name(),
                settings.backup() != null && settings.backup().sharedCredentials());
        String name = secretName(source, settings.id());
        Secret original = originals.apply(name);
        String encoded = original == null
                ? null
                : Optionals.orEmpty(original.getData()).get(source.password().key());
        if (encoded == null) {
            throw new Problem(
                    Reason.SECRET_MISSING,
                    "the import needs the Secret " + name + " in the operator's namespace, with the key "
                            + source.password().key());
        }
        return new SecretBuilder()
                .withMetadata(settings.id().metadata(Names.origin(settings.clusterName()), Component.RESTORE))
                .withType("Opaque")
                .withData(Map.of("password", encoded))
                .build();
    }
}
