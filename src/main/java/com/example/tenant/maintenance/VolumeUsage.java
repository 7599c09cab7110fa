package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.database.GrownVolumes;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The disk space in use, from the primary's metrics. No metric gives the free space.
 *
 * @param idleSlots the inactive replication slots, which retain WAL
 */
public record VolumeUsage(long databaseBytes, long walBytes, List<String> idleSlots) {
    private static final Pattern SAMPLE = Pattern.compile("(cnpg_\\w+)\\{(.*)} (\\d+(?:\\.\\d+)?(?:e\\+?\\d{1,2})?)");
    private static final Pattern SLOT = Pattern.compile("slot_name=\"(\\w{1,63})\"");

    /** Throws a {@link Problem} if the metrics lack the sizes. */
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
                    Reason.VOLUMES_UNMEASURED,
                    "the primary's metrics lack the database and WAL sizes; autoGrow needs CloudNativePG's default queries");
        }
        return new VolumeUsage(databases, wal, idle);
    }

    /** How full {@link GrownVolumes#DATA} is, and {@link ExtraVolumes#WAL} if WAL has its own volume. */
    Map<String, Double> shares(Map<String, Quantity> sizes) {
        double data = (double) VolumeGrowth.bytes(requireNonNull(sizes.get(GrownVolumes.DATA)));
        Quantity wal = sizes.get(ExtraVolumes.WAL);
        if (wal == null) {
            return Map.of(GrownVolumes.DATA, (databaseBytes + walBytes) / data);
        }
        double walShare = walBytes / (double) VolumeGrowth.bytes(wal);
        return Map.of(GrownVolumes.DATA, databaseBytes / data, ExtraVolumes.WAL, walShare);
    }
}
