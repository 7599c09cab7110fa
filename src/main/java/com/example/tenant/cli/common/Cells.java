package com.example.tenant.cli.common;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How times, sizes and verdicts are worded in the tables of the plugin. */
public final class Cells {
    private Cells() {}

    public static String drill(boolean passed, @Nullable String finishedAt) {
        return (finishedAt == null ? "" : passed ? "passed " : "failed ") + age(finishedAt);
    }

    public static String mebibytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f MiB", bytes / (double) (1 << 20));
    }

    public static String verdict(TenantArchive archive) {
        if (archive.getSpec().erasingOrErased()) {
            return archive.phase() == TenantArchive.Phase.ERASED ? "none" : "being erased";
        }
        Inspection last = LastInspection.of(archive).last();
        return archive.getSpec().objectStore() == null
                ? "none"
                : last == null ? "not inspected" : Json.word(last.verdict());
    }

    /** The verdict on the archive's store, with its age. */
    public static String inspection(TenantArchive archive) {
        Inspection last = LastInspection.of(archive).last();
        return verdict(archive) + (last == null ? "" : " " + age(last.at()));
    }

    public static String age(@Nullable String time) {
        Instant then = Times.instant(time);
        if (then == null) {
            return "none";
        }
        long seconds = Math.max(0, Duration.between(then, Instant.now()).toSeconds());
        return (seconds < 120
                        ? seconds + "s"
                        : seconds < 7200
                                ? seconds / 60 + "m"
                                : seconds < 172_800 ? seconds / 3600 + "h" : seconds / 86_400 + "d")
                + " ago";
    }
}
