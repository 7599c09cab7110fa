package com.example.tenant.status;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.model.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Tenant's status in few words. */
public final class Summaries {
    private static final int MAX_PROBLEM = 100;

    private Summaries() {}

    static TenantStatus.Summary of(List<TenantStatus.DatabaseInfo> databases, List<StatusCondition> conditions) {
        Optional<TenantStatus.LastDrill> drill = databases.stream()
                .flatMap(database -> Stream.ofNullable(database.lastDrill()))
                .min(Comparator.comparing(TenantStatus.LastDrill::passed)
                        .thenComparing(TenantStatus.LastDrill::finishedAt));
        return new TenantStatus.Summary(
                databases.size(),
                databases.stream()
                        .filter(database -> database.archive() != null)
                        .map(database -> database.lastGoodBackup() == null
                                ? ""
                                : database.lastGoodBackup().stoppedAt())
                        .min(Comparator.naturalOrder())
                        .filter(time -> !time.isEmpty())
                        .orElse(null),
                drill.map(TenantStatus.LastDrill::passed).orElse(null),
                drill.map(TenantStatus.LastDrill::finishedAt).orElse(null),
                problems(conditions).stream()
                        .findFirst()
                        .map(problem -> Words.shortened(problem.reason() + ": " + problem.message(), MAX_PROBLEM))
                        .orElse(null));
    }

    /** Worst first. */
    public static List<StatusCondition> problems(List<StatusCondition> conditions) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(Report.DELETION_BLOCKED)
                        ? condition.holds()
                        : !condition.holds() && !condition.type().equals(Report.READY))
                .sorted(Comparator.comparing(
                                (StatusCondition condition) -> !condition.type().equals(Report.DELETION_BLOCKED))
                        .thenComparing(condition -> !condition.fails()))
                .toList();
    }
}
