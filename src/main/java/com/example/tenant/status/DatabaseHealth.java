package com.example.tenant.status;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What stands between a database and {@code DatabaseReady}. */
public final class DatabaseHealth {
    /** A new Cluster passes through a plugin error or two while its RBAC appears. */
    public static final Duration SETTLING = Duration.ofMinutes(1);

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
            boolean settling = facts.phaseText().contains("error while interacting with plugins")
                    && now.isBefore(facts.ref().createdAt().plus(SETTLING));
            boolean failure = facts.phase() != ClusterPhase.CHANGING && !settling;
            return List.of(new Finding(
                    Aspect.DATABASE,
                    failure,
                    failure ? "ClusterUnhealthy" : Beginning.isRestoring(cluster) ? "Restoring" : "ClusterNotReady",
                    name + " is not ready (" + facts.phaseText() + ")"));
        }
        List<Finding> findings = new ArrayList<>();
        if (cluster.getStatus().getManagedRolesStatus() != null) {
            Optionals.orEmpty(cluster.getStatus().getManagedRolesStatus().getCannotReconcile())
                    .forEach((role, errors) -> findings.add(Finding.failed(
                            Aspect.DATABASE, "NotApplied", "the role " + role + ": " + String.join(", ", errors))));
        }
        children.forEach(child -> ofChild(child).ifPresent(findings::add));
        return findings;
    }

    private static Optional<Finding> ofChild(HasMetadata child) {
        JsonNode status = child instanceof CustomResource<?, ?> custom ? Json.tree(custom.getStatus()) : Json.object();
        String name = child.getKind() + " " + child.getMetadata().getName();
        if (child instanceof Pooler) {
            String phase = status.path("phase").asText();
            return Optional.of(new Finding(
                            Aspect.DATABASE,
                            phase.equals("failed"),
                            "PoolerNotReady",
                            name + " is " + phase + ": "
                                    + status.path("phaseReason").asText("no cause given")))
                    .filter(finding -> phase.matches("failed|inactive"));
        }
        if (child instanceof Deployment pooler) {
            // A Pooler calls itself active whether or not its pods run.
            boolean serving = pooler.getStatus() != null
                    && requireNonNullElse(pooler.getStatus().getAvailableReplicas(), 0) > 0;
            return serving
                    ? Optional.empty()
                    : Optional.of(Finding.pending(Aspect.DATABASE, "PoolerNotReady", name + " has no available pod"));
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
                        : Finding.failed(Aspect.DATABASE, "NotApplied", name + ": " + errors));
    }
}
