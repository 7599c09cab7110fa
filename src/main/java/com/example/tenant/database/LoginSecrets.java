package com.example.tenant.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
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

/** Builds the Secrets that contain roles' passwords, and the connection Secrets that applications mount. */
public final class LoginSecrets {
    private static final String BASIC_AUTH = "kubernetes.io/basic-auth";

    private LoginSecrets() {}

    /** The roles that get a password: those that log in, and the owner that the server was created with. */
    public static Set<String> roles(DatabaseSettings settings, ArchiveSpec.Held first) {
        Set<String> names = new TreeSet<>(Set.of(first.owner()));
        settings.roles().stream()
                .filter(role -> Optionals.isTrue(role.login()))
                .forEach(role -> names.add(role.name()));
        return names;
    }

    /** The Secrets that the Tenant names in place of generated passwords, by role. */
    public static Map<String, Sql.PasswordSecret> supplied(DatabaseSettings settings) {
        Map<String, Sql.PasswordSecret> given = new TreeMap<>();
        settings.roles().stream()
                .filter(role -> role.passwordSecret() != null)
                .forEach(role -> given.put(role.name(), requireNonNull(role.passwordSecret())));
        return given;
    }

    /** The same for an adopted Cluster, whose first owner also keeps its existing password. */
    public static Map<String, Sql.PasswordSecret> suppliedForAdopted(
            Cluster running, DatabaseSettings settings, ArchiveSpec.Held first) {
        Map<String, Sql.PasswordSecret> given = supplied(settings);
        String present = BootstrapPlan.ownerSecret(running);
        if (!present.equals(Names.roleSecret(settings.clusterName(), first.owner()))) {
            given.putIfAbsent(first.owner(), new Sql.PasswordSecret(present, null));
        }
        return given;
    }

    /** Throws a {@link Problem} if the Secret or its key is missing. */
    public static String suppliedPassword(String role, Sql.PasswordSecret source, @Nullable Secret secret) {
        String key = requireNonNullElse(source.key(), "password");
        String password = valueIn(secret, key);
        if (password == null) {
            throw new Problem(
                    Reason.SECRET_MISSING,
                    "the role " + role + " takes its password from the Secret " + source.name() + ", which "
                            + (secret == null ? "is not in the namespace" : "has nothing under the key " + key));
        }
        return password;
    }

    public static Secret password(ObjectMeta metadata, String role, String password) {
        return basicAuth(metadata, Map.of("username", role, "password", password));
    }

    /** A role's password and connection details. A replication role connects directly, not through the pooler. */
    public static Secret role(DatabaseSettings settings, String role, String password) {
        boolean direct = settings.roles().stream()
                .anyMatch(entry -> entry.name().equals(role) && Optionals.isTrue(entry.replication()));
        Sql.DatabaseEntry database = settings.databases().stream()
                .filter(entry -> entry.ownerOrDefault().equals(role))
                .findFirst()
                .orElse(settings.databases().get(0));
        ObjectMeta metadata =
                settings.id().metadata(Names.roleSecret(settings.clusterName(), role), Component.DATABASE);
        return basicAuth(metadata, connectionKeys(settings, direct, database.name(), role, password));
    }

    public static @Nullable String passwordIn(@Nullable Secret secret) {
        return valueIn(secret, "password");
    }

    private static @Nullable String valueIn(@Nullable Secret secret, String key) {
        String encoded =
                secret == null ? null : Optionals.orEmpty(secret.getData()).get(key);
        return Utils.isNullOrEmpty(encoded)
                ? null
                : new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
    }

    public static Secret connection(DatabaseSettings settings, Sql.DatabaseEntry database, String password) {
        return secret(
                settings.id()
                        .metadata(Names.connectionSecret(settings.clusterName(), database.name()), Component.DATABASE),
                "Opaque",
                connectionKeys(settings, false, database.name(), database.ownerOrDefault(), password));
    }

    /** The owner's password and connection details in one Secret, for a Cluster with no pooler. */
    public static Secret owner(ObjectMeta metadata, String cluster, ArchiveSpec.Held database, String password) {
        return basicAuth(
                metadata,
                connectionKeys(cluster + "-rw", metadata.getNamespace(), database.name(), database.owner(), password));
    }

    private static Map<String, String> connectionKeys(
            DatabaseSettings settings, boolean direct, String database, String user, String password) {
        String service = direct || settings.pooler() == null
                ? settings.clusterName() + "-rw"
                : Names.pooler(settings.clusterName());
        return connectionKeys(service, settings.namespace(), database, user, password);
    }

    private static Map<String, String> connectionKeys(
            String service, String namespace, String database, String user, String password) {
        String host = service + "." + namespace + ".svc";
        String address = host + ":" + Cnpg.PORT + "/" + escaped(database);
        return Map.ofEntries(
                Map.entry("host", host),
                Map.entry("port", String.valueOf(Cnpg.PORT)),
                Map.entry("database", database),
                Map.entry("dbname", database),
                Map.entry("user", user),
                Map.entry("username", user),
                Map.entry("password", password),
                Map.entry("uri", "postgresql://" + escaped(user) + ":" + escaped(password) + "@" + address),
                Map.entry(
                        "jdbc-uri",
                        "jdbc:postgresql://" + address + "?user=" + escaped(user) + "&password=" + escaped(password)));
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static Secret basicAuth(ObjectMeta metadata, Map<String, String> values) {
        metadata.getLabels().put(Cnpg.RELOAD, "true");
        return secret(metadata, BASIC_AUTH, values);
    }

    static Secret secret(ObjectMeta metadata, String type, Map<String, String> values) {
        Map<String, String> data = new TreeMap<>(values);
        data.replaceAll((key, value) -> Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8)));
        var secret = new Secret();
        secret.setMetadata(metadata);
        secret.setType(type);
        secret.setData(data);
        return secret;
    }
}
