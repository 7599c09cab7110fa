package com.example.tenant.drill;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreDrillSpecBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Schedule;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The RestoreDrills that the operator creates itself, and the order in which all drills run. */
public final class Drills {

    /** Clients are shut out until this drill ends, so it skips the queue. The limit on removals bounds their number. */
    public static final String FINAL = "final";

    public static final String SCHEDULED = "scheduled";
    public static final String UPGRADE = "upgrade";
    /** Nobody waits for it; {@link VerificationStep} limits how many there are. */
    public static final String VERIFICATION = "verification";

    private static final int HISTORY = 5;

    private Drills() {}

    public static RestoreDrill of(String name, String tenant, String purpose, RestoreDrill.Spec spec) {
        var drill = new RestoreDrill();
        drill.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withLabels(MetadataKeys.of(tenant))
                .addToAnnotations(MetadataKeys.PURPOSE, purpose)
                .build());
        drill.setSpec(spec);
        return drill;
    }

    public static RestoreDrill.Spec spec(String archive, @Nullable String backupId, @Nullable DrillConfig check) {
        DrillConfig config = requireNonNullElse(check, new DrillConfig(null, null, null, null, null));
        return RestoreDrillSpecBuilder.builder()
                .archive(archive)
                .backupID(backupId)
                .database(config.database())
                .query(config.query())
                .timeout(config.timeout())
                .build();
    }

    public static RestoreDrill.Phase phase(RestoreDrill drill) {
        return drill.getStatus() == null
                ? RestoreDrill.Phase.QUEUED
                : drill.getStatus().phase();
    }

    public static boolean isVerification(RestoreDrill drill) {
        return hasPurpose(drill, VERIFICATION);
    }

    static boolean hasPurpose(RestoreDrill drill, String purpose) {
        return purpose.equals(MetadataKeys.annotation(drill, MetadataKeys.PURPOSE));
    }

    /** When the next scheduled drill is due. It is computed from the last one, so missed times cause only one drill. */
    public static Instant due(DrillConfig config, TenantArchive archive, List<RestoreDrill> ofArchive) {
        Instant last = ofArchive.stream()
                .filter(drill -> hasPurpose(drill, SCHEDULED))
                .map(Times::created)
                .max(Comparator.naturalOrder())
                .orElse(OffsetDateTime.parse(archive.getSpec().createdAt()).toInstant());
        try {
            return Schedule.parse(requireNonNull(config.schedule()))
                    .next(last, ZoneId.of(requireNonNullElse(config.timeZone(), "UTC")));
        } catch (DateTimeException e) {
            throw new Problem(
                    Reason.INVALID_SCHEDULE,
                    "the drill's timeZone \"" + config.timeZone() + "\" is unknown; write one such as Europe/Berlin");
        }
    }

    /** The operator's ended drills, except the newest few of each purpose. Users delete their own drills. */
    public static List<RestoreDrill> outdated(List<RestoreDrill> ofArchive) {
        return Stream.of(FINAL, SCHEDULED, UPGRADE)
                .flatMap(purpose -> ofArchive.stream()
                        .filter(drill ->
                                hasPurpose(drill, purpose) && phase(drill).ended())
                        .sorted(Comparator.comparing(Times::created).reversed())
                        .skip(HISTORY))
                .filter(drill -> !drill.isMarkedForDeletion())
                .toList();
    }

    public static TenantStatus.@Nullable LastDrill last(List<RestoreDrill> ofEnvironment) {
        // A failed upgrade drill is ignored, because it says nothing about the backups.
        return ofEnvironment.stream()
                .filter(drill -> phase(drill).ended()
                        && (phase(drill) == RestoreDrill.Phase.PASSED || !hasPurpose(drill, UPGRADE)))
                .map(drill -> new TenantStatus.LastDrill(
                        drill.name(),
                        phase(drill) == RestoreDrill.Phase.PASSED,
                        requireNonNullElse(drill.getStatus().finishedAt(), ""),
                        drill.getStatus().restoreSeconds()))
                .max(Comparator.comparing(TenantStatus.LastDrill::finishedAt)
                        .thenComparing(TenantStatus.LastDrill::name))
                .orElse(null);
    }
}
