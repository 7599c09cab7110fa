package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Location;
import com.example.tenant.api.LocationBuilder;
import com.example.tenant.api.LocationStatus;
import com.example.tenant.api.LocationStatusBuilder;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An archive's locations. A <em>view</em> is the archive as if one location were its first store, so that what inspects,
 * restores or erases a store serves each of them. A view is never written; {@link #withStatus} puts a result back.
 */
public final class Locations {
    private Locations() {}

    /** The archive itself, and then the view of each other location. */
    public static List<TenantArchive> views(TenantArchive archive) {
        return Stream.concat(
                        Stream.of(archive),
                        archive.getSpec().otherLocations().stream().map(location -> view(archive, location)))
                .toList();
    }

    public static TenantArchive view(TenantArchive archive, Location location) {
        LocationStatus status = status(archive, location.objectStore());
        TenantArchive view = Archives.of(
                archive.getMetadata(),
                archive.getSpec().withObjectStore(location.objectStore()).withRetention(location.retention()));
        view.setStatus(
                Archives.state(archive).withInspection(status.inspection()).withRetention(status.retention()));
        return view;
    }

    public static Optional<TenantArchive> vault(TenantArchive archive) {
        return archive.getSpec().location(Location.Role.VAULT).map(vault -> view(archive, vault));
    }

    /** The view with that {@link #id}. */
    public static Optional<TenantArchive> find(TenantArchive archive, String id) {
        return views(archive).stream().filter(view -> id(view).equals(id)).findFirst();
    }

    /** The location that a view shows. Empty for the first store. */
    public static Optional<Location> of(TenantArchive view) {
        return at(view.getSpec(), StoreLocation.describe(view.getSpec().objectStore()));
    }

    /** {@code store} is as {@link StoreLocation#describe} gives it. */
    public static Optional<Location> at(ArchiveSpec archive, String store) {
        return archive.otherLocations().stream()
                .filter(location ->
                        StoreLocation.describe(location.objectStore()).equals(store))
                .findFirst();
    }

    public static boolean is(TenantArchive view, Location.Role role) {
        return of(view).filter(location -> location.role() == role).isPresent();
    }

    /** Tells the locations of an archive apart, and stays the same when their roles change. */
    public static String id(TenantArchive view) {
        return Hashes.of(StoreLocation.describe(view.getSpec().objectStore()));
    }

    /** For messages. */
    public static String title(TenantArchive view) {
        return of(view).map(location -> switch (location.role()) {
                    case VAULT -> "the vault";
                    case NEXT -> "the next store";
                    case FORMER -> "the former store " + location.objectStore().destinationPath();
                })
                .orElse("the first store");
    }

    /** What the workers report of the copy to the view's location, or from it if that is a former one. */
    public static Optional<CopyStatus> copy(TenantArchive view) {
        return of(view).map(location -> status(view, location.objectStore()).copy());
    }

    public static LocationStatus status(TenantArchive archive, StoreConfig store) {
        String text = StoreLocation.describe(store);
        return Optionals.orEmpty(Archives.state(archive).locations()).stream()
                .filter(status -> status.store().equals(text))
                .findFirst()
                .orElseGet(() -> LocationStatusBuilder.builder().store(text).build());
    }

    /** Changes the status of the location at that store. The first store has only an inspection and a retention. */
    public static TenantArchive withStatus(
            TenantArchive archive, StoreConfig store, UnaryOperator<LocationStatus> change) {
        TenantArchive.State state = Archives.state(archive);
        if (StoreLocation.same(store, archive.getSpec().objectStore())) {
            LocationStatus first = change.apply(
                    status(archive, store).withInspection(state.inspection()).withRetention(state.retention()));
            return Archives.withState(
                    archive, state.withInspection(first.inspection()).withRetention(first.retention()));
        }
        return withStatuses(
                archive,
                status -> status.store().equals(StoreLocation.describe(store)) ? change.apply(status) : status);
    }

    /** Changes the status of each other location, and drops those of locations that the spec no longer has. */
    public static TenantArchive withStatuses(TenantArchive archive, UnaryOperator<LocationStatus> change) {
        List<LocationStatus> statuses = archive.getSpec().otherLocations().stream()
                .map(location -> change.apply(status(archive, location.objectStore())))
                .toList();
        return Archives.withState(archive, Archives.state(archive).withLocations(Optionals.nullIfEmpty(statuses)));
    }

    /** Puts the location in place of any at the same store. What was copied or expired in another role no longer counts. */
    public static TenantArchive with(TenantArchive archive, Location location) {
        List<Location> locations = new ArrayList<>(archive.getSpec().otherLocations());
        Optional<Location> earlier = at(archive.getSpec(), StoreLocation.describe(location.objectStore()));
        earlier.ifPresentOrElse(
                same -> locations.set(locations.indexOf(same), location), () -> locations.add(location));
        boolean sameRole =
                earlier.filter(same -> same.role() == location.role()).isPresent();
        return withStatus(
                Archives.withSpec(archive, archive.getSpec().withLocations(locations)),
                location.objectStore(),
                status ->
                        sameRole ? status : new LocationStatus(status.store(), status.inspection(), null, null, null));
    }

    public static TenantArchive without(TenantArchive archive, StoreConfig store) {
        List<Location> others = archive.getSpec().otherLocations().stream()
                .filter(location -> !StoreLocation.same(store, location.objectStore()))
                .toList();
        return withStatuses(
                Archives.withSpec(archive, archive.getSpec().withLocations(Optionals.nullIfEmpty(others))),
                status -> status);
    }

    public static Location location(Location.Role role, StoreConfig store, Instant now) {
        return LocationBuilder.builder()
                .role(role)
                .objectStore(store)
                .since(Times.stamp(now))
                .build();
    }

    /** Why the archive cannot get a location at that store in that role. A former location may be used again. */
    public static Optional<String> obstacle(ArchiveSpec archive, StoreConfig store, Location.Role role) {
        Optional<Location> same = at(archive, StoreLocation.describe(store))
                .filter(location -> location.role() == role || location.role() == Location.Role.FORMER);
        if (same.isPresent()) {
            return Optional.empty();
        }
        return archive.stores()
                .filter(other -> StoreLocation.of(other).overlaps(StoreLocation.of(store)))
                .findFirst()
                .map(other -> "it may be the same folder as " + StoreLocation.describe(other)
                        + ", where the archive is already; use another bucket name or path")
                .or(() -> Optional.of("the archive has " + Location.MAX_PER_ARCHIVE
                                + " other locations already; set eraseAfter on a former one")
                        .filter(text -> archive.otherLocations().size() >= Location.MAX_PER_ARCHIVE));
    }
}
