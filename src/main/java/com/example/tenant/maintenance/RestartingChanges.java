package com.example.tenant.maintenance;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.Overlays;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.database.SpecChange;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The changes that would restart one running database.
 *
 * @param store null if the database has no ObjectStore
 * @param inlineRoles true where CNPG has no DatabaseRole
 */
public record RestartingChanges(
        Cluster running,
        @Nullable ObjectStore store,
        @Nullable TenantArchive archive,
        List<EnvironmentSettings> siblings,
        boolean inlineRoles,
        ResourceDiff diff) {

    /** The first key of a change to the ObjectStore's sidecar. */
    private static final String SIDECAR = "instanceSidecarConfiguration";

    private static final int MAX_LISTED = 3;

    public List<SpecChange> neededFor(DatabaseSettings settings) {
        ArchiveSpec archived = archive == null ? null : archive.getSpec();
        ImmutableSettings immutable = ImmutableSettings.forExisting(running, archived, settings);
        ObjectNode spec = Json.tree(running.getSpec());
        Cluster desired = Overlays.mergeInto(
                Clusters.desiredForExisting(running, settings, immutable, archive, siblings, inlineRoles),
                Overlays.withStored(
                        immutable.overlay(), settings.overlay().reasons().keySet(), spec));
        List<SpecChange> changes =
                new ArrayList<>(SpecChange.in(diff.preview(desired, running).path("spec"), spec));
        changes.removeIf(change -> !change.restarts(spec));
        if (store != null && immutable.store() != null) {
            ObjectStore wanted = ObjectStores.own(settings, immutable.store(), store, archived);
            SpecChange.in(diff.preview(wanted, store).path("spec"), Json.tree(store.getSpec())).stream()
                    .filter(RestartingChanges::isOfSidecar)
                    .forEach(changes::add);
        }
        return changes;
    }

    /** The changes that the Tenant causes: those that remain with the class revision last applied to the Cluster. */
    public List<SpecChange> ofTenant(
            List<SpecChange> changes, EnvironmentSettings environment, PostgresClass postgresClass) {
        return RolloutRecord.on(running)
                .filter(record -> !changes.isEmpty() && record.className().equals(environment.className()))
                .map(record -> neededFor(DatabaseSettings.resolve(
                        environment, ClassRevision.classAtRevision(postgresClass, record.revision()))))
                .map(earlier -> changes.stream().filter(earlier::contains).toList())
                .orElse(changes);
    }

    public static String text(SpecChange change) {
        return change.text().replaceFirst("^" + SIDECAR, "sidecar");
    }

    static boolean isOfSidecar(SpecChange change) {
        return change.keys().get(0).equals(SIDECAR);
    }

    static String text(List<SpecChange> changes) {
        return changes.stream().limit(MAX_LISTED).map(RestartingChanges::text).collect(Collectors.joining(", "))
                + (changes.size() > MAX_LISTED ? " and more" : "");
    }
}
