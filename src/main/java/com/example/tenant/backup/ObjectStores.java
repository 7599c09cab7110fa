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
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.barmancloud.v1.ObjectStoreSpec;
import io.cnpg.barmancloud.v1.objectstorespec.InstanceSidecarConfiguration;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An ObjectStore, and the copies of the credentials that it names. */
public final class ObjectStores {
    /** Chosen by the measurements in docs/performance.md. */
    private static final Map<String, Object> FAST_DEFAULTS = Map.of(
            "wal", new StoreConfig.Wal("zstd", null, null), "data", new StoreConfig.Data("snappy", null, null, true));

    private static final String ARCHIVE_ARGUMENTS = "archiveAdditionalCommandArgs";

    /** Barman refuses an option that it does not know, and names it in the sidecar's log. */
    private static final String PAUSE = "--paused-while-the-tenant-operator-moves-this-archive";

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

    public static ObjectStore withoutRetention(ObjectStore store) {
        return edited(store, spec -> spec.setRetentionPolicy(null));
    }

    /** The location must not change, so that the edit invalidates no backup. */
    private static ObjectStore edited(ObjectStore store, Consumer<ObjectStoreSpec> edit) {
        ObjectStore changed = Json.copy(store);
        edit.accept(changed.getSpec());
        LocationRecord record = LocationRecord.on(store);
        if (record.covers(store)) {
            changed.getMetadata().getAnnotations().put(MetadataKeys.LOCATION, Json.write(record.afterOwnEdit()));
        }
        return changed;
    }

    /** Makes each attempt to archive WAL fail, so that PostgreSQL keeps it. Restores and standbys can still read. */
    public static ObjectStore paused(ObjectStore store, boolean paused) {
        return edited(store, spec -> {
            ObjectNode configuration = Json.tree(spec.getConfiguration());
            ObjectNode wal = configuration.withObjectProperty("wal");
            wal.remove(ARCHIVE_ARGUMENTS);
            if (paused) {
                wal.putArray(ARCHIVE_ARGUMENTS).add(PAUSE);
            }
            spec.setConfiguration(Json.as(configuration, io.cnpg.barmancloud.v1.objectstorespec.Configuration.class));
        });
    }

    public static boolean isPaused(ObjectStore store) {
        return PAUSE.equals(Json.tree(store.getSpec().getConfiguration())
                .path("wal")
                .path(ARCHIVE_ARGUMENTS)
                .path(0)
                .asText());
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
                new ArrayList<>(StoreCredentials.copies(config, originals, name -> metadata.apply(rename.apply(name))));
        objects.add(desired(
                metadata.apply(Names.origin(cluster)), Stores.renameSecrets(config, rename), null, sidecar, variables));
        return objects;
    }
}
