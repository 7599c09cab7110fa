package com.example.tenant.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperationSpecBuilder;
import com.example.tenant.api.Operation;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.operation.OperationRequests;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.removal.plan.RemovalPlan;
import com.example.tenant.restore.RestoreFromRules;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** 0.1.0 kept a removal only in {@code status.removals}, with neither its rules nor its Clusters. */
final class OldRemovals {
    private OldRemovals() {}

    /** Those without a record, and those that 0.2.0 gave a record but no Clusters yet. */
    static List<TenantStatus.Progress> in(Tenant tenant) {
        return Optionals.orEmpty(TenantStatus.of(tenant).removals()).stream()
                .filter(removal -> Operations.removing(tenant, removal.namespace())
                        .map(record ->
                                record.committedAt() != null && record.subject().clusterUIDs() == null)
                        .orElse(true))
                .toList();
    }

    static Operation recordOf(
            Tenant tenant,
            TenantStatus.Progress removal,
            RemovalPlan.OwnedNamespace owned,
            List<TenantArchive> archives,
            List<Cluster> clusters) {
        Instant requestedAt = requireNonNullElse(Times.instant(removal.requestedAt()), Instant.EPOCH);
        Operation record = Operations.removing(tenant, removal.namespace())
                .orElseGet(() -> Operations.of(
                                RemovalPlan.target(tenant, owned, removal.extent(), requestedAt), owned.namespace())
                        .withRestoreFrom(
                                removal.extent() == TenantStatus.Extent.DATABASE
                                        ? replacementRequest(removal, archives)
                                        : null)
                        .withCommittedAt(removal.committedAt())
                        .withStep(removal.step()));
        if (record.committedAt() == null) {
            return record;
        }
        Removal.Target target = Operations.target(tenant.name(), record);
        return record.withSubject(record.subject()
                .withClusterUIDs(clusters.stream()
                        .map(ObjectRef::of)
                        .filter(cluster -> target.removesCluster(cluster.name()))
                        .map(ObjectRef::uid)
                        .toList()));
    }

    /** The Tenant may have been edited since the commit, but the sealed archive has the spec that asked for it. */
    private static @Nullable RestoreFrom replacementRequest(
            TenantStatus.Progress removal, List<TenantArchive> archives) {
        return ArchiveHistory.inNamespace(removal.namespace(), archives)
                .current()
                .map(TenantArchive::getSpec)
                .flatMap(last -> Optional.ofNullable(RestoreFromRules.recordedRestoreFrom(last))
                        .filter(request ->
                                request.replaces() != null && request.replaces().equals(last.clusterUID())))
                .orElse(null);
    }

    /** The operation for a replacement that is past its point of no return, and has no new Cluster yet. */
    static Optional<DatabaseOperation.Spec> replacement(Operation removal, List<TenantArchive> archives) {
        RestoreFrom request = requireNonNull(removal.restoreFrom());
        Operation.Subject subject = removal.subject();
        return ArchiveHistory.of(subject.environment(), archives)
                .current()
                .filter(last -> removal.committedAt() != null
                        && (last.seal() != null
                                || Optionals.orEmpty(subject.clusterUIDs())
                                        .contains(last.getSpec().clusterUID())))
                .map(last -> {
                    String source =
                            subject.environment().equals(request.environment()) ? last.name() : request.archive();
                    return DatabaseOperationSpecBuilder.builder()
                            .type(
                                    ArchiveSpecs.isSelfOrAncestor(last, source, archives)
                                            ? DatabaseOperation.Type.REWIND
                                            : DatabaseOperation.Type.REPLACEMENT)
                            .tenant(last.tenant())
                            .environment(subject.environment())
                            .namespace(subject.namespace())
                            .clusterName(subject.clusterName())
                            .clusterUID(requireNonNull(last.getSpec().clusterUID()))
                            .from(last.name())
                            .target(OperationRequests.target(request))
                            .source(source)
                            .restoreFrom(request)
                            .recreates(true)
                            .build();
                });
    }
}
