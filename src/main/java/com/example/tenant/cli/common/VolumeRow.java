package com.example.tenant.cli.common;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.removal.release.ReleaseRules;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One volume that a removal has retained. Its fields are the format of {@code kubectl tenant volume list -o json}. */
public record VolumeRow(
        String volume,
        String tenant,
        String environment,
        String archive,
        String claim,
        RetainedVolume.Use use,
        @Nullable Quantity size,
        RetainedVolume.State state,
        @Nullable String endedAt,
        String fate) {

    public static List<VolumeRow> of(TenantArchive archive, Instant now) {
        return archive.getSpec().retainedVolumes().stream()
                .map(volume -> of(archive, volume, now))
                .toList();
    }

    public static VolumeRow of(TenantArchive archive, RetainedVolume volume, Instant now) {
        return new VolumeRow(
                volume.name(),
                archive.tenant(),
                archive.environment(),
                archive.name(),
                volume.claim().name(),
                volume.use(),
                volume.size(),
                volume.state(),
                volume.endedAt(),
                fate(archive, volume, now));
    }

    /** Whether the volume still has its data, or was lost while it should have had it. */
    public static boolean hasDataOrIsLost(RetainedVolume volume) {
        return volume.retainedOrReleasing()
                || volume.state() == RetainedVolume.State.LOST
                || (volume.state() == RetainedVolume.State.RELEASED && volume.outlivesRelease());
    }

    private static String fate(TenantArchive archive, RetainedVolume volume, Instant now) {
        String ground = volume.ground() == null ? "" : " (" + Json.word(volume.ground()) + ")";
        return switch (volume.state()) {
            case RETAINED -> {
                ReleaseRules.ReleaseStatus status = new ReleaseRules().of(archive, volume, Clocks.of(now, now));
                yield status.ground() == null ? "stays " + status.stays() : "is due";
            }
            case RELEASING -> "is released" + ground + ", and waits for its driver to delete it";
            case RELEASED ->
                volume.outlivesRelease()
                        ? "is released" + ground + " and remains, since its own reclaim policy is Retain"
                        : "is destroyed" + ground;
            case RESTORED -> "is in use again";
            case LOST -> "is lost: " + volume.problem();
        };
    }

    public String sizeText() {
        return size == null ? "-" : size.toString();
    }
}
