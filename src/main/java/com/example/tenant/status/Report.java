package com.example.tenant.status;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.deletion.Block;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Times;
import com.example.tenant.model.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Collects what one pass over a Tenant finds, and turns it into the status. */
public final class Report {
    public static final String READY = "Ready";
    public static final String DELETION_BLOCKED = "DeletionBlocked";

    private final List<Finding> findings = new ArrayList<>();
    private final SortedSet<String> namespaces = new TreeSet<>();
    private final List<TenantStatus.DatabaseInfo> databases = new ArrayList<>();
    private final List<TenantStatus.Recommendation> recommendations = new ArrayList<>();
    private final List<TenantStatus.Progress> removals = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();

    private final Waits waits;

    public Report(Waits waits) {
        this.waits = waits;
    }

    public void add(Finding finding) {
        findings.add(waits.timed(finding));
    }

    public void add(TenantStatus.DatabaseInfo database) {
        databases.add(database);
    }

    public void add(TenantStatus.Recommendation recommendation) {
        recommendations.add(recommendation);
    }

    public void add(TenantStatus.Progress removal) {
        removals.add(removal);
    }

    public void add(Block block) {
        blocks.add(block);
    }

    public void addNamespace(String namespace) {
        namespaces.add(namespace);
    }

    public List<Block> blocks() {
        return blocks;
    }

    public List<Finding> failures() {
        return findings.stream().filter(Finding::failure).toList();
    }

    public TenantStatus status(Tenant tenant, Instant now) {
        TenantStatus before = TenantStatus.of(tenant);
        Long generation = tenant.getMetadata().getGeneration();
        var conditions = new Conditions(before, generation, Times.stamp(now));
        for (Aspect aspect : Aspect.values()) {
            conditions.summarize(
                    aspect.condition(),
                    findings.stream()
                            .filter(finding -> finding.aspect() == aspect)
                            .toList());
        }
        List<Finding> unready = new ArrayList<>(findings.stream()
                .filter(finding -> finding.aspect().partOfReady())
                .toList());
        if (tenant.isMarkedForDeletion()) {
            unready = List.of(Finding.failed(Aspect.NAMESPACE, "Terminating", "the Tenant is being deleted"));
        }
        conditions.summarize(READY, unready);
        if (!blocks.isEmpty()) {
            List<Block> ordered = blocks.stream()
                    .sorted(Comparator.comparing(block -> !block.needsAttention()))
                    .toList();
            conditions.set(
                    DELETION_BLOCKED,
                    "True",
                    ordered.get(0).reason().word(),
                    ordered.stream().map(Block::message).collect(Collectors.joining(" | ")));
        } else if (!removals.isEmpty()) {
            conditions.set(
                    DELETION_BLOCKED,
                    "False",
                    "InProgress",
                    removals.stream()
                            .map(removal -> String.valueOf(removal.step()))
                            .distinct()
                            .collect(Collectors.joining(" | ")));
        }
        TenantStatus.Phase phase = phase(tenant, unready, before);
        String firstActiveAt = before.firstActiveAt() == null && phase == TenantStatus.Phase.ACTIVE
                ? Times.stamp(now)
                : before.firstActiveAt();
        return new TenantStatus(
                phase,
                generation,
                firstActiveAt,
                Optionals.nullIfEmpty(List.copyOf(namespaces)),
                Optionals.nullIfEmpty(databases),
                Optionals.nullIfEmpty(recommendations),
                Optionals.nullIfEmpty(removals),
                conditions.list,
                Summaries.of(databases, conditions.list),
                Optionals.nullIfEmpty(waits.current()));
    }

    /** For a Tenant that no pass can be run over. All else stays as it was last seen. */
    public static TenantStatus halted(Tenant tenant, Problem problem, Instant now) {
        TenantStatus before = TenantStatus.of(tenant);
        Long generation = tenant.getMetadata().getGeneration();
        var conditions = new Conditions(before, generation, Times.stamp(now));
        Optionals.orEmpty(before.conditions()).stream()
                .filter(condition -> !condition.type().equals(READY))
                .forEach(conditions.list::add);
        conditions.summarize(READY, List.of(Finding.failed(Aspect.NAMESPACE, problem.reason(), problem.getMessage())));
        return new TenantStatus(
                tenant.isMarkedForDeletion() ? TenantStatus.Phase.TERMINATING : TenantStatus.Phase.DEGRADED,
                generation,
                before.firstActiveAt(),
                before.namespaces(),
                before.postgres(),
                before.recommendations(),
                before.removals(),
                conditions.list,
                Summaries.of(Optionals.orEmpty(before.postgres()), conditions.list));
    }

    private static TenantStatus.Phase phase(Tenant tenant, List<Finding> unready, TenantStatus before) {
        if (tenant.isMarkedForDeletion()) {
            return TenantStatus.Phase.TERMINATING;
        }
        if (unready.stream().anyMatch(Finding::failure)) {
            return TenantStatus.Phase.DEGRADED;
        }
        return unready.isEmpty() || before.firstActiveAt() != null
                ? TenantStatus.Phase.ACTIVE
                : TenantStatus.Phase.PENDING;
    }

    private static final class Conditions {
        private final List<StatusCondition> list = new ArrayList<>();
        private final TenantStatus before;
        private final Long generation;
        private final String now;

        Conditions(TenantStatus before, Long generation, String now) {
            this.before = before;
            this.generation = generation;
            this.now = now;
        }

        void summarize(String type, List<Finding> findings) {
            List<Finding> ordered =
                    findings.stream().sorted(Finding.WORST_FIRST).toList();
            set(
                    type,
                    ordered.isEmpty() ? "True" : ordered.get(0).failure() ? "False" : "Unknown",
                    ordered.isEmpty() ? "AsDesired" : ordered.get(0).reason(),
                    ordered.stream().map(Finding::message).distinct().collect(Collectors.joining(" | ")));
        }

        void set(String type, String status, String reason, String message) {
            String since = before.condition(type)
                    .filter(earlier -> earlier.status().equals(status))
                    .map(StatusCondition::lastTransitionTime)
                    .orElse(now);
            list.add(new StatusCondition(type, status, reason, Words.message(message), since, generation));
        }
    }
}
