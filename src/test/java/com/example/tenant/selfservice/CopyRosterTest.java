package com.example.tenant.selfservice;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.rig.Specs;
import io.cnpg.postgresql.v1.Cluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CopyRosterTest {
    private static DatabaseCopy copy(String name, int day, String reason) {
        return Specs.of(
                DatabaseCopy.class,
                "{metadata: {name: %s, uid: %<s, creationTimestamp: '2026-03-0%dT00:00:00Z'}, status: {conditions: [{type: Ready, reason: %s, message: m}]}}"
                        .formatted(name, day, reason));
    }

    private static Cluster clusterOf(String uid) {
        return Specs.of(
                Cluster.class,
                "metadata: {labels: {tenant.example.com/component: copy, tenant.example.com/copy-uid: %s}}"
                        .formatted(uid));
    }

    private final CopyRoster roster = CopyRoster.of(
            List.of(
                    copy("late", 5, "Waiting"),
                    copy("newer", 4, "Ready"),
                    copy("early", 1, "Waiting"),
                    copy("older", 2, "Ready"),
                    copy("ended", 6, "GaveUp")),
            Stream.of("older", "newer", "ended").map(CopyRosterTest::clusterOf).toList());

    @Test
    void startedCopiesComeFirstAndThenTheOldestRequest() {
        assertThat(roster.copies())
                .extracting(CopyObjects::uid)
                .containsExactly("older", "newer", "ended", "early", "late");
    }

    @Test
    void aLowerLimitStopsOnlyCopiesThatHaveNotStartedUnlessItIsZero() {
        CopyObjects started = roster.copies().get(1);
        CopyObjects waiting = roster.copies().get(3);
        assertThat(roster.hasSlot(started, 1, 1)).isTrue();
        assertThat(roster.hasSlot(started, 0, 0)).isFalse();
        assertThat(roster.hasSlot(waiting, 2, 2)).isFalse();
        assertThat(roster.hasSlot(waiting, 2, 3)).isTrue();
    }

    @Test
    void whatHasEndedExpiredOrLostItsRequestIsLeftOverAndTheOriginalNever() {
        var leftOver = roster.leftovers(copy -> !copy.uid().equals("older"));
        assertThat(Stream.of("older", "newer", "ended", "deleted").filter(uid -> leftOver.test(clusterOf(uid))))
                .containsExactly("older", "ended", "deleted");
        assertThat(leftOver.test(
                        Specs.of(Cluster.class, "metadata: {labels: {tenant.example.com/component: database}}")))
                .isFalse();
    }

    @Test
    void theNewestRunningCopyGivesWay() {
        assertThat(roster.firstToEvict(copy -> true).map(CopyObjects::uid)).contains("newer");
        assertThat(roster.firstToEvict(copy -> false)).isEmpty();
    }
}
