package com.example.tenant.postgres;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sql;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.utils.Utils;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The Secrets that hold roles' passwords, and those that applications mount. */
public final class Logins {
    private static final String BASIC_AUTH = "kubernetes.io/basic-auth";

    private Logins() {}

    /** The roles that get a password: those that log in, and the owner that the server was created with. */
    public static Set<String> roles(DatabaseSettings settings, ArchiveSpec.Held first) {
        Set<String> names = new TreeSet<>(Set.of(first.owner()));
        settings.roles().stream()
                .filter(role -> Optionals.isTrue(role.login()))
                .forEach(role -> names.add(role.name()));
        return names;
    }

    public static Secret password(ObjectMeta metadata, String role, String password) {
        metadata.getLabels().put(Cnpg.RELOAD, "true");
        return secret(metadata, BASIC_AUTH, Map.of("username", role, "password", password));
    }

    /** A role's password, with where to use it. Replication does not go through a pooler. */
    public static Secret role(DatabaseSettings settings, String role, String password) {
        boolean direct = settings.roles().stream()
                .anyMatch(entry -> entry.name().equals(role) && Optionals.isTrue(entry.replication()));
        Sql.DatabaseEntry database = settings.databases().stream()
                .filter(entry -> entry.ownerOrDefault().equals(role))
                .findFirst()
                .orElse(settings.databases().get(0));
        ObjectMeta metadata =
                settings.site().metadata(Names.roleSecret(settings.clusterName(), role), Component.DATABASE);
        metadata.getLabels().put(Cnpg.RELOAD, "true");
        return secret(metadata, BASIC_AUTH, connectionKeys(settings, direct, database.name(), role, password));
    }

    public static @Nullable String passwordIn(@Nullable Secret secret) {
        String encoded =
                secret == null ? null : Optionals.orEmpty(secret.getData()).get("password");
        return Utils.isNullOrEmpty(encoded)
                ? null
                : new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
    }

    public static Secret connection(DatabaseSettings settings, Sql.DatabaseEntry database, String password) {
        return secret(
                settings.site()
                        .metadata(Names.connectionSecret(settings.clusterName(), database.name()), Component.DATABASE),
                "Opaque",
                connectionKeys(settings, false, database.name(), database.ownerOrDefault(), password));
    }

    private static Map<String, String> connectionKeys(
            DatabaseSettings settings, boolean direct, String database, String user, String password) {
        String service = direct || settings.pooler() == null
                ? settings.clusterName() + "-rw"
                : Names.pooler(settings.clusterName());
        String host = service + "." + settings.site().namespace() + ".svc";
        String address = host + ":" + Cnpg.PORT + "/" + escaped(database);
        return Map.of(
                "host",
                host,
                "port",
                String.valueOf(Cnpg.PORT),
                "database",
                database,
                "dbname",
                database,
                "user",
                user,
                "username",
                user,
                "password",
                password,
                "uri",
                "postgresql://" + escaped(user) + ":" + escaped(password) + "@" + address,
                "jdbc-uri",
                "jdbc:postgresql://" + address + "?user=" + escaped(user) + "&password=" + escaped(password));
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static Secret secret(ObjectMeta metadata, String type, Map<String, String> values) {
        Map<String, String> data = new TreeMap<>(values);
        data.replaceAll((key, value) -> Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8)));
        var secret = new Secret();
        secret.setMetadata(metadata);
        secret.setType(type);
        secret.setData(data);
        return secret;
    }
}
