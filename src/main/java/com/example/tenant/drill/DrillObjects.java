package com.example.tenant.drill;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.Overlays;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.restore.RestoreBootstrap;
import com.example.tenant.restore.RestoreCheck;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.settings.Defaults;
import com.example.tenant.settings.OverlaySettings;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The objects of one drill: an isolated scratch namespace, the restored copy, and the Job that checks the copy. */
public record DrillObjects(RestoreDrill drill) {
    public static final String CHECK = "check";

    /** No tenant namespace can start with this: a namespacePrefix has at most 20 characters before its hyphen. */
    private static final String SCRATCH = "tenantdrillscratchspace-";

    /** The namespace that was assigned when the drill left the queue, or else one that is unique to the drill. */
    public String namespace() {
        String given = drill.getStatus() == null ? null : drill.getStatus().namespace();
        return given != null ? given : SCRATCH + Hashes.of(drill.uid()) + Hashes.of(drill.name());
    }

    /**
     * Clouds bind an identity to a namespace name, so all drills of an environment with a keyless store share one. The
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

    public ObjectMeta metadata(String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(namespace())
                .addToLabels(MetadataKeys.MANAGED_BY, MetadataKeys.OPERATOR)
                .addToLabels(MetadataKeys.COMPONENT, Component.RESTORE.label())
                .addToLabels(MetadataKeys.DRILL_UID, drill.uid())
                .addToAnnotations(MetadataKeys.DRILL, drill.name())
                .build();
    }

    /** Whether this drill created the namespace and no tenant owns it. */
    public boolean owns(Namespace namespace) {
        return drill.uid().equals(MetadataKeys.label(namespace, MetadataKeys.DRILL_UID))
                && MetadataKeys.label(namespace, MetadataKeys.TENANT) == null;
    }

    /** Refuses a copy or check Job that an earlier drill left in a shared namespace, because it proves nothing. */
    public void requireOwn(HasMetadata found) {
        if (!drill.uid().equals(MetadataKeys.label(found, MetadataKeys.DRILL_UID))) {
            throw nameTakenProblem();
        }
    }

    public Problem nameTakenProblem() {
        return new Problem(
                Reason.NAME_TAKEN,
                "the namespace " + namespace() + " is not this drill's; see NameTaken in the manual");
    }

    public Namespace scratch() {
        return new NamespaceBuilder()
                .withMetadata(metadata(namespace()))
                .editMetadata()
                .withNamespace(null)
                .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                .endMetadata()
                .build();
    }

    /** The database that the query runs in. The bootstrap names it, so that its owner gets a known password. */
    public ArchiveSpec.Held queriedDatabase(ArchiveSpec archive) {
        String name = requireNonNullElse(
                drill.getSpec().database(), archive.databases().get(0).name());
        return archive.databases().stream()
                .filter(database -> database.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Problem(
                        Reason.RESTORE_FAILED,
                        "the archive has no database " + name + "; it has "
                                + archive.databases().stream()
                                        .map(ArchiveSpec.Held::name)
                                        .collect(Collectors.joining(", "))));
    }

    /** With no archiver and no replication workers, the copy can touch neither the archive nor a publisher. */
    public Cluster copy(RestoreSource source, OverlaySettings original) {
        ArchiveSpec archive = source.spec();
        ArchiveSpec.Held subject = queriedDatabase(archive);
        ImmutableSettings immutable = RestoreBootstrap.asArchived(source, subject);
        Cluster cluster = Clusters.server(
                metadata(archive.clusterName()),
                immutable,
                RestoreBootstrap.of(namespace(), archive.clusterName(), source, subject, true),
                Clusters.NO_SCHEDULED_JOBS,
                archive.serviceAccountTemplate(),
                original.placement());
        cluster.getSpec().setResources(Defaults.resources(null, Defaults.INSTANCE));
        // Azure gives a pod its identity by a label.
        return Overlays.mergeInto(
                cluster,
                immutable.overlay().withFieldsFrom(original.accepted().tree(), List.of("inheritedMetadata.labels")));
    }

    /** Returns null unless the original is an image pull Secret. */
    public @Nullable Secret pullSecret(@Nullable Secret original) {
        return original == null || !"kubernetes.io/dockerconfigjson".equals(original.getType())
                ? null
                : new SecretBuilder()
                        .withMetadata(metadata(original.getMetadata().getName()))
                        .withType(original.getType())
                        .withData(original.getData())
                        .build();
    }

    public Job check(ArchiveSpec archive, Cluster copy) {
        ArchiveSpec.Held subject = queriedDatabase(archive);
        String secret = Names.roleSecret(archive.clusterName(), subject.owner());
        List<String> databases = (drill.getSpec().query() == null ? archive.databases() : List.of(subject))
                .stream().map(ArchiveSpec.Held::name).toList();
        // A kept backup can be older than some of the archive's databases.
        boolean kept = Json.tree(copy.getSpec().getBootstrap())
                .at("/recovery/recoveryTarget/targetImmediate")
                .asBoolean();
        return RestoreCheck.of(
                metadata(CHECK), copy, databases, kept, drill.getSpec().query(), subject.owner(), secret);
    }
}
