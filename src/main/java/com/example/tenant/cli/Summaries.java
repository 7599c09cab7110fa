package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.status.Report;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Tenant's status in few words. */
final class Summaries {
    private Summaries() {}

    static String phase(TenantStatus status) {
        return Json.as(requireNonNullElse(status.phase(), TenantStatus.Phase.PENDING), String.class);
    }

    /** Worst first. */
    static List<StatusCondition> problems(TenantStatus status) {
        return Optionals.orEmpty(status.conditions()).stream()
                .filter(condition -> condition.type().equals(Report.DELETION_BLOCKED)
                        ? condition.holds()
                        : !condition.holds() && !condition.type().equals(Report.READY))
                .sorted(Comparator.comparing(condition -> !condition.type().equals(Report.DELETION_BLOCKED)))
                .toList();
    }

    static String lastBackup(TenantStatus.DatabaseInfo database) {
        return database.archive() == null
                ? "ephemeral"
                : Terminal.age(
                        database.lastGoodBackup() == null
                                ? null
                                : database.lastGoodBackup().stoppedAt());
    }

    static String lastDrill(TenantStatus.@Nullable LastDrill drill) {
        return drill == null ? "none" : (drill.passed() ? "passed " : "failed ") + Terminal.age(drill.finishedAt());
    }
}
