package com.example.tenant.status;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.deletion.Block;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Words;
import java.util.ArrayList;
import java.util.List;

/** Something worth an Event. */
public record Notice(boolean warning, String reason, String message) {

    /** What is new in a status: each fresh failure, and the turn to Active. */
    public static List<Notice> between(TenantStatus before, TenantStatus after, Report report) {
        List<Notice> notices = new ArrayList<>();
        for (Finding failure : report.failures()) {
            if (isNew(before, after, failure.aspect().condition(), failure.message())) {
                notices.add(new Notice(true, failure.reason(), failure.message()));
            }
        }
        for (Block block : report.blocks()) {
            if (isNew(before, after, Report.DELETION_BLOCKED, block.message())) {
                notices.add(new Notice(
                        block.needsAttention(),
                        block.needsAttention()
                                ? Report.DELETION_BLOCKED
                                : block.reason().word(),
                        block.message()));
            }
        }
        if (isReady(after) && !isReady(before)) {
            notices.add(new Notice(false, "Active", "every part is ready"));
        }
        return notices.stream().distinct().toList();
    }

    private static boolean isReady(TenantStatus status) {
        return status.condition(Report.READY).filter(StatusCondition::holds).isPresent();
    }

    /** A message that was cut from a long condition is not new each time. */
    private static boolean isNew(TenantStatus before, TenantStatus after, String type, String message) {
        String earlier = before.condition(type).map(StatusCondition::message).orElse("");
        return !earlier.contains(Words.message(message))
                && !earlier.equals(
                        after.condition(type).map(StatusCondition::message).orElse(""));
    }
}
