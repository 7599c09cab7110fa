package com.example.tenant.postgres;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.model.Json;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Stores;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.barmancloud.v1.ObjectStoreSpec;
import io.cnpg.barmancloud.v1.objectstorespec.InstanceSidecarConfiguration;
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
    private ObjectStores() {}

    public static ObjectStore desired(
            ObjectMeta metadata, StoreConfig config, @Nullable String retentionPolicy, ResourceRequirements sidecar) {
        var spec = new ObjectStoreSpec();
        spec.setConfiguration(Json.as(config, io.cnpg.barmancloud.v1.objectstorespec.Configuration.class));
        spec.setRetentionPolicy(retentionPolicy);
        spec.setInstanceSidecarConfiguration(new InstanceSidecarConfiguration());
        spec.getInstanceSidecarConfiguration().setResources(sidecar);
        var store = new ObjectStore();
        store.setMetadata(metadata);
        store.setSpec(spec);
        return store;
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
                        "SecretMissing",
                        "the object store needs the Secret " + name + " in the operator's namespace, with the keys "
                                + String.join(", ", keys));
            }
            Map<String, String> data = new TreeMap<>(Optionals.orEmpty(original.getData()));
            for (String key : keys) {
                if (!data.containsKey(key)) {
                    throw new Problem(
                            "SecretMissing", "the Secret " + name + " in the operator's namespace has no key " + key);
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

    /** Read access to another life's backups. It has no retention policy, and Secret names of its own. */
    public static List<HasMetadata> origin(
            String cluster,
            StoreConfig config,
            ResourceRequirements sidecar,
            Function<String, @Nullable Secret> originals,
            Function<String, ObjectMeta> metadata) {
        UnaryOperator<String> rename = name -> Names.origin(cluster) + "-" + Names.hash(name);
        List<HasMetadata> objects =
                new ArrayList<>(credentials(config, originals, name -> metadata.apply(rename.apply(name))));
        objects.add(
                desired(metadata.apply(Names.origin(cluster)), Stores.renameSecrets(config, rename), null, sidecar));
        return objects;
    }
}
