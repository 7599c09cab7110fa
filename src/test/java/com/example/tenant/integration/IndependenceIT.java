package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Refusal;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad value or a refused write holds up no protection and no revocation, and leaves nothing open. */
class IndependenceIT {
    private static final String ENFORCE = "pod-security.kubernetes.io/enforce";
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private Map<String, String> labels() {
        return rig.admin()
                .namespaces()
                .withName(tenant.namespace())
                .get()
                .getMetadata()
                .getLabels();
    }

    @ParameterizedTest
    @CsvSource({ENFORCE + ", Restricted", "a..b/c, x", "a.-b/c, x"})
    void aRefusedLabelHoldsUpNeitherARevocationNorRetain(String key, String value) {
        String other = "{name: other, postgres: {enabled: false}}";
        tenant.with("{adminUsers: [stays, goes], environments: [{name: default}, %s]}", other)
                .active();
        tenant.with(
                        "{labels: {%s: %s, team: a}, adminUsers: [stays], environments: [{name: default, deletion: {policy: Retain}}, %s]}",
                        key, value, other)
                .apply();
        assertThat(tenant.await("NamespaceReady", "InvalidLabel")).contains(key);
        assertThat(tenant.subjects("default")).containsExactly("stays");
        assertThat(labels()).containsEntry("team", "a");
        tenant.with("environments: [%s]", other).apply();
        Eventually.holds(
                () -> assertThat(tenant.events()).extracting(Event::getReason).contains("Retained"));
        tenant.assertVolumeSurvives();
    }

    @Test
    void aMistypedSecurityLevelKeepsTheEarlierOneOrElseIsTheStrictest() {
        tenant.with("{postgres: {enabled: false}, labels: {%s: Baseline}}", ENFORCE)
                .apply()
                .await("NamespaceReady", "InvalidLabel");
        assertThat(labels()).containsEntry(ENFORCE, "restricted");
        tenant.with("labels: {%s: baseline}", ENFORCE).active();
        tenant.with("labels: {%s: Privileged}", ENFORCE).apply().await("NamespaceReady", "InvalidLabel");
        assertThat(labels()).containsEntry(ENFORCE, "baseline");
    }

    @Test
    void aLabelThatOnlyTheClusterRefusesIsLeftOutAlone() {
        try (var policy =
                new Refusal(rig.kubectl(), tenant.namespace(), "namespaces", "'tier' in object.metadata.labels")) {
            assertThat(tenant.with("labels: {tier: gold, team: a}").apply().await("NamespaceReady", "InvalidLabel"))
                    .contains("tier", Refusal.MESSAGE);
            assertThat(labels()).containsEntry("team", "a").doesNotContainKey("tier");
            tenant.await("BackupHealthy", "AsDesired");
        }
    }

    @Test
    void aNamespaceThatCannotBeWrittenStillLosesItsAdmin() {
        tenant.with("adminUsers: [goes]").active();
        try (var policy = new Refusal(rig.kubectl(), tenant.namespace(), "namespaces", "true")) {
            assertThat(tenant.with("{displayName: Other, adminUsers: null}")
                            .apply()
                            .await("NamespaceReady", "RequestFailed"))
                    .contains(Refusal.MESSAGE);
            assertThat(tenant.subjects("default")).isEmpty();
        }
    }

    /** The first policy refuses only the loss of a label, and the second every write. */
    @ParameterizedTest
    @CsvSource({"!('team' in object.metadata.labels), false", "true, true"})
    void retainHoldsThoughTheNamespaceCannotBeBroughtUpToDate(String refused, boolean database) {
        String other = "{name: other, postgres: {enabled: false}}";
        tenant.with(
                        "{labels: {team: a}, postgres: {enabled: %s}, environments: [{name: default}, %s]}",
                        database, other)
                .active();
        try (var policy = new Refusal(rig.kubectl(), tenant.namespace(), "namespaces", refused)) {
            tenant.with("{labels: null, environments: [{name: default, deletion: {policy: Retain}}, %s]}", other)
                    .apply()
                    .await("NamespaceReady", "RequestFailed");
            tenant.with("environments: [%s]", other).apply();
            Eventually.holds(() -> assertThat(tenant.status().observedGeneration())
                    .isEqualTo(tenant.tenant().getMetadata().getGeneration()));
            assertThat(tenant.status().removals()).isNull();
        }
        Eventually.holds(
                () -> assertThat(tenant.events()).extracting(Event::getReason).contains("Retained"));
    }

    @Test
    void aRefusedSubjectHoldsUpNoOtherChangeOfAccess() {
        tenant.with("{postgres: {enabled: false}, adminUsers: [stays, goes]}").active();
        tenant.with("{adminUsers: [stays, comes], access: [{kind: ServiceAccount, name: Not A Name, role: admin}]}")
                .apply();
        assertThat(tenant.await("RBACReady", "EntryRefused")).contains("Not A Name");
        assertThat(tenant.subjects("default")).containsExactlyInAnyOrder("stays", "comes");
    }

    @Test
    void aRefusedRuleLeavesTheNamespaceClosedWithTheOthers() {
        tenant.with(
                        "networkPolicy: {allowFrom: [{from: [{ipBlock: {cidr: 10.0.0.0/33}}]}, {from: [{ipBlock: {cidr: 192.0.2.0/24}}]}]}")
                .apply();
        assertThat(tenant.await("NetworkPolicyApplied", "EntryRefused")).contains("allowFrom[0]", "10.0.0.0/33");
        var rules = tenant.child(NetworkPolicy.class, Names.ISOLATION)
                .require()
                .getSpec()
                .getIngress();
        assertThat(rules).hasSize(2).noneMatch(rule -> rule.getFrom().isEmpty());
        assertThat(rules.get(1).getFrom().get(0).getIpBlock().getCidr()).isEqualTo("192.0.2.0/24");
    }

    @Test
    void aRefusedQuotaKeyOrLimitLeavesTheRestInForce() {
        tenant.with(
                        "{resourceQuota: {hard: {'a..b/c': 1, pods: '0.5', services: 7}}, limitRange: {limits: [{type: Container, min: {cpu: 2}, max: {cpu: 1}}]}, postgres: {enabled: false}}")
                .apply();
        assertThat(tenant.await("QuotaApplied", "EntryRefused")).contains("a..b/c", "pods", "Container");
        assertThat(tenant.child(ResourceQuota.class, Names.QUOTA)
                        .require()
                        .getSpec()
                        .getHard())
                .containsEntry("services", new Quantity("7"))
                .containsEntry("pods", new Quantity("50"));
        assertThat(tenant.child(LimitRange.class, Names.LIMITS)
                        .require()
                        .getSpec()
                        .getLimits()
                        .get(0)
                        .getMax())
                .containsEntry("cpu", new Quantity("4"));
    }

    @ParameterizedTest
    @CsvSource({"networkpolicies", "resourcequotas", "limitranges"})
    void noOneIsLetIntoANamespaceThatLacksAProtection(String resource) {
        try (var policy = new Refusal(rig.kubectl(), tenant.namespace(), resource, "true")) {
            tenant.with("adminUsers: [lead]").apply().awaitPhase(TenantStatus.Phase.DEGRADED);
            assertThat(tenant.subjects("default")).isEmpty();
            assertThat(tenant.cluster()).isNull();
        }
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).subjects("default"))
                .containsExactly("lead");
    }

    @Test
    void aGarbledRecordOnOneNamespaceHoldsUpNoRevocationAndRemovesNothing() {
        tenant.with("{adminUsers: [goes], deletion: {gracePeriod: 1h}, environments: [{name: default}, {name: other}]}")
                .active();
        tenant.with("environments: [{name: other}]").apply().awaitBlocked("InProgress");
        rig.asOperator().run("annotate", "--overwrite", "namespace", tenant.namespace(), MetadataKeys.DELETION + "={");
        tenant.with("{adminUsers: [comes], deletion: null}").apply();
        assertThat(tenant.awaitBlocked("EvidenceUnavailable")).contains(MetadataKeys.DELETION);
        Eventually.holds(() -> assertThat(tenant.subjects("other")).containsExactly("comes"));
        Eventually.holds(() -> assertThat(tenant.subjects("default")).isEmpty());
        tenant.assertVolumeSurvives();
    }
}
