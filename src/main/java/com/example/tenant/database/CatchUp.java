package com.example.tenant.database;

import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.Map;

/** The Job that waits until a standby has replayed a WAL position. */
public final class CatchUp {
    public static final String UNLOGGED =
            "it has unlogged tables, whose rows a standby does not get; make them logged, or drop them";

    private static final String SCRIPT = """
            run() { psql -XAtq -v ON_ERROR_STOP=1 -c "$1"; }
            while :; do
              reached=$(run "select pg_last_wal_replay_lsn() >= '$LSN'::pg_lsn + $PAST") || exit 1
              [ "$reached" != t ] || break
              sleep 0.1
            done
            [ -n "$UNLOGGED" ] || exit 0
            run "select datname from pg_database where datallowconn and has_database_privilege(oid, 'connect')" |
              while IFS= read -r PGDATABASE; do
                export PGDATABASE
                found=$(run "select count(*) from pg_class where relkind = 'r' and relpersistence = 'u'") || exit 1
                [ "$found" = 0 ] || { echo "$UNLOGGED" >&2; exit 1; }
              done
            """;

    private CatchUp() {}

    /** For a position up to which the primary had written. It can also fail for unlogged tables. */
    public static Job to(String lsn, boolean refusesUnlogged, ObjectMeta metadata, Cluster standby) {
        return PsqlJobs.asOwner(
                metadata,
                standby,
                SCRIPT,
                Map.of("LSN", lsn, "PAST", "0", "UNLOGGED", refusesUnlogged ? UNLOGGED : ""));
    }

    /** For the position at which a record begins. */
    public static Job past(String lsn, ObjectMeta metadata, Cluster standby) {
        return PsqlJobs.asOwner(metadata, standby, SCRIPT, Map.of("LSN", lsn, "PAST", "1", "UNLOGGED", ""));
    }
}
