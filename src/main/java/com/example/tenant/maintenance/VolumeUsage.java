package com.example.tenant.maintenance;

import com.example.tenant.database.GrownVolumes;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.util.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the primary's metrics say of the space that it takes. None gives the space that is free.
 *
 * @param idleSlots the replication slots that hold WAL for nobody
 */
public record VolumeUsage(long databaseBytes, long walBytes, List<String> idleSlots) {
    private static final Pattern SAMPLE = Pattern.compile("(cnpg_\\w+)\\{(.*)} (\\d+(?:\\.\\d+)?(?:e\\+?\\d{1,2})?)");
    private static final Pattern SLOT = Pattern.compile("slot_name=\"(\\w{1,63})\"");

    /** Throws a {@link Problem} if the sizes are not among them. */
    static VolumeUsage parse(String metrics) {
        long databases = 0;
        long wal = -1;
        List<String> idle = new ArrayList<>();
        for (Matcher sample :
                metrics.lines().map(SAMPLE::matcher).filter(Matcher::matches).toList()) {
            long value = (long) Math.min(Double.parseDouble(sample.group(3)), 1e15);
            switch (sample.group(1)) {
                case "cnpg_pg_database_size_bytes" -> databases += value;
                case "cnpg_collector_pg_wal" -> wal = sample.group(2).contains("value=\"size\"") ? value : wal;
                case "cnpg_pg_replication_slots_active" ->
                    SLOT.matcher(sample.group(2))
                            .results()
                            .filter(slot -> value == 0)
                            .forEach(slot -> idle.add(slot.group(1)));
                default -> {}
            }
        }
        if (databases == 0 || wal < 0) {
            throw new Problem(
                    "VolumesUnmeasured",
                    "its metrics do not give the sizes of its databases and WAL; autoGrow needs CloudNativePG's default queries");
        }
        return new VolumeUsage(databases, wal, idle);
    }

    /** By {@link GrownVolumes#DATA}, and by {@link ExtraVolumes#WAL} where that has a volume of its own. */
    Map<String, Long> byVolume(boolean walApart) {
        return walApart
                ? Map.of(GrownVolumes.DATA, databaseBytes, ExtraVolumes.WAL, walBytes)
                : Map.of(GrownVolumes.DATA, databaseBytes + walBytes);
    }
}
