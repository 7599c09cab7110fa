package com.example.tenant.archive;

import com.example.tenant.api.RetainedData;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The Secrets that a removal keeps with an archive. They are packed into one Secret of the operator's namespace, each
 * under its name, and never go to a store.
 *
 * @param leftOut the names of the Secrets that did not fit
 */
public record KeptSecrets(Map<String, Entry> entries, List<String> leftOut) {
    /** Half of the size limit of a Secret. */
    public static final int MAX_BYTES = 512 << 10;

    public static final KeptSecrets NONE = new KeptSecrets(Map.of(), List.of());

    /** {@code ofDatabase} marks a password or the CA, which is restored with the database, not with the namespace. */
    public record Entry(
            boolean ofDatabase,
            String type,
            Map<String, String> labels,
            Map<String, String> annotations,
            Map<String, String> data,
            @Nullable Boolean immutable) {}

    public static KeptSecrets in(@Nullable Secret packed) {
        Map<String, Entry> entries = new TreeMap<>();
        Map<String, String> data = packed == null ? Map.of() : packed.getData();
        data.forEach(
                (name, value) -> entries.put(name, Json.read(Base64.getDecoder().decode(value), Entry.class)));
        return new KeptSecrets(entries, List.of());
    }

    /**
     * Adds the Secrets that a removal deletes. The database's come first, and then the smallest, so that the most fit.
     *
     * @param wholeNamespace false if only the database is removed
     */
    public KeptSecrets with(List<Secret> present, EnvironmentId id, String cluster, boolean wholeNamespace) {
        Map<String, Entry> wanted = new TreeMap<>(entries);
        for (Secret secret : present) {
            ObjectMeta metadata = secret.getMetadata();
            if (isOfDatabase(secret, cluster)) {
                wanted.put(metadata.getName(), databaseEntry(secret, id, cluster));
            } else if (wholeNamespace && isOfApplication(secret)) {
                Map<String, String> annotations = new TreeMap<>(metadata.getAnnotations());
                annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
                var entry = new Entry(
                        false,
                        secret.getType(),
                        metadata.getLabels(),
                        annotations,
                        secret.getData(),
                        secret.getImmutable());
                wanted.put(metadata.getName(), entry);
            }
        }
        record Sized(String name, Entry entry, int bytes) {}
        List<Sized> ordered = new ArrayList<>();
        wanted.forEach((name, entry) -> ordered.add(new Sized(name, entry, name.length() + Json.bytes(entry).length)));
        ordered.sort(
                Comparator.comparing((Sized one) -> !one.entry().ofDatabase()).thenComparingInt(Sized::bytes));
        Map<String, Entry> kept = new TreeMap<>();
        List<String> tooMany = new ArrayList<>();
        int used = 0;
        for (Sized next : ordered) {
            used += next.bytes();
            if (used <= MAX_BYTES && kept.size() < RetainedData.MAX_SECRETS) {
                kept.put(next.name(), next.entry());
            } else {
                tooMany.add(next.name());
            }
        }
        return new KeptSecrets(
                kept, tooMany.stream().sorted().limit(RetainedData.MAX_SECRETS).toList());
    }

    private static boolean isOfDatabase(Secret secret, String cluster) {
        String name = secret.getMetadata().getName();
        boolean ofCluster = secret.getMetadata().getOwnerReferences().stream()
                .anyMatch(owner ->
                        owner.getKind().equals("Cluster") && owner.getName().equals(cluster));
        // The operator derives the database's other Secrets from these.
        return ofCluster
                ? List.of(cluster + "-ca", cluster + "-superuser", Cnpg.applicationSecret(cluster))
                        .contains(name)
                : Component.DATABASE.has(secret)
                        && name.startsWith(cluster + "-role-")
                        && "kubernetes.io/basic-auth".equals(secret.getType());
    }

    private static boolean isOfApplication(Secret secret) {
        return secret.getMetadata().getOwnerReferences().isEmpty()
                && !secret.isMarkedForDeletion()
                && MetadataKeys.label(secret, MetadataKeys.COMPONENT) == null
                && !"kubernetes.io/service-account-token".equals(secret.getType());
    }

    private static Entry databaseEntry(Secret secret, EnvironmentId id, String cluster) {
        Map<String, String> labels = new TreeMap<>(secret.getMetadata().getLabels());
        if (secret.getMetadata().getName().equals(Cnpg.applicationSecret(cluster))) {
            // Label it so that the operator caches it, and accepts it as the connection Secret of that name.
            labels.putAll(MetadataKeys.of(id.tenant()));
        }
        return new Entry(true, secret.getType(), labels, Map.of(), secret.getData(), null);
    }

    public List<String> names() {
        return List.copyOf(entries.keySet());
    }

    /** The packed Secret lacks the label by which the operator caches Secrets. */
    public Secret packed(TenantArchive archive, String operatorNamespace) {
        Map<String, String> data = new TreeMap<>();
        entries.forEach(
                (name, entry) -> data.put(name, Base64.getEncoder().encodeToString(Json.bytes(Json.sorted(entry)))));
        return new SecretBuilder()
                .withNewMetadata()
                .withName(Names.keptSecrets(archive.name()))
                .withNamespace(operatorNamespace)
                .addToLabels(MetadataKeys.RETAINED_DATA, "true")
                .addToLabels(MetadataKeys.TENANT, archive.tenant())
                .endMetadata()
                .withType("Opaque")
                .withData(data)
                .build();
    }

    /** Either the database's Secrets or the application's, under their original names. */
    public List<Secret> unpacked(boolean ofDatabase, String namespace) {
        return entries.entrySet().stream()
                .filter(kept -> kept.getValue().ofDatabase() == ofDatabase)
                .map(kept -> new SecretBuilder()
                        .withNewMetadata()
                        .withName(kept.getKey())
                        .withNamespace(namespace)
                        .withLabels(kept.getValue().labels())
                        .withAnnotations(kept.getValue().annotations())
                        .endMetadata()
                        .withType(kept.getValue().type())
                        .withData(kept.getValue().data())
                        .withImmutable(kept.getValue().immutable())
                        .build())
                .toList();
    }
}
