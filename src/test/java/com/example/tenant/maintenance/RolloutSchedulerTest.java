package com.example.tenant.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Rollout;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutSchedulerTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static RolloutMember member(String name, String revision, int wave, boolean changing, Instant awaySince) {
        return new RolloutMember(name, name, "large", revision, wave, 1, false, false, changing, awaySince, null);
    }

    private static RolloutScheduler turns(
            Collection<RolloutMember> members, IntOrString most, Predicate<RolloutMember> tended) {
        return new RolloutScheduler(List.copyOf(members), "new", new Rollout(most, null, null), tended, PATIENCE, NOW);
    }

    /** Writes lag behind the places that were given, and the operator restarts and forgets those. */
    @ParameterizedTest
    @CsvSource({"1, , 100", "2, 3%, 30", "3, 7, 7"})
    void aThousandDatabasesFillTheLimitAndNeverExceedIt(long seed, String most, int limit) {
        var random = new Random(seed);
        IntOrString rule = most == null
                ? null
                : most.endsWith("%") ? new IntOrString(most) : new IntOrString(Integer.valueOf(most));
        Map<String, RolloutMember> fleet = new LinkedHashMap<>();
        IntStream.range(0, 1000)
                .forEach(n -> fleet.put("db" + n, member("db" + n, "old", random.nextInt(3), false, null)));
        Set<String> promised = new LinkedHashSet<>();
        long peak = 0;

        for (int round = 0;
                round < 5000
                        && turns(fleet.values(), rule, any -> true).progress().phase() != Rollout.Phase.COMPLETE;
                round++) {
            RolloutScheduler turns = turns(fleet.values(), rule, any -> true);
            List<RolloutMember> asking = fleet.values().stream()
                    .filter(one -> turns.isPending(one) && !promised.contains(one.namespace()) && random.nextBoolean())
                    .toList();
            turns.next(asking, promised).forEach(one -> promised.add(one.namespace()));
            fleet.replaceAll((name, one) -> random.nextInt(3) > 0
                    ? one
                    : promised.remove(name)
                            ? member(name, "new", one.wave(), true, NOW)
                            : member(name, one.revision(), one.wave(), one.restartingSince() != null, null));
            List<RolloutMember> underWay = fleet.values().stream()
                    .filter(one -> one.changing() || promised.contains(one.namespace()))
                    .toList();
            int lowest = fleet.values().stream()
                    .filter(one -> one.changing() || one.revision().equals("old"))
                    .mapToInt(RolloutMember::wave)
                    .min()
                    .orElse(0);
            assertThat(underWay).hasSizeLessThanOrEqualTo(limit).allMatch(one -> one.wave() == lowest);
            peak = Math.max(peak, underWay.size());
            if (random.nextInt(20) == 0) {
                promised.clear();
            }
        }

        assertThat(fleet.values()).allMatch(one -> one.revision().equals("new") && !one.changing());
        assertThat(peak).isEqualTo(limit);
    }

    @Test
    void oneThatDoesNotComeBackHaltsTheRest() {
        RolloutMember next = member("next", "old", 0, false, null);
        RolloutScheduler turns = turns(
                List.of(member("first", "new", 0, true, NOW.minus(PATIENCE).minusSeconds(1)), next),
                new IntOrString(2),
                any -> true);

        assertThat(turns.next(List.of(next), Set.of())).isEmpty();
        assertThat(turns.progress().message()).startsWith("first: the database has not become ready");
    }

    @Test
    void oneThatWasLetGoWhileItSoakedHoldsNoPlace() {
        RolloutMember next = member("next", "old", 1, false, null);
        List<RolloutMember> members = List.of(member("retained", "new", 0, true, null), next);

        assertThat(turns(members, null, next::equals).next(List.of(next), Set.of()))
                .containsExactly(next);
        assertThat(turns(members, null, any -> true).next(List.of(next), Set.of()))
                .isEmpty();
    }
}
