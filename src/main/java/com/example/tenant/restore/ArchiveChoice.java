package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.OnExistingArchive;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Site;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides what an environment without a Cluster starts from. An empty database never silently follows a full one. */
public final class ArchiveChoice {
    private ArchiveChoice() {}

    /**
     * Chooses, or throws a {@link Problem} that says what to write.
     *
     * @param archives all of the tenant's
     * @param byName finds any tenant's archive
     */
    public static ArchiveSpec.Origin choose(
            DatabaseSettings settings, List<TenantArchive> archives, Function<String, @Nullable TenantArchive> byName) {
        Site site = settings.site();
        List<TenantArchive> full = settings.backup() == null ? List.of() : full(site, archives);
        TenantArchive newest = full.isEmpty() ? null : full.get(full.size() - 1);
        RestoreFrom request = settings.restoreFrom();
        if (request != null
                && (newest == null
                        || stillCounts(request, full, newest)
                        || replacesFailedTry(request, newest, archives))) {
            boolean rewindsItself = newest != null
                    && request.replaces() != null
                    && site.environment().equals(request.environment());
            // By now the life that is being rewound is sealed, and no longer the environment's live one.
            return rewindsItself
                    ? new ArchiveSpec.Origin(
                            requireNonNull(newest).getMetadata().getName(), request.targetTime(), request)
                    : requested(site, request, archives, byName);
        }
        if (newest == null) {
            return new ArchiveSpec.Origin(null, null, null);
        }
        String name = newest.getMetadata().getName();
        // A Cluster that vanished is an accident that someone must look at, whatever the class says.
        boolean lost = newest.getSpec().phase() == TenantArchive.Phase.LOST;
        if (settings.onExistingArchive() == OnExistingArchive.RESTORE) {
            return new ArchiveSpec.Origin(name, null, null);
        }
        if (settings.onExistingArchive() == OnExistingArchive.START_EMPTY && !lost) {
            return new ArchiveSpec.Origin(null, null, null);
        }
        throw new Problem(
                lost ? "ClusterLost" : "ArchiveExists",
                (lost
                                ? "the Cluster vanished without passing the gate; its backups are in the archive "
                                : "an earlier database is in the archive ")
                        + name
                        + ". Under this environment's postgres, write restoreFrom: {archive: " + name
                        + "} to bring it back, or restoreFrom: {empty: true} to start afresh"
                        + (request == null
                                ? ""
                                : ". The restoreFrom there has counted already; add replaces: "
                                        + newest.getSpec().clusterUID() + " to use it again"));
    }

    private static List<TenantArchive> full(Site site, List<TenantArchive> archives) {
        return archives.stream()
                .filter(archive -> archive.getSpec().environment().equals(site.environment())
                        && archive.getSpec().heldData())
                .sorted(Lives.IN_ORDER)
                .toList();
    }

    /** Whether the request would be followed, were the life with that UID out of the way. */
    public static boolean counts(RestoreFrom request, Site site, List<TenantArchive> archives, String ignoredLife) {
        List<TenantArchive> full = full(site, archives).stream()
                .filter(archive -> !ignoredLife.equals(archive.getSpec().clusterUID()))
                .toList();
        return full.isEmpty() || stillCounts(request, full, full.get(full.size() - 1));
    }

    /** A request that an earlier life was made from, or lived with, is left over. It must not rewind a later one. */
    private static boolean stillCounts(RestoreFrom request, List<TenantArchive> full, TenantArchive newest) {
        if (request.replaces() != null) {
            return request.replaces().equals(newest.getSpec().clusterUID());
        }
        if (newest.getMetadata().getName().equals(request.archive()) && request.targetTime() == null) {
            return true;
        }
        return full.stream()
                .map(TenantArchive::getSpec)
                .noneMatch(life -> (life.restoredFrom() != null
                                && request.equals(life.restoredFrom().request()))
                        || request.equals(requestDuring(life)));
    }

    /** The life that it names came after the newest with data, and never got any. */
    private static boolean replacesFailedTry(RestoreFrom request, TenantArchive newest, List<TenantArchive> archives) {
        return request.replaces() != null
                && archives.stream()
                        .anyMatch(
                                life -> request.replaces().equals(life.getSpec().clusterUID())
                                        && life.getSpec()
                                                .environment()
                                                .equals(newest.getSpec().environment())
                                        && Lives.IN_ORDER.compare(life, newest) > 0);
    }

    private static @Nullable RestoreFrom requestDuring(ArchiveSpec life) {
        return life.tenantSpec()
                .path("environments")
                .valueStream()
                .filter(environment -> environment.path("name").asText().equals(life.environment()))
                .map(environment -> environment.at("/postgres/restoreFrom"))
                .filter(JsonNode::isObject)
                .findFirst()
                .map(request -> Json.as(request, RestoreFrom.class))
                .orElse(null);
    }

    /** What a {@code restoreFrom} names, if this tenant may read it. */
    public static ArchiveSpec.Origin requested(
            Site site,
            RestoreFrom request,
            List<TenantArchive> archives,
            Function<String, @Nullable TenantArchive> byName) {
        if (request.environment() != null) {
            TenantArchive live = archives.stream()
                    .filter(archive -> archive.getSpec().environment().equals(request.environment())
                            && archive.getSpec().heldData()
                            && archive.getSpec().phase() == TenantArchive.Phase.LIVE)
                    .max(Lives.IN_ORDER)
                    .orElseThrow(() -> new Problem(
                            "RestoreSourceMissing",
                            "the environment " + request.environment()
                                    + " has no live database with backups; name an archive instead"));
            return new ArchiveSpec.Origin(live.getMetadata().getName(), request.targetTime(), request);
        }
        if (request.archive() != null) {
            readable(site.tenant(), request.archive(), byName);
        }
        return new ArchiveSpec.Origin(request.archive(), request.targetTime(), request);
    }

    public static TenantArchive readable(String tenant, String name, Function<String, @Nullable TenantArchive> byName) {
        TenantArchive archive = byName.apply(name);
        if (archive == null) {
            throw new Problem(
                    "RestoreSourceMissing",
                    "there is no TenantArchive " + name + "; kubectl get tenantarchives lists them");
        }
        if (!archive.getSpec().tenant().equals(tenant)
                && !Optionals.orEmpty(archive.getSpec().restorableBy()).contains(tenant)) {
            throw new Problem(
                    "RestoreNotAllowed",
                    "the archive " + name + " is another tenant's; add " + tenant
                            + " to its spec.restorableBy to allow this");
        }
        return archive;
    }
}
