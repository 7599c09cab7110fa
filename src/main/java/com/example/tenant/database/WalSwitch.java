package com.example.tenant.database;

import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Hashes;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.Map;

/**
 * The Job that has a running database finish its WAL segment, and waits until that is archived. Only a superuser may
 * call pg_switch_wal, so the owner fills the segment with blank logical messages instead. They go to the database
 * postgres, where no subscription reads them.
 */
public final class WalSwitch {
    private static final String PURPOSE = "switch-wal";
    private static final Duration DEADLINE = Duration.ofMinutes(1);
    private static final Duration KEPT = Duration.ofMinutes(10);

    /** It commits first, because PostgreSQL reaches a target time only at a later commit. It prints that position. */
    private static final String SCRIPT = """
            export PGOPTIONS='-c synchronous_commit=local -c default_transaction_read_only=off -c statement_timeout=0'
            run() { psql -XAtq -v ON_ERROR_STOP=1 -c "$1"; }
            before=$(run 'select pg_current_wal_insert_lsn() where txid_current() > 0') || exit 1
            segment=$(run 'select pg_walfile_name(pg_current_wal_insert_lsn())') || exit 1
            run "do \\$\\$ begin
                while pg_walfile_name(pg_current_wal_insert_lsn()) = '$segment' loop
                  perform pg_logical_emit_message(true, 'tenant-operator', repeat(' ', 65536));
                end loop;
              end \\$\\$" || exit 1
            while :; do
              archived=$(run "select last_archived_wal >= '$segment' collate \\"C\\" from pg_stat_archiver") || exit 1
              [ "$archived" != t ] || break
              sleep 0.2
            done
            echo "$before" >&2
            """;

    private WalSwitch() {}

    /** {@code occasion} identifies what it is for, so that the segment is switched once for each. */
    public static Job job(EnvironmentId id, Cluster running, String occasion) {
        ObjectMeta metadata = id.metadata(PURPOSE + "-" + Hashes.of(occasion), Component.DATABASE);
        metadata.getAnnotations().put(MetadataKeys.PURPOSE, PURPOSE);
        Job job = PsqlJobs.asOwner(metadata, running, SCRIPT, Map.of());
        job.getSpec().setActiveDeadlineSeconds(DEADLINE.toSeconds());
        job.getSpec().setTtlSecondsAfterFinished(Math.toIntExact(KEPT.toSeconds()));
        return job;
    }

    public static boolean is(HasMetadata object) {
        return object instanceof Job && PURPOSE.equals(MetadataKeys.annotation(object, MetadataKeys.PURPOSE));
    }
}
