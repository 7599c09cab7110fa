package com.example.tenant.settings;

import com.example.tenant.api.Environment;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The environments that have a ttl. The ttl starts at the time recorded in the Tenant's status, so none can expire
 * before that is recorded. The same entry keeps an expired environment from being recreated.
 */
public final class Lifetimes {
    private Lifetimes() {}

    public static List<TenantStatus.Lifetime> of(Tenant tenant, Instant now) {
        List<TenantStatus.Lifetime> lifetimes = new ArrayList<>();
        for (Environment environment : Optionals.orEmpty(tenant.getSpec().environments())) {
            if (environment.ttl() != null && Optionals.isTrue(environment.ephemeral())) {
                Instant since = Optionals.orEmpty(TenantStatus.of(tenant).lifetimes()).stream()
                        .filter(known -> known.environment().equals(environment.name()))
                        .flatMap(known -> Stream.ofNullable(Times.instant(known.since())))
                        .findFirst()
                        .orElse(Times.roundedUp(now));
                Instant end = since.plus(Times.duration(environment.ttl()));
                lifetimes.add(new TenantStatus.Lifetime(
                        environment.name(), Times.stamp(since), Times.stamp(end), !now.isBefore(end)));
            }
        }
        return lifetimes;
    }

    /** The Tenant's environments without the expired ones, which are treated as dropped. */
    public static List<EnvironmentSettings> unexpired(Tenant tenant, Instant now) {
        List<String> expired = of(tenant, now).stream()
                .filter(TenantStatus.Lifetime::expired)
                .map(TenantStatus.Lifetime::environment)
                .toList();
        return EnvironmentSettings.of(tenant).stream()
                .filter(environment -> !expired.contains(environment.name()))
                .toList();
    }

    public static Optional<Instant> nextExpiry(Tenant tenant, Instant now) {
        return of(tenant, now).stream()
                .filter(lifetime -> !lifetime.expired())
                .map(lifetime -> Instant.parse(lifetime.expiresAt()))
                .min(Comparator.naturalOrder());
    }
}
