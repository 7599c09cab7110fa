package com.example.tenant.status;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.PodLogs;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Adds the cause from a pod's log or status to a message. */
@Shell
public final class PodDiagnostics {
    private static final Duration POLL = Duration.ofSeconds(20);

    private record Reading(Instant at, String cause) {}

    private final PodLogs logs;
    private final Duration usualWait;
    /** Cached by Cluster UID: a blocked removal has a pass every few seconds, and need not read the log in each. */
    private final Map<String, Reading> storeFaults = new ConcurrentHashMap<>();

    public PodDiagnostics(PodLogs logs, Installation.GateTimeouts timeouts) {
        this.logs = logs;
        this.usualWait = timeouts.queue().dividedBy(2);
    }

    /** CNPG reports an object store error only as Barman's exit status, so this adds the cause from the sidecar. */
    public String withStoreCause(ReconcileContext context, ClusterFacts cluster, String message) {
        if (!message.contains("exit status")) {
            return message;
        }
        context.recheckIn(POLL);
        storeFaults.values().removeIf(reading -> reading.at().plus(POLL).isBefore(context.now()));
        Optional<Reading> reading = Optional.ofNullable(storeFaults.get(cluster.uid()))
                .or(() -> logs.latestStoreError(cluster).map(cause -> new Reading(context.now(), cause)));
        reading.ifPresent(found -> storeFaults.put(cluster.uid(), found));
        return message
                + reading.map(found -> "; the backup sidecar says: " + found.cause())
                        .orElse("; see the log of the container " + Cnpg.SIDECAR);
    }

    /** Reads pods only once a wait is longer than usual, so that a normal start costs no request. */
    public Finding withPodCause(ReconcileContext context, ClusterFacts cluster, Finding finding) {
        if (!finding.reason().has(Reason.Trait.WAITS_FOR_PODS)
                || cluster.phaseText().equals(ClusterFacts.NO_STATUS)) {
            return finding;
        }
        Instant from =
                context.waits().since(cluster.namespace(), finding.reason()).plus(usualWait);
        if (context.now().isBefore(from)) {
            context.recheckAt(from);
            return finding;
        }
        context.recheckIn(POLL);
        return logs.whyNotReady(cluster)
                .map(cause -> finding.withMessage(finding.message() + "; " + cause))
                .orElse(finding);
    }
}
