package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.kube.PodLogs;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Installation;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Adds to a message the cause that only a pod knows. */
final class Diagnosis {
    private static final Duration POLL = Duration.ofSeconds(20);
    private static final Set<String> WAITS_FOR_PODS = Set.of("ClusterNotReady", "InstancesNotReady", "Restoring");

    private record Reading(Instant at, String cause) {}

    private final PodLogs logs;
    private final Duration usualWait;
    /** By the Cluster's UID. A blocked removal has a pass every few seconds, and need not read the log in each. */
    private final Map<String, Reading> storeFaults = new ConcurrentHashMap<>();

    Diagnosis(PodLogs logs, Installation.Patience patience) {
        this.logs = logs;
        this.usualWait = patience.queue().dividedBy(2);
    }

    /** CNPG reports every fault of the store as Barman's exit status. */
    String ofStore(Pass pass, ClusterFacts cluster, String message) {
        if (!message.contains("exit status")) {
            return message;
        }
        pass.recheckIn(POLL);
        storeFaults.values().removeIf(reading -> reading.at().plus(POLL).isBefore(pass.now));
        Optional<Reading> reading = Optional.ofNullable(
                        storeFaults.get(cluster.ref().uid()))
                .or(() -> logs.storeFault(cluster).map(cause -> new Reading(pass.now, cause)));
        reading.ifPresent(found -> storeFaults.put(cluster.ref().uid(), found));
        return message
                + reading.map(found -> "; the backup sidecar says: " + found.cause())
                        .orElse("; see the log of the container " + Cnpg.SIDECAR);
    }

    /** Pods are looked at only once a wait is longer than usual, so that a start that goes well costs no request. */
    Finding ofWait(Pass pass, ClusterFacts cluster, Finding finding) {
        if (!WAITS_FOR_PODS.contains(finding.reason()) || cluster.phaseText().equals(ClusterFacts.NO_STATUS)) {
            return finding;
        }
        Instant from = pass.waits
                .since(requireNonNull(cluster.ref().namespace()), finding.reason())
                .plus(usualWait);
        if (pass.now.isBefore(from)) {
            pass.recheckAt(from);
            return finding;
        }
        pass.recheckIn(POLL);
        return logs.holdUp(cluster)
                .map(cause -> finding.saying(finding.message() + "; " + cause))
                .orElse(finding);
    }
}
