package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.InspectionBuilder;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.ExpectedContents;
import com.example.tenant.archive.Inspector;
import com.example.tenant.archive.RangeEnds;
import com.example.tenant.backup.StoreCredentials;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what a new Cluster is restored from, after inspecting the source's store. */
@Shell
public record SourceLookup(
        Kube kube,
        SharedObjects shared,

        ClusterRestore restore,
        StoreQueryCache<FolderContents> folders,
        Duration walGrace) {

    /** {@code major} is the PostgreSQL major version of the newest base backup. */
    public record FolderContents(
            Inspection.Contents contents, @Nullable Integer major) {}

    /** Throws a {@link Problem} if the restore is certain to fail. {@code occasion} identifies this restore. */
    ClusterRestore.Lookup find(DatabaseSettings settings, ArchiveSpec.Origin origin, String occasion) {
        if (origin.archive() != null) {
            String tenant = settings.id().tenant();
            TenantArchive from = ArchiveChoice.readable(tenant, origin.archive(), shared.archives(tenant));
            RestoreRequest request = RestoreRequest.of(from, origin.targetTime(), origin.location())
                    .beforeTransaction(origin.targetXid());
            return restore.source(request, occasion, kube.caches());
        }
        RestoreFrom.Folder folder =
                origin.request() == null ? null : origin.request().folder();
        return folder == null
                ? new ClusterRestore.Lookup(null, null)
                : ofFolder(settings, ExternalFolder.archive(folder, settings), origin, occasion);
    }

    private ClusterRestore.Lookup ofFolder(
            DatabaseSettings settings, TenantArchive uninspected, ArchiveSpec.Origin origin, String occasion) {
        ArchiveSpec spec = uninspected.getSpec();
        StoreConfig store = requireNonNull(spec.objectStore());
        String name = uninspected.name();
        ExternalFolder.requireNoArchiveOwnsIt(uninspected, kube.caches().allOrFail(TenantArchive.class));
        StoreCredentials.require(store, shared.secrets(spec.tenant()));
        TenantArchive folder = uninspected;
        if (spec.inspects()) {
            StoreJob.Result<FolderContents> answer = folders.ask(
                            settings.id(),
                            occasion,
                            StoreWorkers.Target.of(spec),
                            true,
                            bucket -> read(new BarmanFolder(bucket, spec.serverName())),
                            given -> true)
                    .orElse(null);
            FolderContents found = answer == null ? null : answer.value();
            if (answer == null || (found != null && found.contents().lateWAL() != null)) {
                return new ClusterRestore.Lookup(null, "inspecting " + name);
            }
            if (found != null) {
                ExternalFolder.requireMajor(uninspected, found.major(), settings.image());
                Inspection inspection = InspectionBuilder.builder()
                        .at(answer.at().toString())
                        .verdict(Inspection.Verdict.INTACT)
                        .contents(found.contents())
                        .build();
                folder = Archives.inspected(uninspected, inspection, false);
            } else if (answer.transientFault() || spec.inspection() == InspectionMode.REQUIRED) {
                throw new Problem(
                        Reason.STORE_UNREADABLE,
                        name + " cannot be inspected: " + answer.fault()
                                + "; fix that, or set backup.inspection to \"Off\"");
            }
        }
        RestoreRequest request =
                RestoreRequest.of(folder, origin.targetTime(), null).beforeTransaction(origin.targetXid());
        Lineage lineage = Lineage.of(folder, List.of());
        return new ClusterRestore.Lookup(
                RestoreSources.resolve(request, lineage, NamespaceInventory.NONE, kube.now()), null);
    }

    private FolderContents read(BarmanFolder folder) {
        FolderListing listing = folder.read(null, WalSegment.DEFAULT_SIZE);
        Inspection.Contents contents = Inspector.inspect(listing, ExpectedContents.NOTHING, null, walGrace, kube.now());
        return new FolderContents(RangeEnds.read(contents, folder, listing.segmentSize()), listing.major());
    }
}
