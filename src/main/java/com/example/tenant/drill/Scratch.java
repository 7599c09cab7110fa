package com.example.tenant.drill;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Hashes;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An isolated namespace in which a drill or an operation restores a copy.
 *
 * @param owner the RestoreDrill or DatabaseOperation
 */
public record Scratch(String namespace, HasMetadata owner) {
    /** No tenant namespace can start with this: a namespacePrefix has at most 20 characters before its hyphen. */
    private static final String SCRATCH = "tenantdrillscratchspace-";

    /** A name that no other owner gets. */
    public static String nameFor(HasMetadata owner) {
        return SCRATCH
                + Hashes.of(owner.getMetadata().getUid())
                + Hashes.of(owner.getMetadata().getName());
    }

    /**
     * Clouds bind an identity to a namespace name, so all drills and operations of an environment with a keyless store share one. The
     * name is built from the tenant and the environment, which a record in a store cannot forge.
     */
    public static Optional<String> sharedNamespace(ArchiveSpec archive) {
        if (archive.objectStore() == null || !Stores.isKeyless(archive.objectStore())) {
            return Optional.empty();
        }
        String plain = SCRATCH + archive.tenant() + "--" + archive.environment();
        boolean unambiguous = plain.indexOf("--") == plain.lastIndexOf("--") && !plain.contains(".");
        return Optional.of(
                unambiguous && plain.length() <= Form.DNS_LABEL.maxLength()
                        ? plain
                        : SCRATCH
                                + Hashes.of(archive.tenant(), archive.environment())
                                + Hashes.of(archive.environment(), archive.tenant(), SCRATCH));
    }

    public String ownerUid() {
        return owner.getMetadata().getUid();
    }

    public ObjectMeta metadata(String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(namespace)
                .addToLabels(MetadataKeys.MANAGED_BY, MetadataKeys.OPERATOR)
                .addToLabels(MetadataKeys.COMPONENT, Component.RESTORE.label())
                .addToLabels(MetadataKeys.DRILL_UID, ownerUid())
                .addToAnnotations(
                        owner instanceof RestoreDrill ? MetadataKeys.DRILL : MetadataKeys.OPERATION,
                        owner.getMetadata().getName())
                .build();
    }

    /** Whether it was made for this owner, and belongs to no tenant. */
    public boolean owns(HasMetadata object) {
        return ownerUid().equals(MetadataKeys.label(object, MetadataKeys.DRILL_UID))
                && MetadataKeys.label(object, MetadataKeys.TENANT) == null;
    }

    Namespace desired() {
        return new NamespaceBuilder()
                .withMetadata(metadata(namespace))
                .editMetadata()
                .withNamespace(null)
                .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                .endMetadata()
                .build();
    }

    /** Returns null unless the original is an image pull Secret. */
    @Nullable
    Secret pullSecret(@Nullable Secret original) {
        return original == null || !"kubernetes.io/dockerconfigjson".equals(original.getType())
                ? null
                : new SecretBuilder()
                        .withMetadata(metadata(original.getMetadata().getName()))
                        .withType(original.getType())
                        .withData(original.getData())
                        .build();
    }
}
