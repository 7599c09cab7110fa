package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.database.PsqlJobs;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Job that checks that the owner can log in to a restored database, and runs the optional query. */
public final class RestoreCheck {
    /**
     * The script is constant; names and the query reach psql as variables. A client can turn the read-only setting off,
     * but a query that writes can change only the throwaway copy.
     */
    private static final String SCRIPT = """
            export PGOPTIONS='-c default_transaction_read_only=on'
            for database in "$@"; do
                said=$(PGDATABASE=$database psql -X -q -v ON_ERROR_STOP=1 -c 'select' 2>&1 >/dev/null) && continue
                case $MAY_LACK$said in yes*'" does not exist') ;; *) printf '%s\\n' "$said" >&2; exit 1 ;; esac
            done
            [ -n "$QUERY" ] || exit 0
            result=$(PGDATABASE=$1 psql -X -q -t -A -v ON_ERROR_STOP=1 -v VERBOSITY=terse --command="/**/ $QUERY") || exit 1
            [ "$result" = t ] && exit 0
            [ "$result" = f ] && echo 'the query returned false' >&2 || echo 'the query did not return one boolean' >&2
            exit 1
            """;

    private static final Pattern HALF_DROPPED = Pattern.compile(
            "cannot connect to invalid database|seems to have just been dropped|database subdirectory .* is missing");

    private RestoreCheck() {}

    /**
     * The query runs in the first of the databases.
     *
     * @param mayLack whether to skip a database that did not exist at the target time
     */
    public static Job of(
            ObjectMeta metadata,
            Cluster copy,
            List<String> databases,
            boolean mayLack,
            @Nullable String query,
            String owner,
            String secret) {
        Map<String, String> variables = Map.of(
                "PGHOST",
                copy.getMetadata().getName() + "-rw",
                "PGUSER",
                owner,
                "QUERY",
                requireNonNullElse(query, ""),
                "MAY_LACK",
                mayLack ? "yes" : "no");
        return PsqlJobs.of(
                metadata, copy, SCRIPT, databases, variables, new SecretKeySelector("password", secret, null));
    }

    /** Replay stops only at a commit, and DROP DATABASE removes the database's files before it commits. */
    public static boolean failedOnDroppedDatabase(String failure) {
        return HALF_DROPPED.matcher(failure).find();
    }

    /** If a DROP DATABASE caused the failure, appends a target time that works. */
    public static String explained(String failure, Cluster copy) {
        if (!failedOnDroppedDatabase(failure)) {
            return failure;
        }
        Instant lastCommit = Times.instant(MetadataKeys.annotation(copy, MetadataKeys.LAST_COMMIT));
        return failure
                + "; the next commit after that time was a DROP DATABASE, which removes the database before it commits. Ask for "
                + (lastCommit == null
                        ? "a time before the last commit that preceded it"
                        : "the time " + lastCommit.minusNanos(1000) + ", which leaves out the one commit before it");
    }
}
