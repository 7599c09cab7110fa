package com.example.tenant.status;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Operation;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.TenantStatusBuilder;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.settings.Lifetimes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Collects what one pass over a Tenant finds, and turns it into the status. */
public final class StatusReport {
    public static final String READY = "Ready";
    public static final String DELETION_BLOCKED = "DeletionBlocked";

    private final List<Finding> findings = new ArrayList<>();
    private final SortedSet<String> namespaces = new TreeSet<>();
    private final List<TenantStatus.DatabaseInfo> databases = new ArrayList<>();
    private final List<TenantStatus.Recommendation> recommendations = new ArrayList<>();
    private final List<Operation> operations = new ArrayList<>();
    private final List<Blocker> blockers = new ArrayList<>();

    private final Map<String, DeletionSpec> deletionRules = new TreeMap<>();
    private final Waits waits;

    public StatusReport(Waits waits) {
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

    public void add(Operation operation) {
        operations.add(operation);
    }

    public void add(Blocker block) {
        blockers.add(block);
    }

    public void addDeletionRules(Map<String, DeletionSpec> byEnvironment) {
        deletionRules.putAll(byEnvironment);
    }

    void addAll(StatusReport environment) {
        findings.addAll(environment.findings);
        namespaces.addAll(environment.namespaces);
        databases.addAll(environment.databases);
        recommendations.addAll(environment.recommendations);
        waits.addAll(environment.waits);
    }

    /** Keeps the stored status of an environment that this pass has no result for. */
    public void carryOver(TenantStatus before, EnvironmentId id) {
        Optionals.orEmpty(before.postgres()).stream()
                .filter(database -> database.namespace().equals(id.namespace()))
                .forEach(databases::add);
        Optionals.orEmpty(before.recommendations()).stream()
                .filter(advice -> advice.environment().equals(id.environment()))
                .forEach(recommendations::add);
        waits.carryOver(id.namespace());
    }

    /** Keeps the stored blockers of a removal that this pass could not evaluate. */
    public void carryOverBlockers(TenantStatus before) {
        Optionals.orEmpty(before.causes()).stream()
                .filter(cause -> cause.condition().equals(DELETION_BLOCKED))
                .forEach(cause -> blockers.add(
                        new Blocker(Reason.of(cause.reason()).orElse(Reason.REQUEST_FAILED), cause.message())));
    }

    public void addNamespace(String namespace) {
        namespaces.add(namespace);
    }

    public List<Blocker> blockers() {
        return blockers;
    }

    public List<Finding> findings() {
        return findings;
    }

    public List<TenantStatus.DatabaseInfo> databases() {
        return databases;
    }

    public List<Finding> failures() {
        return findings.stream().filter(Finding::failure).toList();
    }

    public TenantStatus status(Tenant tenant, Instant now) {
        TenantStatus before = TenantStatus.of(tenant);
        Long generation = tenant.getMetadata().getGeneration();
        var conditions = new Conditions(before, generation, Times.stamp(now));
        for (ConditionType conditionType : ConditionType.values()) {
            conditions.summarize(conditionType.condition(), findingsOf(type -> type == conditionType));
        }
        List<Finding> unready = tenant.isMarkedForDeletion()
                ? List.of(Finding.failed(ConditionType.NAMESPACE, Reason.TERMINATING, "the Tenant is being deleted"))
                : findingsOf(ConditionType::partOfReady);
        conditions.summarize(READY, unready);
        List<TenantStatus.Progress> removals = Operation.progressOf(operations);
        if (!blockers.isEmpty()) {
            List<TenantStatus.Cause> causes = blockers.stream()
                    .sorted(Comparator.comparing(block -> !block.needsAttention()))
                    .map(block -> new TenantStatus.Cause(
                            DELETION_BLOCKED, block.reason().word(), null, block.message()))
                    .toList();
            conditions.explain(DELETION_BLOCKED, "True", causes);
        } else if (!removals.isEmpty()) {
            String steps = removals.stream()
                    .map(removal -> String.valueOf(removal.step()))
                    .distinct()
                    .collect(Collectors.joining(" | "));
            conditions.set(DELETION_BLOCKED, "False", Reason.IN_PROGRESS.word(), steps);
        }
        TenantStatus.Phase phase = phase(tenant, unready, before);
        String firstActiveAt = before.firstActiveAt() == null && phase == TenantStatus.Phase.ACTIVE
                ? Times.stamp(now)
                : before.firstActiveAt();
        return TenantStatusBuilder.builder()
                .phase(phase)
                .observedGeneration(generation)
                .firstActiveAt(firstActiveAt)
                .namespaces(Optionals.nullIfEmpty(List.copyOf(namespaces)))
                .postgres(Optionals.nullIfEmpty(StatusSize.bounded(databases)))
                .recommendations(Optionals.nullIfEmpty(recommendations))
                .removals(Optionals.nullIfEmpty(removals))
                .conditions(conditions.list)
                .summary(Summaries.of(databases, conditions.list))
                .waiting(Optionals.nullIfEmpty(waits.current()))
                .operations(Optionals.nullIfEmpty(operations))
                .deletionRules(deletionRules.isEmpty() ? null : deletionRules)
                .causes(Optionals.nullIfEmpty(conditions.causes))
                .lifetimes(Optionals.nullIfEmpty(Lifetimes.of(tenant, now)))
                .build();
    }

    private List<Finding> findingsOf(Predicate<ConditionType> types) {
        return findings.stream()
                .filter(finding -> types.test(finding.conditionType()))
                .toList();
    }

    /** The status of a Tenant that cannot be reconciled. Ready reports the problem, and the details stay as stored. */
    public static TenantStatus halted(Tenant tenant, Problem problem, Instant now) {
        TenantStatus before = TenantStatus.of(tenant);
        Long generation = tenant.getMetadata().getGeneration();
        var conditions = new Conditions(before, generation, Times.stamp(now));
        Optionals.orEmpty(before.conditions()).stream()
                .filter(condition -> !condition.type().equals(READY))
                .forEach(conditions.list::add);
        conditions.summarize(
                READY, List.of(Finding.failed(ConditionType.NAMESPACE, problem.reason(), problem.getMessage())));
        return before.withPhase(
                        tenant.isMarkedForDeletion() ? TenantStatus.Phase.TERMINATING : TenantStatus.Phase.DEGRADED)
                .withObservedGeneration(generation)
                .withConditions(conditions.list)
                .withSummary(Summaries.of(Optionals.orEmpty(before.postgres()), conditions.list));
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
        private final List<TenantStatus.Cause> causes = new ArrayList<>();
        private final TenantStatus before;
        private final Long generation;
        private final String now;

        Conditions(TenantStatus before, Long generation, String now) {
            this.before = before;
            this.generation = generation;
            this.now = now;
        }

        void summarize(String type, List<Finding> findings) {
            if (findings.isEmpty()) {
                set(type, "True", Reason.AS_DESIRED.word(), "");
                return;
            }
            List<TenantStatus.Cause> worstFirst = findings.stream()
                    .sorted(Finding.WORST_FIRST)
                    .map(finding -> new TenantStatus.Cause(
                            type, finding.reason().word(), finding.namespace(), finding.message()))
                    .toList();
            explain(type, findings.stream().anyMatch(Finding::failure) ? "False" : "Unknown", worstFirst);
        }

        /** Ready only repeats the other conditions, so its causes are not listed again. */
        void explain(String type, String status, List<TenantStatus.Cause> worstFirst) {
            String message = worstFirst.stream()
                    .map(TenantStatus.Cause::message)
                    .distinct()
                    .collect(Collectors.joining(" | "));
            set(type, status, worstFirst.get(0).reason(), message);
            if (!type.equals(READY)) {
                causes.addAll(StatusSize.firstOf(worstFirst));
            }
        }

        void set(String type, String status, String reason, String message) {
            String since = before.condition(type)
                    .filter(earlier -> earlier.status().equals(status))
                    .map(StatusCondition::lastTransitionTime)
                    .orElse(now);
            list.add(new StatusCondition(type, status, reason, Messages.message(message), since, generation));
        }
    }
}
