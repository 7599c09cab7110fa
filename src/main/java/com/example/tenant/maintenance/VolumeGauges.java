package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.cnpg.InstanceMetrics;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads each primary's metrics at most once per interval, and remembers how full its volumes were. */
@Shell
public final class VolumeGauges {

    private record Reading(
            Instant at,
            @Nullable VolumeUsage usage,
            @Nullable Problem fault,
            Map<String, Double> shares) {}

    private final Duration interval;
    private final InstantSource clock;
    private final Map<EnvironmentId, Reading> readings = new ConcurrentHashMap<>();

    public VolumeGauges(Duration interval, InstantSource clock) {
        this.clock = clock;
        this.interval = interval;
    }

    Duration interval() {
        return interval;
    }

    /** Throws a {@link Problem} if the metrics cannot be read. {@code sizes} are those of the volumes. */
    VolumeUsage read(EnvironmentId id, String address, Map<String, Quantity> sizes) {
        Reading reading = readings.get(id);
        if (reading == null || !clock.instant().isBefore(reading.at().plus(interval))) {
            try {
                reading =
                        new Reading(clock.instant(), VolumeUsage.parse(InstanceMetrics.fetch(address)), null, Map.of());
            } catch (Problem fault) {
                reading = new Reading(clock.instant(), null, fault, Map.of());
            }
        }
        VolumeUsage usage = reading.usage();
        readings.put(
                id, new Reading(reading.at(), usage, reading.fault(), usage == null ? Map.of() : usage.shares(sizes)));
        if (usage == null) {
            throw requireNonNull(reading.fault());
        }
        return usage;
    }

    /** How full each volume is, from 0 to 1. Databases that are no longer measured are dropped. */
    public Map<EnvironmentId, Map<String, Double>> shares() {
        Instant oldest = clock.instant().minus(interval.multipliedBy(5));
        readings.values().removeIf(reading -> reading.at().isBefore(oldest));
        return readings.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().shares()));
    }

    /** Empty if the primary's metrics cannot be read. */
    public static Optional<VolumeUsage> readOnce(Cluster running) {
        try {
            return InstanceStatus.primaryAddress(running)
                    .map(InstanceMetrics::fetch)
                    .map(VolumeUsage::parse);
        } catch (Problem unreadable) {
            return Optional.empty();
        }
    }
}
