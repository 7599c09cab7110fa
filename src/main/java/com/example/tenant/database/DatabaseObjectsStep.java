package com.example.tenant.database;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Selectors;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.DatabaseSpec;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the objects that belong to a Cluster: roles, databases, the pooler, replication and Secrets. */
@Shell
public record DatabaseObjectsStep(Kube kube, SharedObjects shared, SubscriptionStart subscriptions) {
    private static final List<Class<? extends HasMetadata>> KINDS = List.of(
            Subscription.class,
            Publication.class,
            Database.class,
            DatabaseRole.class,
            Pooler.class,
            PodDisruptionBudget.class,
            Secret.class);
    private static final Duration SIBLING_POLL = Duration.ofSeconds(5);

    /**
     * Returns the applied objects that have a status.
     *
     * @param adopted whether someone else may have created the Secret and the Database of the first database
     */
    public List<HasMetadata> run(
            ReconcileContext context,
            DatabaseSettings settings,
            Cluster cluster,
            ImmutableSettings immutable,
            Map<String, Secret> logins,
            boolean adopted) {
        String namespace = settings.namespace();
        List<HasMetadata> desired = new ArrayList<>(connections(settings, logins, adopted));
        for (EnvironmentSettings publisher : Replication.publishingSiblings(settings, context.environments())) {
            String password = LoginSecrets.passwordIn(replicatorSecret(publisher.namespace(), publisher.clusterName()));
            if (password == null) {
                context.recheckIn(SIBLING_POLL);
            } else {
                var metadata = settings.id()
                        .metadata(Replication.passwordCopy(settings, publisher.name()), Component.DATABASE);
                desired.add(LoginSecrets.password(metadata, Sql.REPLICATOR, password));
            }
        }
        if (kube.caches().serves(DatabaseRole.class)) {
            String ownerRole =
                    Names.child(settings.clusterName(), immutable.first().owner());
            boolean ownerManaged = kube.caches().get(DatabaseRole.class, namespace, ownerRole) != null;
            desired.addAll(DatabaseRoles.desired(
                    settings,
                    DatabaseRoles.entries(settings, immutable.first(), LockedRoles.on(cluster), ownerManaged)));
        }
        List<DatabaseOperation.Extension> updating = DatabaseOperations.active(kube.caches(), context.name(), namespace)
                .map(operation -> operation.getStatus().updating())
                .orElse(List.of());
        Databases.desired(settings, updating).stream()
                .filter(database -> !adopted || needsMoreThanBootstrap(database, immutable.first()))
                .forEach(desired::add);
        desired.addAll(Poolers.desired(settings));
        Poolers.budget(settings).stream()
                .filter(budget -> !hasOtherDisruptionBudget(budget, settings))
                .forEach(desired::add);
        desired.add(HealthQueries.secret(settings));
        desired.addAll(Replication.publications(settings));
        desired.addAll(subscriptions.startable(context, settings, cluster));
        List<HasMetadata> kept = new ArrayList<>(desired);
        kept.addAll(logins.values());
        if (!ReplicationSlot.recordedOn(cluster).isEmpty()) {
            // Dropping a slot needs the replicator's login, even after the last publication has been removed.
            Stream.ofNullable(replicatorSecret(namespace, settings.clusterName()))
                    .forEach(kept::add);
        }
        context.attempt(
                ConditionType.DATABASE,
                namespace,
                () -> kube.applier().prune(namespace, Component.DATABASE::has, kept, KINDS));
        List<HasMetadata> stored = new ArrayList<>();
        desired.forEach(child -> context.attempt(
                ConditionType.DATABASE,
                namespace,
                () -> stored.add(kube.applier().apply(child))));
        if (settings.pooler() != null) {
            shared.follow(context.name(), SharedObjects.WORKLOADS, namespace);
            kube.caches().find(Deployment.class, namespace, Names.pooler(settings.clusterName())).stream()
                    .forEach(stored::add);
        }
        return stored.stream()
                .filter(child -> !(child instanceof Secret || child instanceof PodDisruptionBudget))
                .toList();
    }

    private @Nullable Secret replicatorSecret(String namespace, String cluster) {
        return kube.caches().get(Secret.class, namespace, Names.roleSecret(cluster, Sql.REPLICATOR));
    }

    /** Skips a connection Secret whose name is taken by someone else's Secret that supplies the password. */
    private List<Secret> connections(DatabaseSettings settings, Map<String, Secret> logins, boolean adopted) {
        String namespace = settings.namespace();
        String ofCnpg = Cnpg.applicationSecret(settings.clusterName());
        Secret present = kube.caches().get(Secret.class, namespace, ofCnpg);
        // An undelete restores the application Secret that an adopted Cluster had.
        boolean keepsCnpgs = present == null ? adopted : !Component.DATABASE.has(present);
        Set<String> others = new HashSet<>(keepsCnpgs ? Set.of(ofCnpg) : Set.<String>of());
        LoginSecrets.supplied(settings).values().stream()
                .filter(source -> kube.caches().get(Secret.class, namespace, source.name()) == null)
                .forEach(source -> others.add(source.name()));
        return settings.databases().stream()
                .flatMap(database -> Stream.ofNullable(LoginSecrets.passwordIn(logins.get(database.ownerOrDefault())))
                        .map(password -> LoginSecrets.connection(settings, database, password)))
                .filter(secret -> !others.contains(secret.getMetadata().getName()))
                .toList();
    }

    private static boolean needsMoreThanBootstrap(Database database, ArchiveSpec.Held first) {
        DatabaseSpec spec = database.getSpec();
        return !first.equals(new ArchiveSpec.Held(spec.getName(), spec.getOwner()))
                || spec.getSchemas() != null
                || spec.getExtensions() != null;
    }

    /** Kubernetes refuses to evict a pod that two PodDisruptionBudgets select. */
    private boolean hasOtherDisruptionBudget(PodDisruptionBudget budget, DatabaseSettings settings) {
        String name = budget.getMetadata().getName();
        Map<String, String> pods =
                Map.of("cnpg.io/poolerName", name, Cnpg.CLUSTER, settings.clusterName(), Cnpg.POD_ROLE, "pooler");
        return kube.caches().in(PodDisruptionBudget.class, settings.namespace()).stream()
                .anyMatch(other -> !Component.DATABASE.has(other)
                        && other.getSpec().getSelector() != null
                        && Selectors.match(other.getSpec().getSelector(), pods));
    }
}
