package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Approval;
import com.example.tenant.api.ApprovalBuilder;
import com.example.tenant.api.Maintenance;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.PostgresSpec;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Quantities;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/**
 * How changes are applied to one running database.
 *
 * @param revision its class's {@link ClassRevision}
 * @param shortRestarts whether to default to a switchover and a short smart shutdown; false in an adopted namespace
 * @param ownApproval the approval set in the Tenant, ignoring the class
 */
public record MaintenanceSettings(
        String className,
        ObjectNode revision,
        @Nullable Maintenance timing,
        boolean shortRestarts,
        boolean evictable,
        @Nullable Quantity growLimit,
        Approval approval,
        Approval ownApproval) {

    private static final Approval NOTHING = ApprovalBuilder.builder().build();

    /** {@code merged} is the environment's spec merged over the class's. */
    static MaintenanceSettings resolve(EnvironmentSettings environment, PostgresClass.Spec base, PostgresSpec merged) {
        Sizing.AutoGrow growth =
                merged.storage() == null ? null : merged.storage().autoGrow();
        return new MaintenanceSettings(
                environment.className(),
                ClassRevision.of(base),
                merged.maintenance(),
                !environment.adoptsNamespace(),
                requireNonNullElse(merged.evictable(), environment.ephemeral()),
                growth == null ? null : growth.limit(),
                requireNonNullElse(merged.approve(), NOTHING),
                requireNonNullElse(environment.postgres().approve(), NOTHING));
    }

    public int wave() {
        return timing == null ? 0 : requireNonNullElse(timing.wave(), 0);
    }

    public boolean approves(Image image) {
        return approval.major() != null && approval.major().equals(image.major());
    }

    /** {@code store} has this environment's path. */
    public boolean approves(EnvironmentId id, @Nullable StoreConfig store) {
        return store != null
                && approval.destinationPath() != null
                && StoreLocation.of(store)
                        .equals(StoreLocation.of(
                                BackupSettings.pathOf(id, approval.destinationPath()), store.endpointURL()));
    }

    public boolean approvesClass(@Nullable String storageClass) {
        return storageClass != null && storageClass.equals(approval.storageClass());
    }

    public boolean approvesSize(Quantity size) {
        return approval.size() != null && Quantities.value(approval.size()).compareTo(Quantities.value(size)) == 0;
    }
}
