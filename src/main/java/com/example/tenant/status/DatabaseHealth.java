package com.example.tenant.status;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.postgres.Beginning;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Pooler;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.CustomResource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What stands between a database and {@code DatabaseReady}. */
public final class DatabaseHealth {
    /** A new Cluster passes through a plugin error or two while its RBAC appears. */
    public static final Duration SETTLING = Duration.ofMinutes(1);

    /** An error that ends by itself, as when CNPG applies a database before its owner. */
    private static final Pattern OUT_OF_ORDER =
            Pattern.compile("(role|database) \"[^\"]*\" does not exist|no password supplied");

    private static final Duration RETRY = Duration.ofMinutes(2);
    private static final Duration RESTART = Duration.ofMinutes(10);
    private static final Duration NEW_INSTANCE = Duration.ofHours(1);
    private static final Duration RESTORE = Duration.ofHours(12);

    private DatabaseHealth() {}

    public static List<Finding> of(Cluster cluster, List<? extends HasMetadata> children, Instant now) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        String name = "the Cluster " + facts.ref().name();
        if (facts.ref().deleting()) {
            return List.of(Finding.failed(
                    Aspect.DATABASE,
                    "ClusterDeleting",
                    name + " is being deleted, and CloudNativePG no longer manages it"));
        }
        if (facts.hibernated() && facts.everHadPrimary()) {
            return List.of();
        }
        if (facts.phase() != ClusterPhase.HEALTHY) {
            return List.of(unhealthy(cluster, facts, now));
        }
        List<Finding> findings = new ArrayList<>();
        if (facts.readyInstances() < facts.instances()) {
            // The phase can stay healthy meanwhile. A cold snapshot fences the primary on purpose.
            findings.add(Finding.pending(
                            Aspect.DATABASE,
                            "InstancesNotReady",
                            name + " has " + facts.readyInstances() + " of " + facts.instances() + " instances ready")
                    .within(facts.fenced() ? NEW_INSTANCE : RETRY));
        }
        if (cluster.getStatus().getManagedRolesStatus() != null) {
            Optionals.orEmpty(cluster.getStatus().getManagedRolesStatus().getCannotReconcile())
                    .forEach((role, errors) -> findings.add(Finding.failed(
                            Aspect.DATABASE, "NotApplied", "the role " + role + ": " + String.join(", ", errors))));
        }
        children.forEach(child -> ofChild(child).ifPresent(findings::add));
        return findings;
    }

    private static Finding unhealthy(Cluster cluster, ClusterFacts facts, Instant now) {
        String name = "the Cluster " + facts.ref().name();
        if (facts.phase() == ClusterPhase.DISK_FULL) {
            return Finding.failed(
                    Aspect.DATABASE,
                    "DiskFull",
                    name + " has stopped for lack of disk space; " + Cnpg.DISK_FULL_ADVICE);
        }
        String message = name + " is not ready (" + facts.phaseText() + ")";
        boolean settling = facts.phaseText().contains("error while interacting with plugins")
                && now.isBefore(facts.ref().createdAt().plus(SETTLING));
        if (facts.phase() != ClusterPhase.CHANGING && !settling) {
            return Finding.failed(Aspect.DATABASE, "ClusterUnhealthy", message);
        }
        if (Beginning.isRestoring(cluster)) {
            return Finding.pending(Aspect.DATABASE, "Restoring", message).within(RESTORE);
        }
        return Finding.pending(Aspect.DATABASE, "ClusterNotReady", message)
                .within(facts.everHadPrimary() && facts.readyInstances() > 0 ? NEW_INSTANCE : RESTART);
    }

    private static Optional<Finding> ofChild(HasMetadata child) {
        JsonNode status = child instanceof CustomResource<?, ?> custom ? Json.tree(custom.getStatus()) : Json.object();
        String name = child.getKind() + " " + child.getMetadata().getName();
        if (child instanceof Pooler) {
            String phase = status.path("phase").asText();
            String message =
                    name + " is " + phase + ": " + status.path("phaseReason").asText("no cause given");
            return Optional.of(
                            phase.equals("failed")
                                    ? Finding.failed(Aspect.DATABASE, "PoolerNotReady", message)
                                    : Finding.pending(Aspect.DATABASE, "PoolerNotReady", message)
                                            .within(RESTART))
                    .filter(finding -> phase.matches("failed|inactive"));
        }
        if (child instanceof Deployment pooler) {
            // A Pooler calls itself active whether or not its pods run.
            boolean serving = pooler.getStatus() != null
                    && requireNonNullElse(pooler.getStatus().getAvailableReplicas(), 0) > 0;
            return serving
                    ? Optional.empty()
                    : Optional.of(Finding.pending(Aspect.DATABASE, "PoolerNotReady", name + " has no available pod")
                            .within(RESTART));
        }
        if (status.path("applied").asBoolean()
                && status.path("observedGeneration").asLong()
                        == child.getMetadata().getGeneration()) {
            return Optional.empty();
        }
        // A DatabaseRole's conditions have messages too, such as its Secret's version; those are no errors.
        String errors = Stream.of(
                        Stream.of(status),
                        status.path("extensions").valueStream(),
                        status.path("schemas").valueStream())
                .flatMap(parts -> parts)
                .map(part -> part.path("message").asText())
                .filter(message -> !message.isEmpty())
                .collect(Collectors.joining(", "));
        return Optional.of(
                errors.isEmpty()
                        ? Finding.pending(Aspect.DATABASE, "Applying", name + " is not applied yet")
                                .within(RESTART)
                        : OUT_OF_ORDER.matcher(errors).find()
                                ? Finding.pending(Aspect.DATABASE, "NotApplied", name + ": " + errors)
                                        .within(RETRY)
                                : Finding.failed(Aspect.DATABASE, "NotApplied", name + ": " + errors));
    }
}
