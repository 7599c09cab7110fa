package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Location;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Audit;
import com.example.tenant.archive.Locations;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ServerClock;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.removal.erasure.ExpirySchedule;
import com.example.tenant.removal.erasure.FolderClearance;
import com.example.tenant.removal.erasure.LocationExpiry;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Erases the folder at an archive's former locations on their dates, and then drops them from the archive. */
public record FormerLocationStep(Kube kube, ExpirySchedule schedule, StoreErasures stores) {

    /** Returns when to run again. A location that only waits for its date causes no API request. */
    public Optional<Instant> run(TenantArchive cached) {
        List<Location> dated = cached.getSpec().otherLocations().stream()
                .filter(location -> location.role() == Location.Role.FORMER
                        && location.eraseAfter() != null
                        && cached.getSpec().inspects())
                .toList();
        if (dated.isEmpty()) {
            stores.forget(cached.name());
        }
        return dated.stream()
                .flatMap(former -> advance(cached, former).stream())
                .min(Comparator.naturalOrder());
    }

    private Optional<Instant> advance(TenantArchive cached, Location former) {
        var expected = LocationExpiry.ofFormer(cached, former, schedule, List::of, Clocks.of(kube.now(), kube.now()));
        Expiry stored = Locations.status(cached, former.objectStore()).expiry();
        TenantArchive view = Locations.view(cached, former);
        if (expected.clearance() == null && Objects.equals(expected.expiry(), stored)) {
            stores.forget(view);
            if (!expected.awaitsInspection()) {
                return Optional.ofNullable(expected.next());
            }
        }
        String subject = Hashes.ofJson(cached.uid(), former);
        Optional<Instant> resting = stores.retryAt(view, subject);
        if (resting.isPresent()) {
            return resting;
        }
        return kube.live()
                .find(TenantArchive.class, cached.name())
                .filter(archive -> archive.getSpec().inspects()
                        && archive.getSpec().otherLocations().contains(former))
                .flatMap(archive -> step(archive, former, subject));
    }

    private Optional<Instant> step(TenantArchive archive, Location former, String subject) {
        TenantArchive view = Locations.view(archive, former);
        Clocks clocks = Clocks.of(kube.now(), new ServerClock(kube.live().client()).now());
        var decision = LocationExpiry.ofFormer(
                archive,
                former,
                schedule,
                () -> new ErasureReads(kube).tenantsWithAccess(archive).readers(),
                clocks);
        FolderClearance clearance = decision.clearance();
        Eraser.Outcome outcome = clearance == null ? null : stores.outcome(view, subject);
        if (outcome != null && outcome.empty()) {
            String folder = StoreLocation.folderOf(view.getSpec()).orElseThrow().url();
            AuditEntry entry = Audit.entry(
                    kube.now(),
                    AuditEntry.Action.ERASE_LOCATION,
                    folder,
                    null,
                    "as its eraseAfter " + former.eraseAfter() + " asked");
            TenantArchive written =
                    kube.writer().change(archive, Audit.add(Locations.without(archive, former.objectStore()), entry));
            kube.inform(written, Reason.LOCATION_ERASED, "its files in " + folder + " are erased");
            stores.forget(view);
            return Optional.empty();
        }
        Expiry expiry = outcome != null && outcome.stuck()
                ? requireNonNull(decision.expiry())
                        .withReason(
                                Expiry.Reason.STORE_REFUSED,
                                Messages.message(outcome.refusal() + "; it is tried again"))
                : decision.expiry();
        TenantArchive written = kube.writer()
                .change(
                        archive,
                        Locations.withStatus(archive, former.objectStore(), status -> status.withExpiry(expiry)));
        Stream.ofNullable(decision.notice()).forEach(notice -> kube.events().record(written, notice));
        if (clearance != null) {
            stores.erase(written, subject, clearance);
            return stores.retryAt(view, subject);
        }
        stores.forget(view);
        if (decision.awaitsInspection() && MetadataKeys.annotation(written, MetadataKeys.INSPECT) == null) {
            kube.writer().annotate(written, MetadataKeys.INSPECT, "erasure");
        }
        return Optional.ofNullable(decision.next())
                .map(next -> kube.now()
                        .plus(Duration.between(clocks.earlier(), next))
                        .plusSeconds(1));
    }
}
