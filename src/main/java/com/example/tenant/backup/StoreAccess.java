package com.example.tenant.backup;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.LocationRecord;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a namespace the ObjectStore and the credentials for its own backups. */
@Shell
public record StoreAccess(Kube kube, SharedObjects shared) {

    public void applyOwnStore(DatabaseSettings settings, @Nullable StoreConfig store, @Nullable TenantArchive archive) {
        applyOwnStore(settings, store, archive, false);
    }

    /** {@code keepsSidecar} leaves the sidecar as it is, since changing it restarts the instances. */
    public void applyOwnStore(
            DatabaseSettings settings,
            @Nullable StoreConfig store,
            @Nullable TenantArchive archive,
            boolean keepsSidecar) {
        if (store == null) {
            return;
        }
        EnvironmentId id = settings.id();
        kube.caches().require(ObjectStore.class);
        List<Secret> credentials = credentials(id, store);
        ObjectStore before = kube.caches().get(ObjectStore.class, id.namespace(), settings.clusterName());
        ObjectStore desired = ObjectStores.own(settings, store, before, archive == null ? null : archive.getSpec());
        if (keepsSidecar && before != null) {
            desired.getSpec().setInstanceSidecarConfiguration(before.getSpec().getInstanceSidecarConfiguration());
        }
        if (archive != null && archive.getSpec().keepsAdoptedFolder()) {
            // The class's retention policy was not meant for the backups that an adopted folder already has.
            desired.getSpec().setRetentionPolicy(settings.requireBackup().ownRetentionPolicy());
        }
        if (archive != null && archive.getSpec().retention() != null) {
            // Barman may expire backups only under a rule whose keep marks are in place.
            RetentionStatus status =
                    archive.getStatus() == null || !archive.getSpec().inspects()
                            ? null
                            : archive.getStatus().retention();
            desired.getSpec()
                    .setRetentionPolicy(status == null ? null : status.applied().retentionPolicy());
        }
        if (archive != null
                && (archive.getSpec().onHold() || DatabaseOperations.needOldBackupsOf(kube.caches(), archive))) {
            desired.getSpec().setRetentionPolicy(null);
        }
        apply(desired, before, archive != null && archive.getSpec().adoption() != null);
        kube.applier().prune(id.namespace(), Component.BACKUP::has, credentials, List.of(Secret.class));
    }

    /** The operator's own edit invalidates no backup, as long as it does not change the location. */
    private void apply(ObjectStore desired, @Nullable ObjectStore before, boolean adopted) {
        LocationRecord record = before == null ? LocationRecord.NEW : LocationRecord.on(before);
        desired.getMetadata().getAnnotations().put(MetadataKeys.LOCATION, Json.write(record));
        ObjectStore after =
                adopted ? kube.applier().takeOver(desired) : kube.applier().apply(desired);
        if (before != null
                && record.covers(before)
                && record.afterOwnEdit().covers(after)
                && StoreFacts.of(before).location().equals(StoreFacts.of(after).location())) {
            kube.writer().annotate(after, MetadataKeys.LOCATION, Json.write(record.afterOwnEdit()));
        }
    }

    /** Needs only the archives, so rotated credentials still arrive when the settings are unusable or gone. */
    public void renewCredentials(ReconcileContext context, List<ClusterFacts> clusters) {
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, context.name());
        clusters.stream()
                .flatMap(cluster -> Lineage.archiveOf(archives, cluster).stream())
                .map(TenantArchive::getSpec)
                .filter(spec -> spec.objectStore() != null)
                .forEach(spec -> context.attempt(
                        ConditionType.BACKUP,
                        spec.namespace(),
                        () -> credentials(EnvironmentId.of(spec), requireNonNull(spec.objectStore()))));
    }

    private List<Secret> credentials(EnvironmentId id, StoreConfig store) {
        return kube.applier()
                .applyAll(StoreCredentials.copies(
                        store, shared.secrets(id.tenant()), name -> id.metadata(name, Component.BACKUP)));
    }
}
