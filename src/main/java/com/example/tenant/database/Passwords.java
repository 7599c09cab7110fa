package com.example.tenant.database;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sql;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Generates each role's password once and keeps it, or copies it from the Secret that is named for it. */
@Shell
public record Passwords(Kube kube) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int BYTES = 24;

    /** Secrets that the Tenant names are polled, because only the operator's own Secrets are watched. */
    private static final Duration POLL = Duration.ofMinutes(1);

    /** Returns the stored Secret. If someone has changed its password, that is kept as a rotation. */
    public Secret ensure(Function<String, Secret> withPassword) {
        UnaryOperator<Secret> repair = stored -> {
            String password = LoginSecrets.passwordIn(stored);
            return kube.applier().update(withPassword.apply(password != null ? password : generate()), stored);
        };
        Secret fresh = withPassword.apply(generate());
        var metadata = fresh.getMetadata();
        Secret cached = kube.caches().get(Secret.class, metadata.getNamespace(), metadata.getName());
        return cached != null
                ? repair.apply(cached)
                : kube.applier()
                        .createOr(fresh, namesake -> repair.apply(kube.applier().requireOurs(namesake)));
    }

    /** Returns the Secrets by role. If a supplied password is unreadable, the role keeps its earlier Secret, if any. */
    public Map<String, Secret> ensureAll(
            ReconcileContext context,
            DatabaseSettings settings,
            ArchiveSpec.Held first,
            Map<String, Sql.PasswordSecret> given) {
        String namespace = settings.namespace();
        Map<String, Secret> secrets = new TreeMap<>();
        for (String role : LoginSecrets.roles(settings, first)) {
            Sql.PasswordSecret source = given.get(role);
            if (source == null) {
                secrets.put(role, ensure(password -> LoginSecrets.role(settings, role, password)));
                continue;
            }
            kube.caches().find(Secret.class, namespace, Names.roleSecret(settings.clusterName(), role)).stream()
                    .filter(earlier -> LoginSecrets.passwordIn(earlier) != null)
                    .forEach(earlier -> secrets.put(role, earlier));
            context.attempt(ConditionType.DATABASE, namespace, () -> {
                Secret desired = LoginSecrets.role(settings, role, read(namespace, role, source));
                secrets.put(role, kube.applier().apply(desired));
            });
            context.recheckIn(POLL);
        }
        return secrets;
    }

    /** Throws a {@link Problem} if the Secret or its key is missing. */
    public String read(String namespace, String role, Sql.PasswordSecret source) {
        return LoginSecrets.suppliedPassword(role, source, kube.live().get(Secret.class, namespace, source.name()));
    }

    private static String generate() {
        byte[] bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
