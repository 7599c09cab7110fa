package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.drill.Drills;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.restore.RestoreFromRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Lifetimes;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Finds what reads an archive, or is about to. */
public final class Readers {
    /** Stands for an archive's own verification, which is cancelled once its erasure is due. */
    static final String VERIFICATION = "its verification";

    private Readers() {}

    /**
     * Describes each reader, for messages.
     *
     * @param tenants the archive's tenant, and the tenants that may restore it
     * @param clusters all Clusters of those tenants
     * @param archives all archives of those tenants
     */
    public static List<String> of(
            TenantArchive archive,
            List<Tenant> tenants,
            List<Cluster> clusters,
            List<TenantArchive> archives,
            List<RestoreDrill> drills,
            List<DatabaseOperation> operations,
            Instant now) {
        String name = archive.name();
        List<String> readers = new ArrayList<>();

        clusters.stream()
                .filter(cluster -> name.equals(MetadataKeys.annotation(cluster, MetadataKeys.RESTORED_FROM))
                        && BootstrapPlan.hasRestoreSource(cluster))
                .forEach(cluster ->
                        readers.add("the restore in " + cluster.getMetadata().getNamespace()));
        // Once the erasure has begun, new requests for the archive are refused, so they must not stop it.
        if (archive.getSpec().erasingOrErased()) {
            return readers;
        }
        drills.stream()
                .filter(drill -> drill.getSpec().archive().equals(name)
                        && (Drills.isVerification(drill)
                                || !Drills.phase(drill).ended()
                                || drill.getStatus().namespace() != null))
                .forEach(drill ->
                        readers.add(Drills.isVerification(drill) ? VERIFICATION : "the drill " + drill.name()));
        operations.stream()
                .filter(operation -> operation.uses(name))
                .forEach(operation -> readers.add("the DatabaseOperation " + operation.name()));
        for (Tenant tenant : tenants) {
            Lifetimes.unexpired(tenant, now).stream()
                    .filter(environment ->
                            environment.hasDatabase() && waitsFor(archive, environment, clusters, archives))
                    .forEach(environment -> readers.add("the database that " + environment.namespace() + " is to get"));
        }
        return readers;
    }

    /** An environment that has no database yet may start from its newest archive, without naming it. */
    private static boolean waitsFor(
            TenantArchive archive,
            EnvironmentSettings environment,
            List<Cluster> clusters,
            List<TenantArchive> archives) {
        RestoreFrom request = environment.postgres().restoreFrom();
        boolean named = request != null && archive.name().equals(request.archive());
        List<String> running = CopyClusters.withoutCopies(clusters).stream()
                .filter(cluster -> cluster.getMetadata().getNamespace().equals(environment.namespace()))
                .map(cluster -> cluster.getMetadata().getUid())
                .toList();
        if (!running.isEmpty()) {
            return named
                    && archives.stream()
                            .anyMatch(current -> current.phase() == TenantArchive.Phase.LIVE
                                    && running.contains(
                                            String.valueOf(current.getSpec().clusterUID()))
                                    && RestoreFromRules.isFor(requireNonNull(request), current, archives));
        }
        return named
                || (isOf(archive, environment)
                        && archives.stream()
                                .noneMatch(later -> isOf(later, environment)
                                        && later.getSpec().mayHaveData()
                                        && Lineage.OLDEST_FIRST.compare(later, archive) > 0));
    }

    private static boolean isOf(TenantArchive archive, EnvironmentSettings environment) {
        return archive.tenant().equals(environment.id().tenant())
                && archive.environment().equals(environment.name());
    }

    /** Until a removal has ended, it can be cancelled, or the gate can find its backup invalid. */
    public static boolean databaseRemains(TenantArchive archive, List<Tenant> tenants, List<ClusterFacts> inNamespace) {
        ArchiveSpec spec = archive.getSpec();
        return inNamespace.stream()
                        .anyMatch(cluster -> Lineage.isOf(archive, cluster) && !isInLaterLineage(cluster, archive))
                || tenants.stream()
                        .anyMatch(tenant ->
                                Operations.removing(tenant, spec.namespace()).isPresent());
    }

    /** Whether the Cluster continues in a later lineage. The erasure then waits for that lineage's backup. */
    private static boolean isInLaterLineage(ClusterFacts cluster, TenantArchive archive) {
        return archive.seal() != null
                && cluster.archive() != null
                && !cluster.archive().equals(archive.name());
    }
}
