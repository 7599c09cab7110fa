package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.PoolerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.CustomResource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the reasons why a database is not {@code DatabaseReady}. */
public final class DatabaseHealth {
    /** A new Cluster may report plugin errors for this long, until its RBAC objects exist. */
    public static final Duration PLUGIN_STARTUP_GRACE = Duration.ofMinutes(1);

    /** Errors that resolve themselves, as when CNPG applies a database before its owner. */
    private static final Pattern OUT_OF_ORDER =
            Pattern.compile("(role|database) \"[^\"]*\" does not exist|no password supplied");

    private static final Duration RETRY = Duration.ofMinutes(2);
    private static final Duration RESTART = Duration.ofMinutes(10);
    private static final Duration NEW_INSTANCE = Duration.ofHours(1);
    private static final Duration RESTORE = Duration.ofHours(12);

    private DatabaseHealth() {}

    public static List<Finding> of(Cluster cluster, List<? extends HasMetadata> children, Instant now) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        String name = "the Cluster " + facts.name();
        if (facts.ref().deleting()) {
            return List.of(failed(
                    Reason.CLUSTER_DELETING, name + " is being deleted, and CloudNativePG no longer manages it"));
        }
        if (facts.hibernated() && facts.everHadPrimary()) {
            return List.of();
        }
        if (facts.phase() != ClusterPhase.HEALTHY) {
            return List.of(unhealthy(cluster, facts, now));
        }
        List<Finding> findings = new ArrayList<>();
        if (facts.readyInstances() < facts.instances()) {
            // The phase can stay healthy while instances are not ready. A cold snapshot fences the primary on purpose.
            findings.add(pending(
                    Reason.INSTANCES_NOT_READY,
                    name + " has " + facts.readyInstances() + " of " + facts.instances() + " instances ready",
                    facts.fenced() ? NEW_INSTANCE : RETRY));
        }
        if (cluster.getStatus().getManagedRolesStatus() != null) {
            Optionals.orEmpty(cluster.getStatus().getManagedRolesStatus().getCannotReconcile())
                    .forEach((role, errors) -> findings.add(
                            failed(Reason.NOT_APPLIED, "the role " + role + ": " + String.join(", ", errors))));
        }
        children.forEach(child -> ofChild(child).ifPresent(findings::add));
        return findings;
    }

    private static Finding unhealthy(Cluster cluster, ClusterFacts facts, Instant now) {
        String name = "the Cluster " + facts.name();
        if (facts.phase() == ClusterPhase.DISK_FULL) {
            return failed(
                    Reason.DISK_FULL,
                    name + " has stopped for lack of disk space" + whyWalPilesUp(cluster) + "; "
                            + Cnpg.DISK_FULL_ADVICE);
        }
        String message = name + " is not ready (" + facts.phaseText() + ")";
        boolean settling = facts.phaseText().contains("error while interacting with plugins")
                && now.isBefore(facts.ref().createdAt().plus(PLUGIN_STARTUP_GRACE));
        if (facts.phase() != ClusterPhase.CHANGING && !settling) {
            return failed(Reason.CLUSTER_UNHEALTHY, message);
        }
        if (BootstrapPlan.isRestoring(cluster)) {
            return pending(Reason.RESTORING, message, RESTORE);
        }
        return pending(
                Reason.CLUSTER_NOT_READY,
                message,
                facts.everHadPrimary() && facts.readyInstances() > 0 ? NEW_INSTANCE : RESTART);
    }

    /** Returns a clause to append to a sentence, or an empty string. */
    public static String whyWalPilesUp(Cluster cluster) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        if (Objects.equals(facts.archiving(), false)) {
            return ", and WAL piles up because its archiving to " + facts.archive() + " fails ("
                    + facts.archivingMessage() + ")";
        }
        List<String> slots = ReplicationSlot.recordedOn(cluster).stream()
                .map(ReplicationSlot::name)
                .toList();
        return slots.isEmpty()
                ? ""
                : ", and if one of the replication slots " + String.join(", ", slots) + " is idle, it retains WAL";
    }

    /** The status fields that Databases, roles, Publications and Subscriptions share. They have no common type. */
    private record ChildStatus(
            boolean applied,
            long observedGeneration,
            @Nullable String message,
            @Nullable List<ChildStatus> extensions,
            @Nullable List<ChildStatus> schemas) {}

    /** Whether CloudNativePG has applied the current spec of a Database, a role or a Subscription. */
    public static boolean isApplied(HasMetadata child) {
        return ofChild(child).isEmpty();
    }

    private static Optional<Finding> ofChild(HasMetadata child) {
        String name = child.getKind() + " " + child.getMetadata().getName();
        if (child instanceof Pooler pooler) {
            PoolerStatus status = requireNonNullElseGet(pooler.getStatus(), PoolerStatus::new);
            String phase = requireNonNullElse(status.getPhase(), "");
            String message =
                    name + " is " + phase + ": " + requireNonNullElse(status.getPhaseReason(), "no cause given");
            return switch (phase) {
                case "failed" -> Optional.of(failed(Reason.POOLER_NOT_READY, message));
                case "inactive" -> Optional.of(pending(Reason.POOLER_NOT_READY, message, RESTART));
                default -> Optional.empty();
            };
        }
        if (child instanceof Deployment pooler) {
            // A Pooler's phase is active whether or not its pods run.
            boolean serving = pooler.getStatus() != null
                    && requireNonNullElse(pooler.getStatus().getAvailableReplicas(), 0) > 0;
            return serving
                    ? Optional.empty()
                    : Optional.of(pending(Reason.POOLER_NOT_READY, name + " has no available pod", RESTART));
        }
        ChildStatus status = Json.as(Json.tree(((CustomResource<?, ?>) child).getStatus()), ChildStatus.class);
        if (status.applied()
                && status.observedGeneration() == child.getMetadata().getGeneration()) {
            return Optional.empty();
        }
        // A DatabaseRole's conditions have messages too, such as its Secret's version, but those are not errors.
        String errors = Stream.of(
                        List.of(status), Optionals.orEmpty(status.extensions()), Optionals.orEmpty(status.schemas()))
                .flatMap(List::stream)
                .flatMap(part -> Stream.ofNullable(part.message()))
                .filter(message -> !message.isEmpty())
                .collect(Collectors.joining(", "));
        if (errors.isEmpty()) {
            return Optional.of(pending(Reason.APPLYING, name + " is not applied yet", RESTART));
        }
        return Optional.of(
                OUT_OF_ORDER.matcher(errors).find()
                        ? pending(Reason.NOT_APPLIED, name + ": " + errors, RETRY)
                        : failed(Reason.NOT_APPLIED, name + ": " + errors));
    }

    private static Finding failed(Reason reason, String message) {
        return Finding.failed(ConditionType.DATABASE, reason, message);
    }

    private static Finding pending(Reason reason, String message, Duration timeLimit) {
        return Finding.pending(ConditionType.DATABASE, reason, message).withTimeLimit(timeLimit);
    }
}
