package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.kube.Applier;
import com.example.tenant.kube.HoldingsReader;
import com.example.tenant.kube.Kube;
import com.example.tenant.kube.View;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Problem;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.model.Site;
import com.example.tenant.postgres.Beginning;
import com.example.tenant.postgres.Clusters;
import com.example.tenant.postgres.Footing;
import com.example.tenant.postgres.Footprint;
import com.example.tenant.postgres.ObjectStores;
import com.example.tenant.postgres.Replication;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.Lives;
import com.example.tenant.restore.RestoreSources;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Begins a new life of a database: first its archive, then what the Cluster needs, then the Cluster. */
record ClusterCreation(Kube kube, Lookups lookups, StoreAccess stores, Passwords passwords, WalFlush flush) {
    private static final String OTHER_NAMES =
            "namespacePrefix and clusterName cannot change, so set deletion.policy to Retain for every environment, see that kubectl tenant check-delete keeps them all, and make the Tenant anew with the earlier names";

    /** Null while it waits for a backup of the source. */
    @Nullable
    Cluster create(Pass pass, EnvironmentSettings environment, DatabaseSettings settings) {
        Site site = settings.site();
        kube.caches().require(Cluster.class);
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, site.tenant());
        List<ArchiveSpec> earlier = archives.stream()
                .map(TenantArchive::getSpec)
                .filter(spec -> spec.environment().equals(site.environment()) && spec.clusterUID() != null)
                .toList();
        requireAllEnded(earlier);
        ArchiveSpec.Origin origin = ArchiveChoice.choose(settings, archives, lookups.archives(site.tenant()));
        requireNoVolumes(settings, earlier.isEmpty() ? kube.caches() : kube.live());
        requireGuard(settings);
        RestoreSource source = null;
        if (origin.archive() != null) {
            TenantArchive from =
                    ArchiveChoice.readable(site.tenant(), origin.archive(), lookups.archives(site.tenant()));

            Optional<String> awaited = flush.awaited(
                    pass,
                    from,
                    origin.targetTime(),
                    Names.hash(
                            requireNonNull(kube.caches().get(Namespace.class, null, site.namespace()))
                                    .getMetadata()
                                    .getUid(),
                            earlier.size(),
                            origin));
            if (awaited.isPresent()) {
                pass.report.add(Finding.pending(Aspect.DATABASE, "Restoring", awaited.get())
                        .in(site.namespace()));
                return null;
            }
            source = RestoreSources.resolve(
                    from,
                    origin.targetTime(),
                    null,
                    HoldingsReader.read(kube.caches(), from.getSpec().namespace()),
                    Instant.now());
        }
        Footing footing = Footing.fresh(settings, source);
        Footprint.requireFit(settings.withSize(footing.size()), environment.quota(), environment.limits());
        if (footing.store() != null) {
            // Nothing is recorded for a database that cannot be backed up.
            kube.caches().require(ObjectStore.class);
            ObjectStores.credentials(footing.store(), lookups.secrets(site.tenant()), name -> new ObjectMeta());
        }
        TenantArchive archive = settings.backup() == null
                ? null
                : record(Lives.next(pass.tenant(), settings, footing, origin, archives, pass.now), archives);
        stores.own(settings, footing.store());
        passwords.ensureAll(settings, footing.first());
        Beginning beginning = Beginning.empty(settings.clusterName(), footing.first());
        if (source != null) {
            stores.lend(source, settings);
            beginning = Beginning.restore(
                    site.namespace(),
                    settings.clusterName(),
                    source,
                    footing.first(),
                    RestoreSources.isCopy(source, site));
        }
        Cluster desired = Clusters.desired(
                settings,
                footing,
                beginning,
                archive,
                Replication.publishers(settings, pass.environments),
                !kube.caches().serves(DatabaseRole.class));
        Cluster created = kube.applier().createOr(desired, Applier::requireOurs);
        if (source != null) {
            // The network rules must come to include the source's store.
            pass.recheckIn(Duration.ZERO);
        }
        return created;
    }

    private TenantArchive record(TenantArchive archive, List<TenantArchive> known) {
        if (archive.getMetadata().getUid() == null) {
            return kube.writer().create(archive);
        }
        return known.stream().anyMatch(stored -> stored.getSpec().equals(archive.getSpec()))
                ? archive
                : kube.writer().update(archive);
    }

    private static void requireAllEnded(List<ArchiveSpec> earlier) {
        for (ArchiveSpec life : earlier) {
            if (life.phase() == TenantArchive.Phase.LIVE) {
                throw new Problem(
                        "DatabaseElsewhere",
                        "this environment's database is the Cluster " + life.clusterName() + " in " + life.namespace()
                                + "; " + OTHER_NAMES);
            }
        }
    }

    /** The guard protects the volumes of the one Cluster that the namespace names. */
    private void requireGuard(DatabaseSettings settings) {
        Namespace namespace =
                kube.caches().get(Namespace.class, null, settings.site().namespace());
        String marked = namespace == null ? "" : requireNonNullElse(Marks.annotation(namespace, Marks.CLUSTER), "");
        if (!marked.equals(settings.clusterName())) {
            throw marked.isEmpty()
                    ? new Problem(
                            "NamespaceOpen",
                            "the database waits until the guard's mark can be written on the namespace")
                    : new Problem(
                            "DatabaseElsewhere",
                            "the namespace holds volumes of the Cluster " + marked + "; " + OTHER_NAMES);
        }
    }

    /** CNPG would adopt leftover volumes in place of a restore or an empty start. */
    private static void requireNoVolumes(DatabaseSettings settings, View view) {
        for (PersistentVolumeClaim claim :
                view.in(PersistentVolumeClaim.class, settings.site().namespace())) {
            if (settings.clusterName().equals(Marks.label(claim, Cnpg.CLUSTER))) {
                throw new Problem(
                        "VolumesLeft",
                        "the volume " + claim.getMetadata().getName() + " of another Cluster named "
                                + settings.clusterName()
                                + " is still there, and may hold commits that no backup has; restore the archive into another environment, or see VolumesLeft in the manual");
            }
        }
    }
}
