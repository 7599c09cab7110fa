package com.example.tenant.database;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** PostgreSQL stops replaying WAL that was written with a higher value of any of these than it runs with. */
public final class RecoveryParameters {
    private static final List<String> NAMES = List.of(
            "max_connections",
            "max_locks_per_transaction",
            "max_prepared_transactions",
            "max_wal_senders",
            "max_worker_processes");

    private RecoveryParameters() {}

    public static Map<String, Integer> highest(Map<String, Integer> known, Map<String, String> parameters) {
        Map<String, Integer> highest = new TreeMap<>(known);
        for (String name : NAMES) {
            String value = parameters.getOrDefault(name, "").strip();
            if (value.matches("[0-9]{1,9}")) {
                highest.merge(name, Integer.parseInt(value), Math::max);
            }
        }
        return highest;
    }
}
