package com.example.tenant.database;

import com.example.tenant.api.Sql;
import com.example.tenant.database.SqlState.ExpectedObject;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reports missing databases, roles and subscriptions. CloudNativePG applies each once and never checks it again. */
@Shell
public record HealthStep(Kube kube, HealthWatch watch) {
    /** {@code children} are the objects that have a status. Nothing is expected before CNPG has applied it. */
    public void run(ReconcileContext context, DatabaseSettings settings, Cluster cluster, List<HasMetadata> children) {
        Set<ExpectedObject> expected = new HashSet<>();
        if (children.stream()
                .filter(child -> child instanceof Database || child instanceof DatabaseRole)
                .allMatch(DatabaseHealth::isApplied)) {
            settings.databases()
                    .forEach(database -> expected.add(new ExpectedObject(SqlState.Kind.DATABASE, database.name())));
            settings.roles().stream()
                    .filter(role -> Optionals.isTrue(role.login()) && !Objects.equals(role.connectionLimit(), 0))
                    .forEach(role -> expected.add(new ExpectedObject(SqlState.Kind.ROLE, role.name())));
        }
        children.stream()
                .filter(child -> child instanceof Subscription && DatabaseHealth.isApplied(child))
                .forEach(child -> expected.add(new ExpectedObject(
                        SqlState.Kind.SUBSCRIPTION,
                        ((Subscription) child).getSpec().getName())));
        HealthWatch.Reading reading = watch.watch(settings.id(), cluster, expected);
        context.add(
                settings.namespace(),
                reading.missing().stream()
                        .filter(expected::contains)
                        .sorted(Comparator.comparing(ExpectedObject::kind).thenComparing(ExpectedObject::name))
                        .map(ExpectedObject::finding)
                        .toList());
        SqlState state = reading.state();
        if (state != null
                && MetadataKeys.annotation(cluster, MetadataKeys.LOCKED_ROLES) != null
                && MetadataKeys.annotation(cluster, MetadataKeys.LOGINS_REPORTED) == null) {
            reportUndeclaredLogins(context, settings, cluster, state);
        }
    }

    private void reportUndeclaredLogins(
            ReconcileContext context, DatabaseSettings settings, Cluster cluster, SqlState state) {
        Set<String> others = new TreeSet<>(state.logins());
        Stream.concat(settings.roles().stream(), LockedRoles.on(cluster).stream())
                .map(Sql.RoleEntry::name)
                .forEach(others::remove);
        others.remove(BootstrapPlan.firstDatabase(cluster.getSpec()).getOwner());
        others.removeIf(role -> role.matches("postgres|streaming_replica|cnpg_.*"));
        if (!others.isEmpty()) {
            kube.warn(
                    context.tenant(),
                    Reason.PASSWORDS_COPIED,
                    settings.namespace()
                            + ": these roles were made in SQL, and log in with the passwords that they have in "
                            + MetadataKeys.annotation(cluster, MetadataKeys.RESTORED_FROM) + ": "
                            + String.join(", ", others));
        }
        kube.writer().annotate(cluster, MetadataKeys.LOGINS_REPORTED, "true");
    }
}
