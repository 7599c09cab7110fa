package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides how far a volume grows. */
final class VolumeGrowth {
    /** Low, because the metrics leave out temporary files and the file system's overhead. */
    static final double THRESHOLD = 0.75;

    /** An Amazon EBS volume cannot be modified more often. */
    static final Duration MIN_INTERVAL = Duration.ofHours(6);

    private static final long MEBIBYTE = 1L << 20;
    private static final long GIBIBYTE = 1L << 30;

    /** A size that a volume may not exceed, and the name of what sets it. */
    record Bound(long bytes, String name) {}

    private VolumeGrowth() {}

    static long bytes(Quantity size) {
        return Quantities.value(size)
                .min(BigDecimal.valueOf(Long.MAX_VALUE / 4))
                .longValue();
    }

    /** The size plus 50%, up to the bound. Empty if the bound allows no growth. */
    static Optional<Quantity> next(Quantity size, Bound bound) {
        long now = bytes(size);
        long unit = now >= 2 * GIBIBYTE ? GIBIBYTE : MEBIBYTE;
        long next = Math.min((now + now / 2 + unit - 1) / unit * unit, bound.bytes() / MEBIBYTE * MEBIBYTE);
        return next > now
                ? Optional.of(new Quantity(Quantities.text("storage", BigDecimal.valueOf(next))))
                : Optional.empty();
    }

    /** The lowest of autoGrow.limit, the LimitRanges' maximum, and the free quota shared among the volume's claims. */
    static Bound bound(
            Quantity size, Quantity limit, int claims, List<LimitsSpec.Limit> limits, List<ResourceQuota> quotas) {
        Stream<Bound> ofRanges = limits.stream()
                .filter(range -> range.type().equals("PersistentVolumeClaim"))
                .flatMap(range ->
                        Stream.ofNullable(Optionals.orEmpty(range.max()).get("storage")))
                .map(most -> new Bound(bytes(most), "the LimitRange"));
        Stream<Bound> ofQuotas = quotas.stream()
                .filter(quota -> quota.getSpec().getHard().containsKey("requests.storage") && quota.getStatus() != null)
                .map(quota -> bytes(requireNonNull(quota.getSpec().getHard().get("requests.storage")))
                        - bytes(quota.getStatus().getUsed().getOrDefault("requests.storage", new Quantity("0"))))
                .map(left -> new Bound(bytes(size) + left / Math.max(claims, 1), "the quota"));
        return Stream.of(Stream.of(new Bound(bytes(limit), "autoGrow.limit")), ofRanges, ofQuotas)
                .flatMap(bounds -> bounds)
                .min(Comparator.comparingLong(Bound::bytes))
                .orElseThrow();
    }
}
