package com.example.tenant.status;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Summarizes a Tenant's status. */
public final class Summaries {

    private Summaries() {}

    static TenantStatus.Summary of(List<TenantStatus.DatabaseInfo> databases, List<StatusCondition> conditions) {
        Optional<TenantStatus.LastDrill> drill = databases.stream()
                .flatMap(database -> Stream.ofNullable(database.lastDrill()))
                .min(Comparator.comparing(TenantStatus.LastDrill::passed)
                        .thenComparing(TenantStatus.LastDrill::finishedAt));
        int hibernated = (int) databases.stream()
                .filter(database -> Optionals.isTrue(database.hibernated()))
                .count();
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
                        .map(problem -> Messages.message(problem.reason() + ": " + problem.message()))
                        .orElse(null),
                hibernated == 0 ? null : hibernated);
    }

    public static List<TenantStatus.Cause> causesOf(StatusCondition condition, TenantStatus status) {
        return Optionals.orEmpty(status.causes()).stream()
                .filter(cause -> cause.condition().equals(condition.type()))
                .toList();
    }

    /** Worst first. */
    public static List<StatusCondition> problems(List<StatusCondition> conditions) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(StatusReport.DELETION_BLOCKED)
                        ? condition.hasStatusTrue()
                        : !condition.hasStatusTrue() && !condition.type().equals(StatusReport.READY))
                .filter(condition -> !condition.reason().equals(Reason.INSPECTION_OFF.word()))
                .sorted(Comparator.comparing(
                                (StatusCondition condition) -> !condition.type().equals(StatusReport.DELETION_BLOCKED))
                        // StoreInspected sorts last: a store that is never readable must not hide new problems.
                        .thenComparing(condition -> condition.type().equals(ConditionType.STORE.condition()))
                        .thenComparing(condition -> !condition.hasStatusFalse()))
                .toList();
    }
}
