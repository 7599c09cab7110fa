package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Sql;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.backup.StoreAccess;
import com.example.tenant.backup.StoreCredentials;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.ClusterUpdate;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.DatabaseRoles;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LockedRoles;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Overlays;
import com.example.tenant.database.Passwords;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.database.Replication;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates a database: first its archive, then the objects that the Cluster needs, then the Cluster. */
@Shell
public record ClusterCreation(
        Kube kube,
        SharedObjects shared,
        StoreAccess stores,
        SourceAccess sources,
        Passwords passwords,
        SourceLookup lookup,
        UnknownBackups unknownBackups,
        EmptyFolderCheck emptyFolder,
        ApplicationRestore application,
        RetainedVolumeStart volumes) {
    private static final Duration POLL = Duration.ofSeconds(5);

    /**
     * Returns null while waiting for a store query, a backup of the source, retained volumes or an archive to end.
     *
     * @param mayUseVolumes false to restore from backups, even if there are retained volumes
     */
    @Nullable
    public Cluster create(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            boolean mayUseVolumes) {
        EnvironmentId id = settings.id();
        kube.caches().require(Cluster.class);
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, id.tenant());
        List<ArchiveSpec> earlier = archives.stream()
                .map(TenantArchive::getSpec)
                .filter(spec -> spec.environment().equals(id.environment()) && spec.clusterUID() != null)
                .toList();
        if (earlier.stream().anyMatch(spec -> CreationChecks.isAboutToBeMarkedLost(spec, settings))) {
            String message = "the Cluster has gone; waiting for its archive to record that";
            return waiting(context, id, Reason.CLUSTER_MISSING, message);
        }
        CreationChecks.requireAllEnded(earlier);
        ArchiveSpec.Origin origin = ArchiveChoice.choose(settings, archives, shared.archives(id.tenant()));
        String namespaceUid = application.namespaceUid(id);
        String occasion = Hashes.ofJson(namespaceUid, earlier.size(), origin);
        CreationChecks.requireNoVolumes(settings, earlier.isEmpty() ? kube.caches() : kube.live());
        new CreationChecks(kube).requireGuard(settings);
        application.beforeDatabase(context, environment, settings, origin);
        TenantArchive retained = mayUseVolumes
                ? volumes.source(context, settings, origin, occasion).orElse(null)
                : null;
        if (!volumes.removeStaleClaims(settings, retained)) {
            context.recheckIn(POLL);
            return waiting(
                    context, id, Reason.RESTORING, "removing the claims of retained volumes that will not be used");
        }
        if (retained != null) {
            return fromVolumes(context, environment, settings, origin, retained, occasion);
        }
        ClusterRestore.Lookup found = lookup.find(settings, origin, occasion);
        if (found.awaited() != null) {
            context.recheckIn(POLL);
            return waiting(context, id, Reason.RESTORING, found.awaited());
        }
        RestoreSource source = found.source();
        RestoreFrom.Import outside =
                origin.request() == null ? null : origin.request().importFrom();
        ImmutableSettings immutable = source == null
                ? ImmutableSettings.forNew(settings)
                : RestoreBootstrap.immutableSettings(settings, source);
        requirePossible(environment, settings, immutable, outside);
        settings.requireNoNewSuperuser(source == null ? null : immutable.first());
        // Also for a folder or an import: one that was left in Git must not hide the backups of the database it made.
        if (origin.archive() == null
                && settings.backup() != null
                && !unknownBackups.ruledOut(context, environment, settings.backup(), archives, namespaceUid)) {
            return checkingStore(context, id);
        }
        Supplier<BootstrapPlan> bootstrap = () -> prepareBootstrap(settings, immutable.first(), source, outside);
        Cluster created = make(context, environment, settings, origin, immutable, bootstrap);
        if (created != null && outside != null) {
            kube.warn(context.tenant(), Reason.IMPORTING, id.namespace() + ": " + Imports.caveat(outside));
        }
        if (created != null && source != null) {
            if (Locations.of(source.archive()).isPresent()) {
                kube.warn(
                        context.tenant(),
                        Reason.RESTORING,
                        id.namespace() + ": the database is restored from " + Locations.title(source.archive()) + " of "
                                + source.name() + ", which can restore "
                                + LastInspection.of(source.archive()).restorable());
            }
            // The next pass adds the source's store to the NetworkPolicy.
            context.recheckIn(Duration.ZERO);
        }
        return created;
    }

    private @Nullable Cluster fromVolumes(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            ArchiveSpec.Origin origin,
            TenantArchive retained,
            String occasion) {
        String name = retained.name();
        ImmutableSettings immutable = RestoreBootstrap.forRetainedVolumes(settings, retained);
        requirePossible(environment, settings, immutable, null);
        BootstrapPlan plan = BootstrapPlan.fromRetainedVolumes(settings.clusterName(), immutable.first(), name);
        if (!volumes.isReady(
                context, retained, desired(context, settings, immutable, plan, null, List.of()), occasion)) {
            context.recheckIn(POLL);
            return waiting(context, settings.id(), Reason.RESTORING, "attaching the retained volumes of " + name);
        }
        Cluster created = make(context, environment, settings, origin, immutable, () -> plan);
        if (created == null) {
            return null;
        }
        volumes.ends().deleteJobs(settings.namespace());
        kube.inform(
                context.tenant(),
                Reason.STARTED_FROM_VOLUMES,
                settings.namespace() + ": the database starts from the retained volumes of " + name);
        return created;
    }

    /** Returns null while waiting. */
    private @Nullable Cluster make(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            ArchiveSpec.Origin origin,
            ImmutableSettings immutable,
            Supplier<BootstrapPlan> bootstrap) {
        EnvironmentId id = settings.id();
        if (!new CreationChecks(kube).isOfCurrentClass(environment, settings)) {
            context.recheckIn(POLL);
            return waiting(context, id, Reason.CLASS_CHANGED, "its PostgresClass has just changed");
        }
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, id.tenant());
        TenantArchive archive = settings.backup() == null
                ? null
                : record(
                        ArchiveSpecs.next(context.tenant(), settings, immutable, origin, archives, context.now()),
                        archives);
        EmptyFolderCheck.Result folder =
                archive == null ? EmptyFolderCheck.Result.UNKNOWN : emptyFolder.of(archive.getSpec());
        if (folder == EmptyFolderCheck.Result.LOOKING) {
            context.recheckIn(POLL);
            return checkingStore(context, id);
        }
        stores.applyOwnStore(settings, immutable.store(), archive);
        passwords.ensureAll(context, settings, immutable.first(), LoginSecrets.supplied(settings));
        ArchiveSpec source = origin.archive() == null
                ? null
                : requireNonNull(shared.archives(id.tenant()).apply(origin.archive()))
                        .getSpec();
        List<Sql.RoleEntry> locked = source == null
                ? List.of()
                : LockedRoles.of(source, settings, name -> kube.caches().get(PostgresClass.class, name));
        Cluster wanted = desired(context, settings, immutable, bootstrap.get(), archive, locked);
        if (source != null && !LockedRoles.isOwn(source, settings)) {
            wanted.getMetadata().getAnnotations().put(MetadataKeys.LOCKED_ROLES, Json.write(locked));
        }
        if (folder == EmptyFolderCheck.Result.EMPTY) {
            wanted.getMetadata().getAnnotations().put(Cnpg.SKIP_EMPTY_ARCHIVE_CHECK, "enabled");
        }
        Cluster created = kube.applier().createOr(wanted, kube.applier()::requireOurs);
        emptyFolder.queries().forget(id);
        unknownBackups.forget(id);
        lookup.folders().forget(id);
        if (archive != null) {
            String namespace = archive.getSpec().namespace();
            ArchiveChoice.whyEmpty(archive, archives)
                    .ifPresent(why -> kube.warn(context.tenant(), Reason.STARTED_EMPTY, namespace + ": " + why));
        }
        new ClusterUpdate(kube).warnOfFewerStandbys(context, immutable.overlay(), created);
        return created;
    }

    private Cluster desired(
            ReconcileContext context,
            DatabaseSettings settings,
            ImmutableSettings immutable,
            BootstrapPlan bootstrap,
            @Nullable TenantArchive archive,
            List<Sql.RoleEntry> locked) {
        var publishers = Replication.publishers(settings, context.environments());
        var inlineRoles = kube.caches().serves(DatabaseRole.class)
                ? null
                : DatabaseRoles.entries(settings, immutable.first(), locked, false);
        Cluster cluster = Clusters.desired(settings, immutable, bootstrap, archive, publishers, inlineRoles);
        return Overlays.mergeInto(cluster, immutable.overlay());
    }

    /** Throws before an archive is recorded if the database cannot be created as specified, or cannot be backed up. */
    private void requirePossible(
            EnvironmentSettings environment,
            DatabaseSettings settings,
            ImmutableSettings immutable,
            RestoreFrom.@Nullable Import outside) {
        EnvironmentId id = settings.id();
        QuotaUsage.requireFit(
                settings.withVolumes(immutable.size(), immutable.overlay()), environment.quota(), environment.limits());
        if (immutable.store() != null) {
            kube.caches().require(ObjectStore.class);
            StoreCredentials.require(immutable.store(), shared.secrets(id.tenant()));
        }
        if (outside != null) {
            Imports.password(outside, settings, shared.secrets(id.tenant()));
        }
        LoginSecrets.supplied(settings).forEach((role, secret) -> passwords.read(id.namespace(), role, secret));
    }

    private BootstrapPlan prepareBootstrap(
            DatabaseSettings settings,
            ArchiveSpec.Held first,
            @Nullable RestoreSource source,
            RestoreFrom.@Nullable Import outside) {
        if (source != null) {
            sources.grant(source, settings);
            boolean copy = RestoreSources.isCopy(source, settings.id());
            return RestoreBootstrap.of(settings.namespace(), settings.clusterName(), source, first, copy);
        }
        if (outside != null) {
            sources.copyPassword(outside, settings);
            return Imports.plan(outside, settings);
        }
        return BootstrapPlan.empty(settings.clusterName(), first);
    }

    /** Both store queries share one message. An operator restart repeats them, and the status would otherwise flap. */
    private static @Nullable Cluster checkingStore(ReconcileContext context, EnvironmentId id) {
        return waiting(context, id, Reason.CHECKING_STORE, "looking for earlier backups in the store");
    }

    private static @Nullable Cluster waiting(
            ReconcileContext context, EnvironmentId id, Reason reason, String message) {
        context.pending(ConditionType.DATABASE, id.namespace(), reason, message);
        return null;
    }

    private TenantArchive record(TenantArchive archive, List<TenantArchive> known) {
        if (archive.uid() == null) {
            return kube.writer().create(archive);
        }
        TenantArchive stored = known.stream()
                .filter(other -> other.uid().equals(archive.uid()))
                .findFirst()
                .orElseThrow();
        return kube.writer().change(stored, archive);
    }
}
