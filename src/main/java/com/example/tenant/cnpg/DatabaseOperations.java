package com.example.tenant.cnpg;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.View;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds {@link DatabaseOperation}s. A database has at most one that has not ended. */
@Shell
public final class DatabaseOperations {
    public static final Comparator<DatabaseOperation> OLDEST_FIRST = Comparator.<DatabaseOperation, Instant>comparing(
                    Times::created)
            .thenComparing(operation -> operation.getStatus().began());

    private DatabaseOperations() {}

    /** Oldest first. */
    public static List<DatabaseOperation> in(View view, String tenant, String namespace) {
        return view.of(DatabaseOperation.class, tenant).stream()
                .filter(operation -> operation.getSpec().namespace().equals(namespace))
                .sorted(OLDEST_FIRST)
                .toList();
    }

    public static List<DatabaseOperation> active(View view, String tenant) {
        return view.of(DatabaseOperation.class, tenant).stream()
                .filter(operation -> !operation.phase().ended())
                .toList();
    }

    public static Optional<DatabaseOperation> active(View view, String tenant, String namespace) {
        return active(view, tenant).stream()
                .filter(operation -> operation.getSpec().namespace().equals(namespace))
                .findFirst();
    }

    public static boolean lockClusterIn(View view, String tenant, String namespace) {
        return active(view, tenant, namespace)
                .filter(DatabaseOperation::locksCluster)
                .isPresent();
    }

    /** Those that use the archive, also of other tenants that may restore it. */
    public static List<DatabaseOperation> using(View view, TenantArchive archive) {
        return Stream.concat(
                        Stream.of(archive.tenant()),
                        Optionals.orEmpty(archive.getSpec().restorableBy()).stream())
                .distinct()
                .flatMap(tenant -> view.of(DatabaseOperation.class, tenant).stream())
                .filter(operation -> operation.uses(archive.name()))
                .toList();
    }

    /** Whether one restores a point in the archive's past. Retention must not delete the backups that it needs. */
    public static boolean needOldBackupsOf(View view, TenantArchive archive) {
        return using(view, archive).stream()
                .map(DatabaseOperation::getSpec)
                .anyMatch(spec -> archive.name().equals(spec.source())
                        && spec.restoreFrom() != null
                        && spec.restoreFrom().hasTarget());
    }
}
