package com.example.tenant.cli.backup;

import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RestoreFromBuilder;
import com.example.tenant.api.TenantArchive;
import org.jspecify.annotations.Nullable;

/**
 * What someone has asked to be restored for one tenant.
 *
 * @param environment only this one; null for all
 * @param archive this one, in place of the newest
 * @param time as it was given, or else that of the transaction's commit
 * @param fleet null unless the tenant is one of many
 */
record RestoreOrder(
        String tenant,
        @Nullable String environment,
        @Nullable String archive,
        @Nullable String time,
        @Nullable Long transaction,
        boolean fromVault,
        @Nullable FleetMember fleet) {
    /** Whether the environment is known not to be restorable, and must not hold up the others. */
    boolean leavesOut(String name) {
        return fleet != null && fleet.missing().containsKey(name);
    }

    boolean rewinds() {
        return time != null || transaction != null || archive != null;
    }

    Location.@Nullable Choice location() {
        return fromVault ? Location.Choice.VAULT : null;
    }

    RestoreFrom restoreFrom(TenantArchive source) {
        return RestoreFromBuilder.builder()
                .archive(source.name())
                .targetTime(time)
                .targetXID(transaction)
                .location(location())
                .build();
    }
}
