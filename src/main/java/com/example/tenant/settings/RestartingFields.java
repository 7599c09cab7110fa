package com.example.tenant.settings;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Which changes restart PostgreSQL. A field that is not known to be harmless is assumed to cause a restart. */
public final class RestartingFields {
    /** CNPG applies these parts of a Cluster's spec without a restart. */
    private static final List<String> APPLIED_WITHOUT_RESTART = OverlayFields.words("""
            backup bootstrap description enablePDB enableSuperuserAccess externalClusters failoverDelay
            inheritedMetadata instances managed maxSyncReplicas minSyncReplicas monitoring.customQueriesConfigMap
            monitoring.customQueriesSecret monitoring.enablePodMonitor plugins podSelectorRefs postgresql.pg_hba
            postgresql.pg_ident postgresql.synchronous primaryUpdateMethod primaryUpdateStrategy
            serviceAccountTemplate smartShutdownTimeout storage superuserSecret switchoverDelay
            """);

    /** PostgreSQL reads these only at startup. A name with a dot belongs to a library, which may need preloading. */
    private static final Pattern AT_START =
            Pattern.compile(".*\\..*|.*_buffers|huge_page.*|.*shared_memory.*|max_(connections|files_per_process"
                    + "|locks_per_transaction|logical_replication_workers|active_replication_origins|notify_queue_pages|pred_locks_per_transaction"
                    + "|prepared_transactions|replication_slots|wal_senders|worker_processes)|(superuser_)?reserved_connections"
                    + "|autovacuum_(.*freeze_max_age|max_workers|worker_slots)|io_(method|max_.*)|old_snapshot_threshold|track_(activity_query_size|commit_timestamp)"
                    + "|wal_(decode_buffer_size|level|log_hints)");

    private RestartingFields() {}

    public static boolean isParameter(String name) {
        return !name.equalsIgnoreCase("temp_buffers")
                && AT_START.matcher(name.toLowerCase(Locale.ROOT)).matches();
    }

    /** For a path in a Cluster's spec, other than a parameter's. */
    public static boolean isField(String path) {
        return APPLIED_WITHOUT_RESTART.stream().noneMatch(live -> (path + ".").startsWith(live + "."));
    }
}
