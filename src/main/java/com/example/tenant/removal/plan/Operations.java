package com.example.tenant.removal.plan;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Operation;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The record of each operation, in the Tenant's {@code status.operations}. */
public final class Operations {
    private Operations() {}

    public static boolean isCommitted(Tenant tenant, String namespace) {
        return removing(tenant, namespace)
                .filter(record -> record.committedAt() != null)
                .isPresent();
    }

    /** The operation that is removing the namespace or its database. */
    public static Optional<Operation> removing(Tenant tenant, String namespace) {
        return in(tenant, namespace)
                .filter(operation -> operation.removedAt() == null)
                .findFirst();
    }

    /** A replacement whose old database is deleted, and whose new one may not exist yet. */
    static Optional<Operation> restoring(Tenant tenant, String namespace) {
        return in(tenant, namespace)
                .filter(operation -> operation.removedAt() != null)
                .findFirst();
    }

    private static Stream<Operation> in(Tenant tenant, String namespace) {
        return Optionals.orEmpty(TenantStatus.of(tenant).operations()).stream()
                .filter(operation -> operation.subject().namespace().equals(namespace));
    }

    static boolean isAbout(Operation operation, Namespace namespace) {
        return Objects.equals(
                operation.subject().namespaceUID(), namespace.getMetadata().getUid());
    }

    public static Operation of(Removal.Target target, Namespace namespace, @Nullable RestoreFrom request) {
        DeletionRules rules = target.rules();
        return new Operation(
                target.hasSuccessor() ? Operation.Kind.REPLACEMENT : Operation.Kind.REMOVAL,
                new Operation.Subject(
                        target.id().environment(),
                        target.namespace(),
                        namespace.getMetadata().getUid(),
                        target.extent(),
                        target.ephemeral(),
                        target.clusterName(),
                        null),
                new Operation.Rules(
                        rules.mode(),
                        rules.gracePeriod().toSeconds(),
                        rules.maxBackupAge().toSeconds(),
                        rules.mode() == DeletionSpec.Mode.VERIFIED ? rules.drill() : null,
                        rules.keepBackupsFor(),
                        rules.volumes().keepFor(),
                        rules.volumes().application()),
                target.hasSuccessor() ? request : null,
                target.requestedAt().toString(),
                null,
                null,
                null);
    }

    /** The gate's target from a committed record. It uses nothing from the spec. */
    public static Removal.Target target(String tenant, Operation frozen) {
        Operation.Subject subject = frozen.subject();
        Operation.Rules rules = frozen.rules();
        return new Removal.Target(
                new EnvironmentId(tenant, subject.environment(), subject.namespace()),
                subject.extent(),
                subject.clusterName(),
                subject.ephemeral(),
                frozen.kind() == Operation.Kind.REPLACEMENT,
                new DeletionRules(
                        false,
                        false,
                        Duration.ofSeconds(rules.gracePeriodSeconds()),
                        rules.backup(),
                        Duration.ofSeconds(rules.maxBackupAgeSeconds()),
                        rules.drill(),
                        rules.keepBackupsFor(),
                        DeletionRules.Volumes.of(rules.keepVolumesFor(), rules.applicationVolumes())),
                requireNonNullElse(Times.instant(frozen.requestedAt()), Instant.EPOCH),
                subject.clusterUIDs());
    }

    /** Passes the point of no return, for these Clusters. */
    public static Operation committed(Operation open, List<String> clusterUids, Instant now) {
        Operation.Subject was = open.subject();
        return open.withSubject(was.withClusterUIDs(clusterUids))
                .withCommittedAt(requireNonNullElse(open.committedAt(), now.toString()))
                .withRemovedAt(null);
    }

    public static Operation withStep(Operation operation, String step) {
        return operation.withStep(Messages.message(step));
    }

    /** What is left of an operation once the gate has finished: nothing, unless a restore is to follow. */
    public static Optional<Operation> afterRemoval(Operation operation, Instant now) {
        return operation.restoreFrom() == null
                ? Optional.empty()
                : Optional.of(operation.withRemovedAt(Times.stamp(now)).withStep("creating the new database"));
    }

    /** Whether the environment has had a new Cluster since the operation deleted the old one. */
    static boolean hasSuccessor(Operation operation, List<TenantArchive> archives) {
        return ArchiveHistory.of(operation.subject().environment(), archives)
                .current()
                .map(TenantArchive::getSpec)
                .filter(newest -> newest.seal() == null
                        && !Optionals.orEmpty(operation.subject().clusterUIDs()).contains(newest.clusterUID()))
                .isPresent();
    }

    /** The {@code restoreFrom} of the replacement that a new Cluster completes, even if the spec has changed since. */
    public static Optional<RestoreFrom> recordedRequest(Tenant tenant, String namespace) {
        return restoring(tenant, namespace).map(Operation::restoreFrom);
    }

    /** The UIDs of the Clusters that this replacement has removed. */
    public static List<String> replacedClusters(Tenant tenant, String namespace) {
        return restoring(tenant, namespace)
                .map(operation -> operation.subject().clusterUIDs())
                .orElse(List.of());
    }

    /** Whether the spec's request may be used if the recorded one fails: it must name the same replaced Cluster. */
    public static boolean mayReplaceRecordedRequest(Tenant tenant, String namespace, @Nullable RestoreFrom inSpec) {
        String replaces = inSpec == null ? null : inSpec.replaces();
        Operation recorded = restoring(tenant, namespace).orElse(null);
        if (replaces == null || recorded == null) {
            return false;
        }
        RestoreFrom request = recorded.restoreFrom();
        return Optionals.orEmpty(recorded.subject().clusterUIDs()).contains(replaces)
                || (request != null && replaces.equals(request.replaces()));
    }

    /** The status with these records in place of the earlier ones of their namespaces. */
    public static TenantStatus withRecords(TenantStatus status, List<Operation> records) {
        Set<String> namespaces =
                records.stream().map(record -> record.subject().namespace()).collect(Collectors.toSet());
        Stream<Operation> otherRecords = Optionals.orEmpty(status.operations()).stream()
                .filter(other -> other.removedAt() != null
                        || !namespaces.contains(other.subject().namespace()));
        List<Operation> all = Stream.concat(otherRecords, records.stream()).toList();
        return status.withOperations(all).withRemovals(Operation.progressOf(all));
    }

    /** Those that are still taking something out of a namespace. */
    public static List<Operation> removing(Tenant tenant) {
        return Optionals.orEmpty(TenantStatus.of(tenant).operations()).stream()
                .filter(operation -> operation.removedAt() == null)
                .toList();
    }
}
