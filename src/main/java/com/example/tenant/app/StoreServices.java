package com.example.tenant.app;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Inspections;
import com.example.tenant.archive.InstallationId;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.execute.RetentionStep;
import com.example.tenant.removal.execute.StoreErasures;
import com.example.tenant.restore.SourceLookup;
import com.example.tenant.restore.StoreQueryCache;
import com.example.tenant.settings.Installation;
import com.example.tenant.store.CloudBuckets;
import com.example.tenant.store.CloudIdentity;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.store.StoreWorkers;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The services that access object stores. They run off the reconcile threads, and trigger a reconcile when done. */
record StoreServices(
        InstallationId installation,
        StoreWorkers workers,
        Inspections inspections,
        StoreErasures erasures,
        StoreErasures formerErasures,
        RetentionStep retention,
        StoreQueryCache<List<String>> unknownBackups,
        StoreQueryCache<SourceLookup.FolderContents> folders,
        StoreQueryCache<List<String>> unknownInVaults,
        StoreQueryCache<Boolean> emptyFolders)
        implements AutoCloseable {

    static StoreServices of(
            Kube kube,
            Installation installation,
            CloudIdentity identity,
            Consumer<String> wakeTenant,
            Consumer<String> wakeArchive,
            Consumer<TenantArchive> onInspected) {
        Duration retry = installation.timeouts().storeRetry();
        var workers = new StoreWorkers(
                new CloudBuckets(identity, installation.inspectionTiming().timeout()),
                new StoreSecrets(kube.caches()::sourceSecret),
                retry,
                kube.clock());
        var id = new InstallationId(kube.live());
        return new StoreServices(
                id,
                workers,
                new Inspections(kube, workers, installation, id, wakeArchive, onInspected),
                new StoreErasures(workers, retry, wakeArchive),
                new StoreErasures(workers, retry, wakeArchive),
                new RetentionStep(kube, workers, installation, wakeArchive, wakeTenant),
                new StoreQueryCache<>(workers, retry, wakeTenant),
                new StoreQueryCache<>(workers, retry, wakeTenant),
                new StoreQueryCache<>(workers, retry, wakeTenant),
                new StoreQueryCache<>(workers, retry, wakeTenant));
    }

    void forgetTenant(String name) {
        unknownBackups.forget(name);
        folders.forget(name);
        unknownInVaults.forget(name);
        emptyFolders.forget(name);
    }

    void forgetArchive(String name) {
        inspections.forget(name);
        erasures.forget(name);
        formerErasures.forget(name);
        retention.forget(name);
    }

    @Override
    public void close() {
        workers.close();
    }
}
