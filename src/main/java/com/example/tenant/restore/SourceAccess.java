package com.example.tenant.restore;

import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Seal;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Variable;
import com.example.tenant.archive.Locations;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import com.example.tenant.vault.GatewayGrant;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.k8s.storage.snapshot.v1.VolumeSnapshotClass;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a namespace access to another archive's backups, or to an external server, for the duration of a restore. */
@Shell
public record SourceAccess(Kube kube, SharedObjects shared, Installation installation) {

    /** The store that a restore reads: the first store itself, or any other location through the gateway. */
    public @Nullable StoreConfig storeOf(RestoreSource source) {
        return Locations.of(source.archive()).isEmpty()
                ? source.spec().objectStore()
                : GatewayGrant.store(source.archive(), installation.workers().gatewayUrl());
    }

    public void grant(
            RestoreSource source,
            String cluster,
            ResourceRequirements sidecar,
            Function<String, @Nullable Secret> originals,
            Function<String, ObjectMeta> metadata) {
        StoreConfig store = storeOf(source);
        if (store != null) {
            List<Variable> variables = Optionals.orEmpty(source.spec().sidecarEnv());
            Function<String, @Nullable Secret> secrets =
                    Locations.of(source.archive()).isEmpty()
                            ? originals
                            : name -> GatewayGrant.of(source.archive()).credentials(signingKey(), kube.now());
            kube.applier()
                    .applyAll(ObjectStores.forRestoreSource(cluster, store, sidecar, variables, secrets, metadata));
        }
        source.snapshots()
                .forEach(snapshot -> kube.applier()
                        .applyAll(RestoredSnapshots.desired(cluster, snapshot, classIfPresent(snapshot), metadata)));
    }

    /** It is made when it is first needed. Deleting its Secret revokes every grant. */
    private String signingKey() {
        StoreConfig.SecretKey key = GatewayGrant.SIGNING_KEY;
        Secret secret = Optional.ofNullable(kube.caches().sourceSecret(key.name()))
                .or(() -> kube.live().find(Secret.class, installation.namespace(), key.name()))
                .orElseGet(() -> kube.writer()
                        .create(new SecretBuilder()
                                .withNewMetadata()
                                .withName(key.name())
                                .withNamespace(installation.namespace())
                                .endMetadata()
                                .addToStringData(key.key(), UUID.randomUUID() + "-" + UUID.randomUUID())
                                .build()));
        return new StoreSecrets(name -> secret).apply(key);
    }

    /** The location that a running restore reads, as the ObjectStore of its source shows. */
    TenantArchive locationInUse(TenantArchive archive, DatabaseSettings settings) {
        return kube.caches()
                .find(ObjectStore.class, settings.namespace(), Names.origin(settings.clusterName()))
                .flatMap(store ->
                        GatewayGrant.viewAt(store.getSpec().getConfiguration().getDestinationPath(), archive))
                .orElse(archive);
    }

    /** A content with a missing class never gets ready. An existing class is kept: the driver may need its Secrets. */
    private @Nullable String classIfPresent(Seal.Snapshot snapshot) {
        return snapshot.className() != null && kube.live().get(VolumeSnapshotClass.class, snapshot.className()) != null
                ? snapshot.className()
                : null;
    }

    public void grant(RestoreSource source, DatabaseSettings settings) {
        grant(
                source,
                settings.clusterName(),
                settings.sidecar(),
                shared.secrets(settings.id().tenant()),
                name -> settings.id().metadata(name, Component.RESTORE));
    }

    void copyPassword(RestoreFrom.Import source, DatabaseSettings settings) {
        kube.applier()
                .apply(Imports.password(
                        source, settings, shared.secrets(settings.id().tenant())));
    }

    public void revoke(String namespace) {
        kube.applier().prune(namespace, Component.RESTORE::has, List.of(), List.of(ObjectStore.class, Secret.class));
    }

    /** The source's ObjectStore stays, since the Cluster still names it. */
    void revokeCredentials(String namespace) {
        kube.applier().prune(namespace, Component.RESTORE::has, List.of(), List.of(Secret.class));
    }
}
