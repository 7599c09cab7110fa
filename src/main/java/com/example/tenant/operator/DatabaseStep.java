package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.FixedParameters;
import com.example.tenant.api.Sql;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.autoscaling.Workloads;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Site;
import com.example.tenant.postgres.Backups;
import com.example.tenant.postgres.Beginning;
import com.example.tenant.postgres.Clusters;
import com.example.tenant.postgres.DatabaseRoles;
import com.example.tenant.postgres.Databases;
import com.example.tenant.postgres.Footing;
import com.example.tenant.postgres.Footprint;
import com.example.tenant.postgres.Logins;
import com.example.tenant.postgres.Poolers;
import com.example.tenant.postgres.Replication;
import com.example.tenant.postgres.Slot;
import com.example.tenant.restore.Lives;
import com.example.tenant.status.DatabaseHealth;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings one environment's database to what its settings say. */
record DatabaseStep(
        Kube kube,
        Lookups lookups,
        ClusterCreation creation,
        RestoreWatch restores,
        StoreAccess stores,
        Passwords passwords,
        SubscriptionStart subscriptions,
        SlotStep slots,
        Diagnosis diagnosis) {
    private static final List<Class<? extends HasMetadata>> CHILDREN = List.of(
            Subscription.class, Publication.class, Database.class, DatabaseRole.class, Pooler.class, Secret.class);
    private static final Duration SIBLING_POLL = Duration.ofSeconds(5);

    /**
     * Applies the settings.
     *
     * @param leaving whether the gate is at work on this database, and has the say over its hibernation and clients
     * @param closed whether the namespace has its quota and isolation, without which no database is made
     */
    void apply(Pass pass, EnvironmentSettings environment, DatabaseSettings asked, boolean leaving, boolean closed) {
        String namespace = asked.site().namespace();
        // CNPG would refuse the whole Cluster for one of these, and every other change with it.
        Map<String, String> parameters = new TreeMap<>(asked.parameters());
        FixedParameters.among(parameters).forEach(name -> {
            parameters.remove(name);
            pass.report.add(Finding.failed(Aspect.DATABASE, "EntryRefused", FixedParameters.advice(name))
                    .in(namespace));
        });
        DatabaseSettings settings = asked.withParameters(parameters);
        ResourceQuota quota = kube.caches().get(ResourceQuota.class, namespace, Names.QUOTA);
        Footprint.requireFit(settings, environment.quota(), environment.limits());
        Footprint.requireFit(
                settings, quota == null ? Map.of() : quota.getSpec().getHard(), List.of());
        Cluster cluster = find(settings);
        if (cluster == null && !closed) {
            pass.report.add(Finding.pending(
                            Aspect.DATABASE,
                            "NamespaceOpen",
                            "the database waits until the namespace has its quota, limits and network policies")
                    .in(namespace));
        } else if (cluster == null && !leaving) {
            cluster = creation.create(pass, environment, settings);
        }
        if (cluster != null) {
            maintain(pass, ClusterFacts.of(cluster).gate().woken() ? settings.awake() : settings, cluster, leaving);
        }
    }

    /** A Cluster whose labels were taken off is missing from the cache, yet still the tenant's database. */
    private @Nullable Cluster find(DatabaseSettings settings) {
        Site site = settings.site();
        Cluster cached = kube.caches().get(Cluster.class, site.namespace(), settings.clusterName());
        if (cached != null
                || kube.caches().of(TenantArchive.class, site.tenant()).stream()
                        .map(TenantArchive::getSpec)
                        .noneMatch(spec -> spec.namespace().equals(site.namespace())
                                && spec.phase() == TenantArchive.Phase.LIVE)) {
            return cached;
        }
        return kube.live().get(Cluster.class, site.namespace(), settings.clusterName());
    }

    private void maintain(Pass pass, DatabaseSettings settings, Cluster running, boolean leaving) {
        Site site = settings.site();
        ClusterFacts facts = ClusterFacts.of(running);
        TenantArchive found = Archives.find(kube.caches().of(TenantArchive.class, site.tenant()), facts)
                .orElse(null);
        if (found == null && (settings.backup() != null || Marks.owner(running) == null)) {
            throw new Problem(
                    "ArchiveMissing",
                    "no archive describes the Cluster " + settings.clusterName()
                            + ", so it is left alone; bring its archive back with kubectl tenant archive import");
        }
        Footing footing = Footing.under(running, found == null ? null : found.getSpec(), settings);
        pass.add(site.namespace(), footing.refused());
        TenantArchive archive = found == null
                ? null
                : keepCurrent(found, Lives.current(found, pass.tenant(), settings, footing, running));
        pass.attempt(Aspect.BACKUP, site.namespace(), () -> stores.own(settings, footing.store()));
        Map<String, Secret> logins = passwords.ensureAll(settings, footing.first());

        Cluster cluster = running;
        if (facts.gate().shutOut() == null) {
            Cluster desired = Clusters.desired(
                    settings,
                    footing,
                    Beginning.of(running, footing.first()),
                    archive,
                    Replication.publishers(settings, pass.environments),
                    !kube.caches().serves(DatabaseRole.class));
            slots.run(pass, settings, running, desired);
            cluster = kube.applier().update(desired, running);
        }
        if (archive != null) {
            pass.attempt(
                    Aspect.BACKUP,
                    site.namespace(),
                    () -> kube.applier().apply(Backups.scheduled(settings, archive.getSpec())));
        }
        if (!Beginning.namesSource(cluster)) {
            stores.takeBack(site.namespace());
        } else if (!leaving) {
            restores.watch(pass, settings, cluster);
        }
        pass.add(
                site.namespace(),
                DatabaseHealth.of(cluster, children(pass, settings, cluster, footing, logins), pass.now).stream()
                        .map(finding -> diagnosis.ofWait(pass, facts, finding))
                        .toList());
        if (facts.phase() == ClusterPhase.STUCK) {
            pass.recheckIn(DatabaseHealth.SETTLING);
        }
    }

    private TenantArchive keepCurrent(TenantArchive stored, TenantArchive current) {
        boolean same = Json.tree(stored.getSpec()).equals(Json.tree(current.getSpec()))
                && current.getStatus().equals(stored.getStatus());
        return same ? stored : kube.writer().update(current);
    }

    /** Returns those that report a status of their own. */
    private List<HasMetadata> children(
            Pass pass, DatabaseSettings settings, Cluster cluster, Footing footing, Map<String, Secret> logins) {
        String namespace = settings.site().namespace();
        List<HasMetadata> desired = new ArrayList<>();
        settings.databases()
                .forEach(database -> desired.add(Logins.connection(
                        settings, database, requireNonNull(Logins.passwordIn(logins.get(database.ownerOrDefault()))))));
        for (Site publisher : Replication.publishingSiblings(settings, pass.environments)) {
            String password = Logins.passwordIn(kube.caches()
                    .get(
                            Secret.class,
                            publisher.namespace(),
                            Names.roleSecret(settings.clusterName(), Sql.REPLICATOR)));
            if (password == null) {
                pass.recheckIn(SIBLING_POLL);
            } else {
                desired.add(Logins.password(
                        settings.site()
                                .metadata(
                                        Replication.passwordCopy(settings, publisher.environment()),
                                        Component.DATABASE),
                        Sql.REPLICATOR,
                        password));
            }
        }
        if (kube.caches().serves(DatabaseRole.class)) {
            desired.addAll(DatabaseRoles.desired(settings, footing.first()));
        }
        Stream.of(
                        Databases.desired(settings),
                        Poolers.desired(settings),
                        Replication.publications(settings),
                        subscriptions.startable(pass, settings, cluster))
                .forEach(desired::addAll);
        List<HasMetadata> kept = new ArrayList<>(desired);
        kept.addAll(logins.values());
        if (!Slot.notedOn(cluster).isEmpty()) {
            // Dropping a slot takes this login, even after the last publication has gone.
            Stream.ofNullable(kube.caches()
                            .get(Secret.class, namespace, Names.roleSecret(settings.clusterName(), Sql.REPLICATOR)))
                    .forEach(kept::add);
        }
        pass.attempt(
                Aspect.DATABASE, namespace, () -> kube.applier().prune(namespace, Component.DATABASE, kept, CHILDREN));
        List<HasMetadata> stored = new ArrayList<>();
        desired.forEach(child -> pass.attempt(
                Aspect.DATABASE, namespace, () -> stored.add(kube.applier().apply(child))));
        if (settings.pooler() != null) {
            lookups.follow(pass.name(), Workloads.class, namespace);
            Stream.ofNullable(kube.caches().get(Deployment.class, namespace, Names.pooler(settings.clusterName())))
                    .forEach(stored::add);
        }
        return stored.stream().filter(child -> !(child instanceof Secret)).toList();
    }
}
