package com.example.tenant.drill;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Specs;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrillsTest {
    private static RestoreDrill drill(String name, String purpose, String phase, int day) {
        return Specs.of(
                RestoreDrill.class,
                "{metadata: {name: %s, creationTimestamp: '2026-03-%02dT04:00:00Z', annotations: {%s: %s}}, status: {phase: %s}}"
                        .formatted(name, day, MetadataKeys.PURPOSE, purpose, phase));
    }

    @Test
    void theOldestDrillsGoFirstWithinTheLimit() {
        List<RestoreDrill> all = List.of(
                drill("running", "manual", "Checking", 1),
                drill("done", "manual", "Passed", 1),
                drill("old", "scheduled", "Queued", 2),
                drill("new", "scheduled", "Queued", 3),
                drill("newest", "upgrade", "Queued", 4));
        IntFunction<Stream<String>> starting = limit -> all.stream()
                .filter(drill -> DrillQueue.mayStart(
                        drill, all, limit, queued -> queued.getMetadata().getName()))
                .map(drill -> drill.getMetadata().getName());
        assertThat(starting.apply(1)).isEmpty();
        assertThat(starting.apply(2)).containsExactly("old");
        assertThat(starting.apply(3)).containsExactly("old", "new");
    }

    @Test
    void missedTimesRunOnceBecauseTheScheduleCountsFromTheLastDrill() {
        var config = new DrillConfig("0 4 * * *", "Europe/Berlin", null, null, null);
        TenantArchive archive = Specs.of(TenantArchive.class, "spec: {createdAt: '2026-03-01T00:00:00Z'}");
        assertThat(Drills.due(config, archive, List.of(drill("mine", "manual", "Passed", 20))))
                .isEqualTo("2026-03-01T03:00:00Z");
        assertThat(Drills.due(config, archive, List.of(drill("late", "scheduled", "Passed", 28))))
                .isEqualTo("2026-03-29T02:00:00Z");
    }

    @Test
    void historyIsBoundedAndUsersDrillsStay() {
        List<RestoreDrill> all = IntStream.rangeClosed(1, 7)
                .boxed()
                .flatMap(day -> Stream.of(
                        drill("s" + day, "scheduled", "Passed", day), drill("m" + day, "manual", "Failed", day)))
                .toList();
        assertThat(Drills.outdated(all))
                .extracting(drill -> drill.getMetadata().getName())
                .containsExactly("s2", "s1");
    }

    @ParameterizedTest
    @CsvSource({
        "acme, prod, tenantdrillscratchspace-acme--prod",
        "acme-eu, prod, tenantdrillscratchspace-acme-eu--prod",
        "acme, eu-prod, tenantdrillscratchspace-acme--eu-prod",
        "acme--eu, prod, tenantdrillscratchspace-[0-9a-f]{16}",
        "acme, eu--prod, tenantdrillscratchspace-[0-9a-f]{16}",
        "acme.example, prod, tenantdrillscratchspace-[0-9a-f]{16}",
        "a-tenant-with-a-very-long-name, production, tenantdrillscratchspace-[0-9a-f]{16}"
    })
    void aKeylessStoresDrillsHaveANamespaceThatNoOtherEnvironmentCanGet(
            String tenant, String environment, String name) {
        String spec = "{tenant: %s, environment: %s, objectStore: {s3Credentials: %s}}";

        assertThat(Scratch.sharedNamespace(Specs.of(
                                ArchiveSpec.class, spec.formatted(tenant, environment, "{inheritFromIAMRole: true}")))
                        .orElseThrow())
                .matches(name);
        assertThat(Scratch.sharedNamespace(Specs.of(
                        ArchiveSpec.class, spec.formatted(tenant, environment, "{accessKeyId: {name: a, key: b}}"))))
                .isEmpty();
    }

    @Test
    void drillsThatShareANamespaceTakeTurnsAndHoldUpNoOther() {
        List<RestoreDrill> all = List.of(
                drill("a-1", "manual", "Queued", 1),
                drill("a-2", "manual", "Queued", 2),
                drill("b-1", "manual", "Queued", 3));

        assertThat(all.stream()
                        .filter(drill -> DrillQueue.mayStart(
                                drill,
                                all,
                                2,
                                queued -> queued.getMetadata().getName().substring(0, 1))))
                .containsExactly(all.get(0), all.get(2));
    }

    @Test
    void aThousandVerificationsHoldUpNoOtherDrill() {
        RestoreDrill awaited = drill("awaited", "manual", "Queued", 9);
        List<RestoreDrill> all = Stream.concat(
                        IntStream.range(0, 1000)
                                .mapToObj(n ->
                                        drill("v" + n, Drills.VERIFICATION, n % 2 == 0 ? "Queued" : "Restoring", 1)),
                        Stream.of(awaited))
                .toList();

        assertThat(DrillQueue.mayStart(
                        awaited, all, 1, queued -> queued.getMetadata().getName()))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "Passed, 0/5000110, , PASSED",
        "Passed, , , FAILED",
        "Passed, 0/5000110, 2026-03-01T00:00:00Z, FAILED",
        "Failed, , , FAILED"
    })
    void onlyADrillThatReachedTheEndVerifies(
            String phase, String reached, String targetTime, Verification.Phase result) {
        TenantArchive archive = Specs.of(
                TenantArchive.class, "{metadata: {name: a}, spec: {seal: {basis: Final, end: {lsn: 0/5000110}}}}");
        RestoreDrill ended = Specs.of(
                RestoreDrill.class,
                "{spec: {archive: a, targetTime: %s}, status: {phase: %s, reached: %s}}"
                        .formatted(targetTime == null ? null : "'" + targetTime + "'", phase, reached));

        assertThat(Verifications.after(ended, archive, Verifications.first(archive, Instant.EPOCH), Instant.EPOCH)
                        .phase())
                .isEqualTo(result);
    }

    @Test
    void theDrillThatClientsAreShutOutForWaitsForNoOther() {
        RestoreDrill running = drill("running", "manual", "Restoring, namespace: shared", 1);
        RestoreDrill last = drill("last", Drills.FINAL, "Queued", 2);
        List<RestoreDrill> all = List.of(running, last);

        assertThat(DrillQueue.mayStart(last, all, 1, queued -> "own")).isTrue();
        assertThat(DrillQueue.mustFreeNamespace(running, all, queued -> "own")).isFalse();
        assertThat(DrillQueue.mustFreeNamespace(running, all, queued -> "shared"))
                .isTrue();
    }
}
