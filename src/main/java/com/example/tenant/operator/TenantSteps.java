package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.Removal;
import com.example.tenant.deletion.RemovalPlan;
import com.example.tenant.kube.Kube;
import com.example.tenant.kube.LiveEvidence;
import com.example.tenant.kube.View;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.DeletionRules;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Unreadable;
import com.example.tenant.postgres.Beginning;
import com.example.tenant.status.Notice;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order of one pass over a Tenant. */
record TenantSteps(
        Kube kube,
        Lookups lookups,
        AccessStep access,
        TenancySteps tenancy,
        DatabaseStep database,
        BackupStep backups,
        AutoscalingStep autoscaling,
        ReplacementStep replacement,
        RemovalStep removal,
        StoreAccess stores,
        LocationWatch locations) {
    /** The policies of deploy/helm/tenant-operator/templates/guard.yaml. */
    private static final List<String> GUARD = Stream.of(
                    "namespaces", "databases", "volumes", "archives", "crds", "tenants")
            .map(name -> "tenant-guard-" + name)
            .toList();

    /** Returns whether anything is left to remove. */
    boolean run(Pass pass) {
        pass.environments.forEach(environment -> revoke(pass, environment));
        pass.attempt(Aspect.DATABASE, "archives", () -> recordLostClusters(pass));
        pass.attempt(Aspect.BACKUP, "archives", () -> locations.run(pass));
        RemovalPlan plan = plan(pass);
        for (EnvironmentSettings environment : pass.environments) {
            String namespace = environment.site().namespace();
            boolean staying = !pass.tenant().isMarkedForDeletion() || plan.takes(namespace);
            if (RemovalPlan.isCommitted(pass.tenant(), namespace)) {
                pass.add(
                        namespace,
                        List.of(
                                Finding.pending(
                                        Aspect.DATABASE,
                                        "Removing",
                                        "its removal is past the point of no return, and must end before anything else is applied")));
                if (!plan.takes(namespace)) {
                    pass.recheckIn(Duration.ZERO);
                }
            } else if (staying) {
                pass.attempt(Aspect.NAMESPACE, namespace, () -> provision(pass, environment, plan.takes(namespace)));
            }
        }
        for (Removal going : plan.removals()) {
            going.targets().stream()
                    .map(Removal.Target::site)
                    .filter(site -> pass.environments.stream()
                            .noneMatch(wanted -> wanted.site().namespace().equals(site.namespace())))
                    .forEach(site ->
                            tendDropped(pass, EnvironmentSettings.bare(pass.tenant(), site), going.committed()));
        }
        removal.run(pass, plan);
        pass.attempt(
                Aspect.DATABASE,
                "snapshots",
                () -> stores.takeBackSnapshots(
                        pass.name(),
                        namespace -> kube.caches().in(Cluster.class, namespace).stream()
                                .anyMatch(Beginning::namesSource)));
        checkGuard(pass);
        return !plan.removals().isEmpty();
    }

    private void revoke(Pass pass, EnvironmentSettings environment) {
        pass.attempt(Aspect.ACCESS, environment.site().namespace(), () -> access.revoke(pass, environment));
    }

    private void provision(Pass pass, EnvironmentSettings environment, boolean leaving) {
        String namespace = environment.site().namespace();
        Namespace stored = kube.caches().get(Namespace.class, null, namespace);
        if (!leaving && stored != null && pass.name().equals(Marks.owner(stored))) {
            // First, so that no fault in the settings keeps clients shut out.
            pass.attempt(Aspect.DATABASE, namespace, () -> removal.callOff(pass, kube.caches(), namespace));
        }
        EnvironmentSettings guarded = tenancy.guarding(environment);
        var usable = new AtomicBoolean();
        pass.attempt(Aspect.NAMESPACE, namespace, () -> usable.set(tenancy.namespace(pass, guarded)));
        if (!usable.get()) {
            pass.add(
                    namespace,
                    Stream.of(Aspect.QUOTA, Aspect.NETWORK, Aspect.ACCESS, Aspect.DATABASE, Aspect.BACKUP)
                            .map(aspect -> Finding.pending(aspect, "NoNamespace", "waiting for the namespace"))
                            .toList());
            return;
        }
        DatabaseSettings settings = resolve(pass, environment);

        pass.attempt(Aspect.QUOTA, namespace, () -> tenancy.quota(pass, environment, settings));
        pass.attempt(Aspect.NETWORK, namespace, () -> tenancy.network(pass, guarded, settings));
        boolean closed = tenancy.isClosed(environment);
        if (closed) {
            access.grant(pass, environment);
        } else {
            pass.report.add(Finding.pending(
                            Aspect.ACCESS,
                            "NamespaceOpen",
                            "no one is let in until the namespace has its quota, limits and network policies")
                    .in(namespace));
        }
        if (settings == null
                || !pass.attempt(
                        Aspect.DATABASE,
                        namespace,
                        () -> database.apply(pass, environment, settings, leaving, closed))) {
            pass.attempt(
                    Aspect.BACKUP,
                    namespace,
                    () -> stores.renewCredentials(
                            pass,
                            kube.caches().in(Cluster.class, namespace).stream()
                                    .map(ClusterFacts::of)
                                    .toList()));
        }
        pass.attempt(Aspect.BACKUP, namespace, () -> backups.run(pass, environment, settings, leaving));
        pass.attempt(Aspect.AUTOSCALING, namespace, () -> autoscaling.run(pass, environment, settings));
    }

    /** An environment that has left the spec serves until the gate takes it. */
    private void tendDropped(Pass pass, EnvironmentSettings environment, boolean committed) {
        String namespace = environment.site().namespace();
        revoke(pass, environment);
        pass.attempt(Aspect.BACKUP, namespace, () -> {
            if (!committed && kube.caches().get(Cluster.class, namespace, environment.clusterName()) != null) {
                backups.run(pass, environment, null, true);
            }
        });
    }

    private @Nullable DatabaseSettings resolve(Pass pass, EnvironmentSettings environment) {
        List<DatabaseSettings> resolved = new ArrayList<>();
        if (environment.hasDatabase()) {
            pass.attempt(Aspect.DATABASE, environment.site().namespace(), () -> {
                Unreadable.problem(pass.tenant()).ifPresent(problem -> {
                    throw problem;
                });
                resolved.add(DatabaseSettings.resolve(environment, lookups.postgresClass(environment)));
            });
        }
        return resolved.isEmpty() ? null : resolved.get(0);
    }

    private RemovalPlan plan(Pass pass) {
        // The finalizer must not go on the word of a cache that has yet to show a namespace.
        View view = pass.tenant().isMarkedForDeletion() ? kube.live() : kube.caches();
        List<RemovalPlan.Owned> owned = new ArrayList<>();
        for (Namespace namespace : view.of(Namespace.class, pass.name())) {
            String name = namespace.getMetadata().getName();
            EnvironmentSettings environment = pass.environments.stream()
                    .filter(candidate -> candidate.site().namespace().equals(name))
                    .findFirst()
                    .orElse(null);
            if (environment == null) {
                owned.add(new RemovalPlan.Owned(
                        withRetainOfArchive(pass, namespace), null, null, false, RemovalPlan.Replacement.NONE));
            } else {
                owned.add(new RemovalPlan.Owned(
                        namespace,
                        environment,
                        lookups.readableClass(environment),
                        !environment.hasDatabase() && holdsDatabase(pass, environment),
                        replacementOf(pass, environment)));
            }
            if (Marks.annotation(namespace, Marks.RETAINED) == null) {
                pass.report.addNamespace(name);
            }
        }
        return RemovalPlan.of(pass.tenant(), owned, pass.now);
    }

    /** The archive has the environment's last entry too, in case the record on the namespace could not be written. */
    private Namespace withRetainOfArchive(Pass pass, Namespace namespace) {
        pass.attempt(
                Aspect.DATABASE,
                namespace.getMetadata().getName(),
                () -> kube.caches().of(TenantArchive.class, pass.name()).stream()
                        .map(TenantArchive::getSpec)
                        .filter(life -> life.phase() == TenantArchive.Phase.LIVE
                                && life.namespace()
                                        .equals(namespace.getMetadata().getName()))
                        .forEach(life -> DeletionRules.Remembered.on(namespace)
                                .retainedBy(life)
                                .ifPresent(rules -> namespace
                                        .getMetadata()
                                        .getAnnotations()
                                        .put(Marks.DELETION, Json.write(rules)))));
        return namespace;
    }

    private boolean holdsDatabase(Pass pass, EnvironmentSettings environment) {
        String namespace = environment.site().namespace();
        var holds = new AtomicBoolean();
        pass.attempt(
                Aspect.DATABASE,
                namespace,
                () -> holds.set(kube.caches().get(Cluster.class, namespace, environment.clusterName()) != null
                        || LiveEvidence.BELONGINGS.stream()
                                .flatMap(type -> kube.caches().in(type, namespace).stream())
                                .anyMatch(object -> Marks.label(object, Marks.COMPONENT) != null)));
        return holds.get();
    }

    private RemovalPlan.Replacement replacementOf(Pass pass, EnvironmentSettings environment) {
        var due = new AtomicReference<>(RemovalPlan.Replacement.NONE);
        if (environment.postgres().restoreFrom() != null && !pass.tenant().isMarkedForDeletion()) {
            DeletionRules rules = DeletionRules.resolve(
                    pass.tenant().getSpec(), new DeletionRules.Remembered(null, environment.ownDeletion(), null));
            pass.attempt(
                    Aspect.DATABASE,
                    environment.site().namespace(),
                    () -> due.set(replacement.due(pass, environment, rules)));
        }
        return requireNonNull(due.get());
    }

    private void recordLostClusters(Pass pass) {
        for (TenantArchive archive : kube.caches().of(TenantArchive.class, pass.name())) {
            ArchiveSpec spec = archive.getSpec();
            Predicate<View> shows =
                    view -> Stream.ofNullable(view.get(Cluster.class, spec.namespace(), spec.clusterName()))
                            .anyMatch(cluster -> cluster.getMetadata().getUid().equals(spec.clusterUID()));
            if (spec.phase() == TenantArchive.Phase.LIVE
                    && spec.clusterUID() != null
                    && kube.caches().serves(Cluster.class)
                    && !shows.test(kube.caches())
                    && !shows.test(kube.live())) {
                kube.writer().update(Archives.lost(archive, pass.now));
                kube.events()
                        .record(
                                pass.tenant(),
                                new Notice(
                                        true,
                                        "ClusterLost",
                                        spec.namespace() + ": the Cluster " + spec.clusterName()
                                                + " is gone without having passed the gate; its backups are in the archive "
                                                + archive.getMetadata().getName()));
            }
        }
    }

    private void checkGuard(Pass pass) {
        List<String> missing = GUARD.stream()
                .filter(name -> {
                    ValidatingAdmissionPolicyBinding binding =
                            kube.caches().get(ValidatingAdmissionPolicyBinding.class, null, name);
                    return binding == null
                            || !binding.getSpec().getValidationActions().contains("Deny")
                            || kube.caches().get(ValidatingAdmissionPolicy.class, null, name) == null;
                })
                .toList();
        if (!missing.isEmpty()) {
            pass.report.add(Finding.failed(
                    Aspect.GUARD,
                    "GuardMissing",
                    "data can be deleted around the gate, because these admission policies are not in force: "
                            + String.join(", ", missing) + "; install the chart with guard.enabled"));
        }
    }
}
