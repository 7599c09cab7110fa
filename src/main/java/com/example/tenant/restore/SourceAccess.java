package com.example.tenant.restore;

import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Seal;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Secret;
import io.k8s.storage.snapshot.v1.VolumeSnapshotClass;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a namespace access to another archive's backups, or to an external server, for the duration of a restore. */
@Shell
public record SourceAccess(Kube kube, SharedObjects shared) {
    public void grant(
            RestoreSource source,
            String cluster,
            ResourceRequirements sidecar,
            Function<String, @Nullable Secret> originals,
            Function<String, ObjectMeta> metadata) {
        StoreConfig store = source.spec().objectStore();
        if (store != null) {
            List<Variable> variables = Optionals.orEmpty(source.spec().sidecarEnv());
            kube.applier()
                    .applyAll(ObjectStores.forRestoreSource(cluster, store, sidecar, variables, originals, metadata));
        }
        source.snapshots()
                .forEach(snapshot -> kube.applier()
                        .applyAll(RestoredSnapshots.desired(cluster, snapshot, classIfPresent(snapshot), metadata)));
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
