package com.example.tenant.operator;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.kube.Applier;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.postgres.Logins;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Generates each role's password once, and keeps it. */
record Passwords(Kube kube) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int BYTES = 24;

    /** Returns the stored Secret. A password that someone has changed in it counts as rotated. */
    Secret ensure(Function<String, Secret> withPassword) {
        UnaryOperator<Secret> repair = stored -> kube.applier()
                .update(
                        withPassword.apply(
                                Optional.ofNullable(Logins.passwordIn(stored)).orElseGet(Passwords::generate)),
                        stored);
        Secret fresh = withPassword.apply(generate());
        Secret cached = kube.caches()
                .get(
                        Secret.class,
                        fresh.getMetadata().getNamespace(),
                        fresh.getMetadata().getName());
        return cached != null
                ? repair.apply(cached)
                : kube.applier().createOr(fresh, namesake -> repair.apply(Applier.requireOurs(namesake)));
    }

    Map<String, Secret> ensureAll(DatabaseSettings settings, ArchiveSpec.Held first) {
        Map<String, Secret> secrets = new TreeMap<>();
        Logins.roles(settings, first)
                .forEach(role -> secrets.put(role, ensure(password -> Logins.role(settings, role, password))));
        return secrets;
    }

    private static String generate() {
        byte[] bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
