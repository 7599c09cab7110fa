package com.example.tenant.removal.plan;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Operation;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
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

/** The record of each removal, in the Tenant's {@code status.operations}. */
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

    private static Stream<Operation> in(Tenant tenant, String namespace) {
        return Optionals.orEmpty(TenantStatus.of(tenant).operations()).stream()
                .filter(operation -> operation.subject().namespace().equals(namespace));
    }

    static boolean isAbout(Operation operation, Namespace namespace) {
        return Objects.equals(
                operation.subject().namespaceUID(), namespace.getMetadata().getUid());
    }

    public static Operation of(Removal.Target target, Namespace namespace) {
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
                null,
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
                .withCommittedAt(requireNonNullElse(open.committedAt(), now.toString()));
    }

    public static Operation withStep(Operation operation, String step) {
        return operation.withStep(Messages.message(step));
    }

    /** The status with these records in place of the earlier ones of their namespaces. */
    public static TenantStatus withRecords(TenantStatus status, List<Operation> records) {
        Set<String> namespaces =
                records.stream().map(record -> record.subject().namespace()).collect(Collectors.toSet());
        Stream<Operation> otherRecords = Optionals.orEmpty(status.operations()).stream()
                .filter(other -> !namespaces.contains(other.subject().namespace()));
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
