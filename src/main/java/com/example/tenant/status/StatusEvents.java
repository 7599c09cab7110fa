package com.example.tenant.status;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.Notice;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import java.util.ArrayList;
import java.util.List;

/** Which changes of a Tenant's status are worth an Event. */
public final class StatusEvents {
    private StatusEvents() {}

    /** The Events for each new failure, blocker or expiry, and for the Tenant becoming ready. */
    public static List<Notice> between(TenantStatus before, TenantStatus after, StatusReport report) {
        List<Notice> notices = new ArrayList<>();
        for (Finding failure : report.failures()) {
            if (isNew(before, after, failure.conditionType().condition(), failure.message())) {
                notices.add(new Notice(true, failure.reason(), failure.message()));
            }
        }
        for (Blocker block : report.blockers()) {
            if (isNew(before, after, StatusReport.DELETION_BLOCKED, block.message())) {
                Reason reason = block.needsAttention() ? Reason.DELETION_BLOCKED : block.reason();
                notices.add(new Notice(block.needsAttention(), reason, block.message()));
            }
        }
        Optionals.orEmpty(after.lifetimes()).stream()
                .filter(lifetime -> lifetime.expired()
                        && !Optionals.orEmpty(before.lifetimes()).contains(lifetime))
                .forEach(lifetime -> notices.add(new Notice(
                        false,
                        Reason.ENVIRONMENT_EXPIRED,
                        "the environment " + lifetime.environment() + " has reached its ttl")));
        if (isReady(after) && !isReady(before)) {
            notices.add(new Notice(false, Reason.ACTIVE, "the Tenant is ready"));
        }
        return notices.stream().distinct().toList();
    }

    private static boolean isReady(TenantStatus status) {
        return status.condition(StatusReport.READY)
                .filter(StatusCondition::hasStatusTrue)
                .isPresent();
    }

    /** An unchanged condition has nothing new, even if the message was truncated out of it. */
    private static boolean isNew(TenantStatus before, TenantStatus after, String type, String message) {
        String earlier = before.condition(type).map(StatusCondition::message).orElse("");
        return !earlier.contains(Messages.message(message))
                && !earlier.equals(
                        after.condition(type).map(StatusCondition::message).orElse(""));
    }
}
