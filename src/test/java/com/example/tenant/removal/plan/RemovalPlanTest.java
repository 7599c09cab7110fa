package com.example.tenant.removal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Operation;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.rig.Sample;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.tenancy.Namespaces;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemovalPlanTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

    private final Map<String, Namespace> namespaces = new TreeMap<>();
    private final Set<String> disabled = new HashSet<>();
    private final Set<String> neverStarted = new HashSet<>();

    private static Tenant tenant(String spec) {
        return Json.as(
                Sample.yaml("{metadata: {name: acme}, spec: {displayName: A, namespacePrefix: a, " + spec + "}}"),
                Tenant.class);
    }

    private void provision(String spec) {
        PostgresClass slow =
                Json.as(Sample.yaml("spec: {deletion: {gracePeriod: 1h, backup: Verified}}"), PostgresClass.class);
        EnvironmentSettings.of(tenant(spec))
                .forEach(environment ->
                        namespaces.put(environment.id().namespace(), Namespaces.desired(environment, null, slow)));
    }

    private RemovalPlan plan(Tenant tenant) {
        return RemovalPlan.of(
                tenant,
                namespaces.entrySet().stream()
                        .map(entry -> new RemovalPlan.OwnedNamespace(
                                entry.getValue(),
                                EnvironmentSettings.of(tenant).stream()
                                        .filter(environment ->
                                                environment.id().namespace().equals(entry.getKey()))
                                        .findFirst()
                                        .orElse(null),
                                null,
                                disabled.contains(entry.getKey()),
                                neverStarted.contains(entry.getKey())))
                        .toList(),
                NOW);
    }

    private static Tenant terminating(Tenant tenant) {
        tenant.getMetadata().setDeletionTimestamp(NOW.toString());
        return tenant;
    }

    @Test
    void aDroppedEnvironmentKeepsTheRulesOfItsOverridesAndItsClass() {
        provision("environments: [{name: x}, {name: y, deletion: {maxBackupAge: 2h}}, {name: z, ephemeral: true}]");
        Tenant tenant = tenant("environments: [{name: x}]");
        tenant.getMetadata().setAnnotations(Map.of(MetadataKeys.WAIVE_BACKUP, " one, two,,"));
        RemovalPlan plan = plan(tenant);

        assertThat(plan.removals())
                .hasSize(2)
                .allMatch(removal -> removal.leavingNamespaces().equals(Set.of("a-y", "a-z"))
                        && removal.waived().equals(Set.of("one", "two"))
                        && !removal.committed());
        assertThat(plan.removals().get(0).targets())
                .containsExactly(new Removal.Target(
                        new EnvironmentId("acme", "y", "a-y"),
                        TenantStatus.Extent.ENVIRONMENT,
                        "db",
                        false,
                        false,
                        new DeletionRules(
                                false,
                                false,
                                Duration.ofHours(1),
                                DeletionSpec.Mode.VERIFIED,
                                Duration.ofHours(2),
                                null,
                                null,
                                DeletionRules.Volumes.of(null, null)),
                        NOW,
                        null));
        assertThat(plan.removals().get(1).startsAt()).isEqualTo(NOW);
        assertThat(plan.removesFrom("a-y")).isTrue();
        assertThat(plan.removesFrom("a-x")).isFalse();
    }

    @Test
    void aTerminatingTenantsNamespacesGoTogetherExceptThoseRetained() {
        String spec = "environments: [{name: x}, {name: y}, {name: z, deletion: {policy: Retain}}]";
        provision("environments: [{name: x}, {name: y}, {name: z}]");
        RemovalPlan plan = plan(terminating(tenant(spec)));
        assertThat(plan.removals())
                .singleElement()
                .satisfies(removal -> assertThat(removal.targets()).hasSize(2));
        assertThat(plan.retained())
                .extracting(target -> target.id().environment())
                .containsExactly("z");
    }

    @ParameterizedTest
    @CsvSource({"DATABASE, ENVIRONMENT", "Database, Environment"})
    void whatWasLetGoOfStaysSo(String database, String environment) {
        provision("environments: [{name: x}, {name: y}]");
        disabled.add("a-x");
        namespaces.get("a-x").getMetadata().getAnnotations().put(MetadataKeys.RETAINED, database);
        namespaces.get("a-y").getMetadata().getAnnotations().put(MetadataKeys.RETAINED, environment);
        assertThat(plan(tenant("environments: [{name: x}]")))
                .isEqualTo(new RemovalPlan(List.of(), List.of(), Map.of()));
    }

    @Test
    void aClusterThatNeverStartedHasNoGrace() {
        String spec = "environments: [{name: x}, {name: y}]";
        provision(spec);
        disabled.add("a-x");
        neverStarted.add("a-y");
        List<Removal> removals = plan(tenant(spec)).removals();
        assertThat(removals).extracting(Removal::startsAt).containsExactly(NOW.plusSeconds(3600), NOW);
        assertThat(removals)
                .allMatch(removal -> removal.leavingNamespaces().isEmpty()
                        && removal.targets().get(0).extent() == TenantStatus.Extent.DATABASE);
    }

    @Test
    void pastThePointOfNoReturnNeitherTheSpecNorRetainCallsItOff() {
        provision("environments: [{name: x}, {name: y}]");
        Tenant tenant = tenant("deletion: {policy: Retain}, environments: [{name: x}, {name: y}]");
        disabled.addAll(List.of("a-x", "a-y"));
        Map<String, Operation> asked =
                plan(tenant("environments: [{name: x}, {name: y}]")).records();
        disabled.clear();
        tenant.setStatus(TenantStatus.NONE.withOperations(List.of(
                Operations.committed(asked.get("a-x").withRequestedAt("2026-01-01T00:00:00Z"), List.of(), NOW),
                asked.get("a-y").withRequestedAt("2026-01-01T00:00:00Z"))));

        Removal removal = plan(tenant).removals().get(0);
        assertThat(plan(tenant).removals()).hasSize(1);
        assertThat(removal.committed()).isTrue();
        assertThat(removal.targets().get(0).requestedAt()).isEqualTo("2026-01-01T00:00:00Z");
        assertThat(plan(terminating(tenant)).retained().get(0).requestedAt())
                .as("a wider removal starts its grace afresh")
                .isEqualTo(NOW);
    }

    /** The Tenant with that spec, and with the record of a removal of x's failed restore that is past its point of no return. */
    private Tenant afterCommit(String spec) {
        String asked = "deletion: {maxBackupAge: 2h}, environments: [{name: x}]";
        provision(asked);
        namespaces.get("a-x").getMetadata().setUid("first");
        neverStarted.add("a-x");
        Operation record = Operations.committed(plan(tenant(asked)).records().get("a-x"), List.of("old"), NOW);
        neverStarted.clear();
        Tenant tenant = tenant(spec);
        tenant.setStatus(Operations.withRecords(TenantStatus.NONE, List.of(record)));
        return tenant;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "environments: [{name: x}]",
                "environments: [{name: y}]",
                "postgres: {enabled: false}, deletion: {backup: Recent, maxBackupAge: 1s, policy: Retain, gracePeriod: 9h}, environments: [{name: x}]"
            })
    void aFrozenRecordIsAllThatIsRead(String spec) {
        Tenant tenant = afterCommit(spec);

        RemovalPlan plan = plan(tenant);

        assertThat(plan.records().values())
                .containsExactlyElementsOf(tenant.getStatus().operations());
        assertThat(plan.removals().get(0).targets())
                .containsExactly(new Removal.Target(
                        new EnvironmentId("acme", "x", "a-x"),
                        TenantStatus.Extent.DATABASE,
                        "db",
                        false,
                        true,
                        new DeletionRules(
                                false,
                                false,
                                Duration.ZERO,
                                DeletionSpec.Mode.VERIFIED,
                                Duration.ofHours(2),
                                null,
                                null,
                                DeletionRules.Volumes.of(null, null)),
                        NOW,
                        List.of("old")));
    }

    @Test
    void aRecordDoesNotApplyToALaterNamespaceOfTheSameName() {
        Tenant tenant = afterCommit("environments: [{name: x}]");
        namespaces.get("a-x").getMetadata().setUid("second");

        assertThat(plan(tenant).removals()).isEmpty();
        assertThat(plan(terminating(tenant)).removals()).singleElement().matches(removal -> !removal.committed());
    }

    /** Shows these namespaces and nothing else. */
    private record Showing(Supplier<Collection<Namespace>> namespaces) implements View {
        @Override
        public <T extends HasMetadata> T get(Class<T> type, String namespace, String name) {
            return null;
        }

        @Override
        public <T extends HasMetadata> List<T> in(Class<T> type, String namespace) {
            return List.of();
        }

        @Override
        public <T extends HasMetadata> List<T> of(Class<T> type, String owner) {
            return namespaces.get().stream().map(type::cast).toList();
        }
    }

    private static RemovalPlan planOfTerminatingTenant(View caches, View live) {
        var context = new ReconcileContext(terminating(tenant("environments: [{name: x}]")), InstantSource.fixed(NOW));
        return new RemovalPlanner(caches, live, null).plan(context);
    }

    @Test
    void aNamespaceThatTheCacheMissesStillKeepsATerminatingTenant() {
        provision("environments: [{name: y}]");

        RemovalPlan plan = planOfTerminatingTenant(new Showing(List::of), new Showing(namespaces::values));

        assertThat(plan.removesFrom("a-y")).isTrue();
    }

    @Test
    void whileTheCacheShowsSomethingToRemoveThePlanCostsNoRequest() {
        provision("environments: [{name: y}]");
        View live = new Showing(() -> {
            throw new AssertionError("the API server was asked");
        });

        RemovalPlan plan = planOfTerminatingTenant(new Showing(namespaces::values), live);

        assertThat(plan.removesFrom("a-y")).isTrue();
    }
}
