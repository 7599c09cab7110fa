package com.example.tenant.cnpg;

import com.example.tenant.store.WalSegment;
import java.util.Collection;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * One failed pod of a Job that restores or upgrades a Cluster.
 *
 * @param retryable whether the store failed to answer, so that the next attempt may succeed without any fix
 */
public record FailedTry(String cause, boolean retryable) {
    private static final Pattern STORE_FAULT = Pattern.compile(
            "\\((408|429|50[0234]|SlowDown|ServiceUnavailable|InternalError|RequestTimeout|ServerBusy)\\)"
                    + "|(Could not|Can't) connect|Connection (was closed|reset|refused|broken)|(Read|Connect) timeout|timed out");
    private static final String ENDED_EARLY = "recovery ended before configured recovery target was reached";
    private static final Pattern REPLAYED = Pattern.compile("restored log file \\W+([0-9A-F]{24})");
    private static final Pattern BAD_RECORD = Pattern.compile(
            "invalid (magic number|record length|record offset|resource manager ID|info bits|contrecord length)|unexpected pageaddr"
                    + "|incorrect (resource manager data checksum|prev-link)|there is no contrecord flag|WAL file is from different");

    /** {@code toLsn} says that the recovery target is an LSN, so that every segment up to it must exist. */
    static FailedTry of(String pod, String log, Collection<String> secrets, boolean toLsn) {
        String causes = LogCauses.first(log, secrets);
        boolean retryable = STORE_FAULT.matcher(causes).find();
        String said = causes.isEmpty() ? "no cause is logged" : causes;
        // Once the segment is known, the later errors only repeat the first.
        String cause = faultySegment(log, toLsn || retryable)
                .map(segment -> segment + ": " + said.split("; ", -1)[0])
                .orElse(said);
        return new FailedTry(cause + " (see the log of the pod " + pod + ")", retryable);
    }

    public static String withoutPod(String cause) {
        return cause.replaceAll(" \\(see the log of the pod [^)]*\\)", "");
    }

    /** PostgreSQL logs each segment that it restores, but not the one at which it fails. */
    private static Optional<String> faultySegment(String log, boolean moreExpected) {
        MatchResult last = REPLAYED.matcher(log)
                .results()
                .reduce((earlier, later) -> later)
                .orElse(null);
        if (last == null || !log.contains(ENDED_EARLY)) {
            return Optional.empty();
        }
        if (BAD_RECORD.matcher(log).find(last.end())) {
            return Optional.of("the WAL segment " + last.group(1) + " is corrupt");
        }
        String next = "the WAL segment " + WalSegment.nameAfter(last.group(1));
        if (log.contains("did not match calculated checksum")) {
            return Optional.of(next + " is corrupt");
        }
        return moreExpected ? Optional.of(next + " could not be read from the store") : Optional.empty();
    }
}
