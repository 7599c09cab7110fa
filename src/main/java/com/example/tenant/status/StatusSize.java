package com.example.tenant.status;

import com.example.tenant.api.Api;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import java.util.ArrayList;
import java.util.List;

/** Keeps the status of the largest Tenant far below what etcd will store. */
final class StatusSize {
    static final int BYTES_OF_DETAIL = 128 << 10;

    private static final int MAX_CAUSES = 64;

    private StatusSize() {}

    /** The first causes of one condition: as many as fit into its message. */
    static List<TenantStatus.Cause> firstOf(List<TenantStatus.Cause> causes) {
        List<TenantStatus.Cause> first = new ArrayList<>();
        int used = 0;
        for (TenantStatus.Cause cause :
                causes.stream().distinct().limit(MAX_CAUSES).toList()) {
            if (used < Api.MAX_MESSAGE) {
                first.add(new TenantStatus.Cause(
                        cause.condition(), cause.reason(), cause.namespace(), Messages.message(cause.message())));
            }
            used += cause.message().length();
        }
        return first;
    }

    /** Entries beyond the size budget lose their maps of Secrets and their deletion impact. */
    static List<TenantStatus.DatabaseInfo> bounded(List<TenantStatus.DatabaseInfo> databases) {
        List<TenantStatus.DatabaseInfo> bounded = new ArrayList<>();
        int used = 0;
        for (TenantStatus.DatabaseInfo database : databases) {
            used += Json.bytes(database).length;
            bounded.add(used <= BYTES_OF_DETAIL ? database : withoutLists(database));
        }
        return bounded;
    }

    private static TenantStatus.DatabaseInfo withoutLists(TenantStatus.DatabaseInfo was) {
        return was.withConnectionSecrets(null).withRoleSecrets(null).withOnDeletion(null);
    }
}
