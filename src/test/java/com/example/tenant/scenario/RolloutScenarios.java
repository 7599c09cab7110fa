package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A class's change, on its way through several databases. */
public interface RolloutScenarios extends Scenario {
    @Test
    default void aBrokenImageStopsAtTheFirstDatabaseAndARevertMendsIt() {
        List<String> environments = List.of("a", "b", "c", "d");
        Sample tenant = sample().withClass("rollout: {soak: 1s}")
                .with("environments: [{name: a}, {name: b}, {name: c}, {name: d}]")
                .active();
        Function<String, List<String>> pods = environment -> tenant.all(Pod.class, environment).stream()
                .filter(pod -> pod.getMetadata().getLabels().containsKey("cnpg.io/podRole"))
                .map(pod -> pod.getMetadata().getUid())
                .toList();
        Map<String, List<String>> before = environments.stream().collect(Collectors.toMap(name -> name, pods));

        tenant.withClass("imageName: %s-missing", platform().image()).applyClass();
        Eventually.within(
                Duration.ofMinutes(12),
                () -> assertThat(plugin("rollout", "status", tenant.name))
                        .matches(result -> result.status() == 1
                                && result.out().contains("Halted; 0 updated, 1 changing, 3 waiting")));
        List<String> untouched = environments.stream()
                .filter(name -> pods.apply(name).equals(before.get(name)))
                .toList();
        assertThat(untouched).hasSize(3);

        tenant.withClass("imageName: %s", platform().image()).applyClass();
        Eventually.holds(() ->
                assertThat(plugin("rollout", "status", tenant.name).succeeded()).contains("Complete"));
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
        environments.forEach(name -> assertThat(tenant.sql(name, "select 1")).containsExactly("1"));
        untouched.forEach(name -> assertThat(pods.apply(name)).isEqualTo(before.get(name)));
    }
}
