package com.example.tenant.restore;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Estimates when a running database's latest commits are archived, if no Backup forces a WAL switch. */
public final class WalArrival {
    public static final String WAITING =
            "waiting for the latest commits to be archived, which takes up to archive_timeout, 5 minutes by default";

    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration UPLOAD = Duration.ofMinutes(1);

    private WalArrival() {}

    /** Whether a Backup, which would force a WAL switch, is a cold snapshot and so stops the primary. */
    public static boolean backupStopsPrimary(ArchiveSpec archive, ClusterFacts cluster) {
        return archive.method() == BackupConfig.Method.VOLUME_SNAPSHOT && !cluster.onlineSnapshots();
    }

    /** Whether all commits up to {@code since} are archived. Judged by time, as an idle database archives nothing. */
    public static boolean isSurelyArchived(Cluster cluster, Instant since, Instant now) {
        var postgresql = cluster.getSpec().getPostgresql();
        return Optionals.isTrue(ClusterFacts.of(cluster).archiving())
                && now.isAfter(since.plus(
                        longestWait(Optionals.orEmpty(postgresql == null ? null : postgresql.getParameters()))));
    }

    public static Duration longestWait(Map<String, String> parameters) {
        Duration timeout = DurationFormat.POSTGRES
                .parse(parameters.getOrDefault("archive_timeout", "").strip())
                .orElse(DEFAULT_TIMEOUT);
        // Zero turns the timeout off, so no wait is long enough.
        return timeout.isZero() ? ChronoUnit.MILLENNIA.getDuration() : timeout.plus(UPLOAD);
    }
}
