package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Namespace;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The resolved {@code deletion} settings of one environment, and the check that a verifying drill runs. */
@RecordBuilder
public record DeletionRules(
        boolean protect,
        boolean retain,
        Duration gracePeriod,
        DeletionSpec.Mode mode,
        Duration maxBackupAge,
        @Nullable DrillConfig drill,
        @Nullable String keepBackupsFor,
        Volumes volumes)
        implements DeletionRulesBuilder.With {

    /** The minimum time that the database's volumes are kept, and whether the application's are kept. */
    public record Volumes(String keepFor, DeletionSpec.Policy application) {
        public static Volumes of(@Nullable String keepFor, DeletionSpec.@Nullable Policy application) {
            return new Volumes(
                    requireNonNullElse(keepFor, "7d"), requireNonNullElse(application, DeletionSpec.Policy.RETAIN));
        }
    }

    /**
     * The deletion settings of the environment and the class. They are saved in an annotation on the namespace, because
     * the environment can be dropped, or the class deleted, before the gate needs them.
     */
    public record SavedDeletionRules(
            PostgresClass.@Nullable Deletion fromClass,
            @Nullable DeletionSpec fromEnvironment,
            @Nullable DrillConfig drill) {
        private static final SavedDeletionRules NOTHING = new SavedDeletionRules(null, null, null);

        /** Throws a {@link Problem} if the annotation cannot be parsed. */
        public static SavedDeletionRules require(Namespace namespace) {
            try {
                String saved = requireNonNullElse(MetadataKeys.annotation(namespace, MetadataKeys.DELETION), "{}");
                return requireNonNullElse(Json.read(saved, SavedDeletionRules.class), NOTHING);
            } catch (UncheckedIOException garbled) {
                throw new Problem(
                        Reason.UNREADABLE,
                        "its annotation " + MetadataKeys.DELETION
                                + " is garbled; put the environment back into the Tenant, so that the operator rewrites the annotation");
            }
        }

        /** Treats an unparsable annotation as empty. The gate calls {@link #require} instead, and is blocked by it. */
        public static SavedDeletionRules on(@Nullable Namespace namespace) {
            try {
                return namespace == null ? NOTHING : require(namespace);
            } catch (Problem garbled) {
                return NOTHING;
            }
        }

        /** Takes the environment's own rules from the Tenant's status, which can be newer than the annotation. */
        public SavedDeletionRules updated(Tenant tenant, String environment) {
            DeletionSpec own =
                    Optionals.orEmpty(TenantStatus.of(tenant).deletionRules()).get(environment);
            return own == null ? this : new SavedDeletionRules(fromClass, own, drill);
        }

        public SavedDeletionRules updated(EnvironmentSettings environment, @Nullable PostgresClass postgresClass) {
            if (postgresClass == null) {
                return new SavedDeletionRules(fromClass, environment.ownDeletion(), drill);
            }
            ObjectNode check = Json.merge(
                            postgresClass.getSpec().drill(),
                            environment.postgres().drill())
                    .retain("database", "query", "timeout");
            return new SavedDeletionRules(
                    postgresClass.getSpec().deletion(),
                    environment.ownDeletion(),
                    check.isEmpty() ? null : Json.as(check, DrillConfig.class));
        }
    }

    public static DeletionRules resolve(TenantSpec tenant, SavedDeletionRules remembered) {
        DeletionSpec spec = Json.as(
                Json.merge(remembered.fromClass(), tenant.deletion(), remembered.fromEnvironment()),
                DeletionSpec.class);
        return new DeletionRules(
                Optionals.isTrue(spec.protect()),
                spec.policy() == DeletionSpec.Policy.RETAIN,
                Times.duration(requireNonNullElse(spec.gracePeriod(), "0s")),
                requireNonNullElse(spec.backup(), DeletionSpec.Mode.FINAL),
                Times.duration(requireNonNullElse(spec.maxBackupAge(), "24h")),
                remembered.drill(),
                "forever".equals(spec.keepBackupsFor()) ? null : spec.keepBackupsFor(),
                Volumes.of(spec.keepVolumesFor(), spec.applicationVolumes()));
    }

    /** Without protection or a grace period: for an ephemeral environment, and a Cluster that never started. */
    public DeletionRules withoutProtectionOrGrace() {
        return withProtect(false).withGracePeriod(Duration.ZERO);
    }

    /** For an environment that is in the spec. */
    public static DeletionRules of(
            TenantSpec tenant, EnvironmentSettings environment, @Nullable PostgresClass postgresClass) {
        return resolve(tenant, SavedDeletionRules.NOTHING.updated(environment, postgresClass));
    }
}
