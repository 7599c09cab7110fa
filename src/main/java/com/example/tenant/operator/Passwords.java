package com.example.tenant.operator;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.kube.Applier;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Names;
import com.example.tenant.postgres.Logins;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Generates each role's password once, and keeps it. */
record Passwords(Kube kube) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int BYTES = 24;

    /** Returns the stored Secret. A password that someone has changed in it counts as rotated. */
    Secret ensure(Supplier<ObjectMeta> metadata, String role) {
        UnaryOperator<Secret> repair = stored -> kube.applier()
                .update(
                        Logins.password(
                                metadata.get(),
                                role,
                                Optional.ofNullable(Logins.passwordIn(stored)).orElseGet(Passwords::generate)),
                        stored);
        ObjectMeta name = metadata.get();
        Secret cached = kube.caches().get(Secret.class, name.getNamespace(), name.getName());
        return cached != null
                ? repair.apply(cached)
                : kube.applier()
                        .createOr(
                                Logins.password(name, role, generate()),
                                namesake -> repair.apply(Applier.requireOurs(namesake)));
    }

    Map<String, Secret> ensureAll(DatabaseSettings settings, ArchiveSpec.Held first) {
        Map<String, Secret> secrets = new TreeMap<>();
        Logins.roles(settings, first)
                .forEach(role -> secrets.put(
                        role,
                        ensure(
                                () -> settings.site()
                                        .metadata(Names.roleSecret(settings.clusterName(), role), Component.DATABASE),
                                role)));
        return secrets;
    }

    private static String generate() {
        byte[] bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
