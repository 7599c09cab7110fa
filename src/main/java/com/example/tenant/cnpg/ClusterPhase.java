package com.example.tenant.cnpg;

import java.util.List;
import java.util.Set;

/** CNPG's phases, which are English sentences, in groups. */
public enum ClusterPhase {
    HEALTHY,
    CHANGING,
    STUCK,
    DISK_FULL,
    /** Perhaps from a newer CNPG. Nothing may be concluded from it. */
    UNFAMILIAR;

    private static final Set<String> TRANSIENT_PHASES = Set.of(
            "",
            "Setting up primary",
            "Creating a new replica",
            "Waiting for the instances to become active",
            "Switchover in progress",
            "Failing over",
            "Upgrading cluster",
            "Upgrading Postgres major version",
            "Cluster upgrade delayed",
            "Online upgrade in progress",
            "Applying configuration",
            "Promoting to primary cluster",
            "Primary instance is being restarted in-place",
            "Primary instance is being restarted without a switchover");
    private static final List<String> STUCK_PREFIXES = List.of(
            "Waiting for user action",
            "Invalid cluster definition",
            "Unable to create required cluster objects",
            "Cluster has incomplete or invalid image catalog",
            "Cluster is unrecoverable",
            "Cluster cannot ",
            "Instance Status Extraction Error");

    public static ClusterPhase of(String phase) {
        if (phase.equals("Cluster in healthy state")) {
            return HEALTHY;
        }
        if (phase.equals("Not enough disk space")) {
            return DISK_FULL;
        }
        if (TRANSIENT_PHASES.contains(phase)) {
            return CHANGING;
        }
        return STUCK_PREFIXES.stream().anyMatch(phase::startsWith) ? STUCK : UNFAMILIAR;
    }
}
