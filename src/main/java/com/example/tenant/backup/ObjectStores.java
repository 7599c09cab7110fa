package com.example.tenant.backup;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.cnpg.LocationRecord;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.barmancloud.v1.ObjectStoreSpec;
import io.cnpg.barmancloud.v1.objectstorespec.InstanceSidecarConfiguration;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An ObjectStore, and the copies of the credentials that it names. */
public final class ObjectStores {
    /** Chosen by the measurements in docs/performance.md. */
    private static final Map<String, Object> FAST_DEFAULTS = Map.of(
            "wal", new StoreConfig.Wal("zstd", null, null), "data", new StoreConfig.Data("snappy", null, null, true));

    private ObjectStores() {}

    private static ObjectStore desired(
            ObjectMeta metadata,
            StoreConfig config,
            @Nullable String retentionPolicy,
            ResourceRequirements sidecar,
            List<Variable> variables) {
        var spec = new ObjectStoreSpec();
        spec.setConfiguration(configuration(config));
        spec.setRetentionPolicy(retentionPolicy);
        spec.setInstanceSidecarConfiguration(new InstanceSidecarConfiguration());
        spec.getInstanceSidecarConfiguration().setResources(sidecar);
        if (!variables.isEmpty()) {
            // The kubelet would expand $(NAME).
            List<EnvVar> env = new ArrayList<>();
            for (Variable variable : variables) {
                String value = requireNonNullElse(variable.value(), "").replace("$", "$$");
                env.add(new EnvVar(variable.name(), value.isEmpty() ? null : value, null));
            }
            spec.getInstanceSidecarConfiguration().setAdditionalProperty("env", env);
        }
        var store = new ObjectStore();
        store.setMetadata(metadata);
        store.setSpec(spec);
        return store;
    }

    /** A database's own ObjectStore. Only new ones get the fast defaults, so that an operator upgrade changes none. */
    public static ObjectStore own(
            DatabaseSettings settings,
            StoreConfig config,
            @Nullable ObjectStore existing,
            @Nullable ArchiveSpec archive) {
        boolean fast = existing == null || MetadataKeys.annotation(existing, MetadataKeys.FAST_DEFAULTS) != null;
        ObjectStore store = desired(
                settings.id().metadata(settings.clusterName(), Component.BACKUP),
                fast ? withFastDefaults(config) : config,
                settings.requireBackup().retentionPolicy(),
                sidecar(settings, archive),
                settings.requireBackup().sidecarEnv());
        if (fast) {
            store.getMetadata().getAnnotations().put(MetadataKeys.FAST_DEFAULTS, "true");
        }
        return store;
    }

    /** An adopted Cluster keeps its sidecar's resources until the class changes them, which avoids a restart. */
    private static ResourceRequirements sidecar(DatabaseSettings settings, @Nullable ArchiveSpec archive) {
        ArchiveSpec.Adoption adoption = archive == null ? null : archive.adoption();
        return adoption != null && digest(settings.sidecar()).equals(adoption.classSidecar())
                ? Json.as(Json.tree(adoption.sidecarResources()), ResourceRequirements.class)
                : settings.sidecar();
    }

    public static String digest(ResourceRequirements resources) {
        return Hashes.ofJson(resources);
    }

    /** The location does not change, so this edit invalidates no backup. */
    public static ObjectStore withoutRetention(ObjectStore store) {
        ObjectStore changed = Json.copy(store);
        changed.getSpec().setRetentionPolicy(null);
        LocationRecord record = LocationRecord.on(store);
        if (record.covers(store)) {
            changed.getMetadata().getAnnotations().put(MetadataKeys.LOCATION, Json.write(record.afterOwnEdit()));
        }
        return changed;
    }

    /** Changes the location, which invalidates all earlier backups. */
    static ObjectStore withLocation(ObjectStore store, StoreConfig config) {
        ObjectStore changed = Json.copy(store);
        boolean fast = MetadataKeys.annotation(store, MetadataKeys.FAST_DEFAULTS) != null;
        changed.getSpec().setConfiguration(configuration(fast ? withFastDefaults(config) : config));
        changed.getMetadata().getAnnotations().put(MetadataKeys.LOCATION, Json.write(LocationRecord.UNVERIFIED));
        return changed;
    }

    private static StoreConfig withFastDefaults(StoreConfig config) {
        return Json.as(Json.merge(FAST_DEFAULTS, config), StoreConfig.class);
    }

    /** The plugin has no value for "none", so the field is left out instead. */
    private static io.cnpg.barmancloud.v1.objectstorespec.Configuration configuration(StoreConfig config) {
        ObjectNode tree = Json.tree(config);
        for (String part : List.of("wal", "data")) {
            if (tree.get(part) instanceof ObjectNode settings
                    && settings.path("compression").asText().equals("none")) {
                settings.remove("compression");
            }
        }
        return Json.as(tree, io.cnpg.barmancloud.v1.objectstorespec.Configuration.class);
    }

    /**
     * Copies only the keys that the store names. Throws a {@link Problem} if one is missing.
     *
     * @param originals finds a Secret of the operator's namespace
     * @param metadata gives the metadata of the copy, from the original's name
     */
    public static List<Secret> credentials(
            StoreConfig config, Function<String, @Nullable Secret> originals, Function<String, ObjectMeta> metadata) {
        List<Secret> copies = new ArrayList<>();
        Stores.secretKeys(config).forEach((name, keys) -> {
            Secret original = originals.apply(name);
            if (original == null) {
                throw new Problem(
                        Reason.SECRET_MISSING,
                        "the object store needs the Secret " + name + " in the operator's namespace, with the keys "
                                + String.join(", ", keys));
            }
            Map<String, String> data = new TreeMap<>(Optionals.orEmpty(original.getData()));
            for (String key : keys) {
                if (!data.containsKey(key)) {
                    throw new Problem(
                            Reason.SECRET_MISSING,
                            "the Secret " + name + " in the operator's namespace has no key " + key);
                }
            }
            data.keySet().retainAll(keys);
            copies.add(new SecretBuilder()
                    .withMetadata(metadata.apply(name))
                    .withType("Opaque")
                    .withData(data)
                    .build());
        });
        return copies;
    }

    /** The ObjectStore and Secrets for reading a restore's source. They have their own names and no retention. */
    public static List<HasMetadata> forRestoreSource(
            String cluster,
            StoreConfig config,
            ResourceRequirements sidecar,
            List<Variable> variables,
            Function<String, @Nullable Secret> originals,
            Function<String, ObjectMeta> metadata) {
        UnaryOperator<String> rename = name -> Names.origin(cluster) + "-" + Hashes.of(name);
        List<HasMetadata> objects =
                new ArrayList<>(credentials(config, originals, name -> metadata.apply(rename.apply(name))));
        objects.add(desired(
                metadata.apply(Names.origin(cluster)), Stores.renameSecrets(config, rename), null, sidecar, variables));
        return objects;
    }
}
