package com.example.tenant.restore;

import com.example.tenant.api.Location;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Inspections;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.FailedTry;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.database.FailedTryCleanup;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restores Clusters for databases, drills and copies. {@link #source} decides where WAL replay must end,
 * {@link RestoreBootstrap} makes that the recovery target, and {@link #state} reports whether it was reached.
 */
@Shell
public record ClusterRestore(Kube kube, Inspections inspections) {
    /** Has either the source or a message that says what is awaited. Both are null if there is nothing to restore. */
    public record Lookup(
            @Nullable RestoreSource source, @Nullable String awaited) {
        static Lookup awaiting(String what) {
            return new Lookup(null, what);
        }
    }

    /**
     * Chooses a location, once that has the latest commits and has been inspected. Throws a {@link Problem} if the restore is certain to fail.
     *
     * @param occasion identifies this restore, so that it gets its own inspection
     * @param view used to read the Backups in the archive's namespace
     */
    public Lookup source(RestoreRequest request, String occasion, View view) {
        TenantArchive archive = request.archive();
        Optional<String> unarchived = request.wantsLatestWal()
                ? new WalFlush(kube).awaited(archive, Times.instant(request.targetTime()), occasion)
                : Optional.empty();
        if (unarchived.isPresent()) {
            return Lookup.awaiting(unarchived.get());
        }
        List<TenantArchive> places = LocationChoice.allowed(archive, request.location());
        if (places.size() > 1 && LocationChoice.compares(request)) {
            // All are asked at once. One that cannot be read is passed over.
            List<String> awaited = places.stream()
                    .flatMap(place -> inspections
                            .reasonToWait(place, inspectionKey(place, occasion))
                            .filter(any -> !isUnreadable(place, occasion))
                            .stream())
                    .toList();
            if (!awaited.isEmpty()) {
                return Lookup.awaiting(awaited.get(0));
            }
            places = LocationChoice.compared(archive, places);
        }
        List<Problem> refusals = new ArrayList<>();
        List<String> obstacles = new ArrayList<>();
        for (TenantArchive place : places) {
            boolean first = Locations.of(place).isEmpty();
            Optional<String> awaited = inspections.reasonToWait(place, inspectionKey(place, occasion));
            if (!archive.getSpec().otherLocations().isEmpty() && isUnreadable(place, occasion)) {
                obstacles.add(Locations.title(place) + " of the archive " + archive.name() + " cannot be inspected: "
                        + LastInspection.of(place).fault().orElseThrow());
                continue;
            }
            if (awaited.isPresent()) {
                return Lookup.awaiting(awaited.get());
            }
            Optional<String> doubt = first ? Optional.empty() : LocationChoice.mayLackCommits(request, place);
            if (doubt.isPresent()) {
                doubt.filter(any -> Locations.is(place, Location.Role.VAULT)).ifPresent(text -> obstacles.add(0, text));
                continue;
            }
            try {
                Lineage lineage = Lineage.of(archive, kube.caches().of(TenantArchive.class, archive.tenant()));
                NamespaceInventory inventory =
                        InventoryReader.read(view, archive.getSpec().namespace());
                return new Lookup(RestoreSources.resolve(request.at(place), lineage, inventory, kube.now()), null);
            } catch (Problem refusal) {
                refusals.add(
                        first || refusals.isEmpty()
                                ? refusal
                                : new Problem(
                                        refusal.reason(),
                                        "in " + Locations.title(place) + ", " + refusal.getMessage()));
            }
        }
        if (obstacles.isEmpty()) {
            throw new Problem(
                    refusals.get(0).reason(),
                    refusals.stream().map(Problem::getMessage).collect(Collectors.joining("; ")));
        }
        // A location that cannot be read now may have what is asked for.
        return Lookup.awaiting(Stream.concat(
                        obstacles.stream().limit(1),
                        refusals.stream().map(Problem::getMessage).limit(1))
                .collect(Collectors.joining("; ")));
    }

    /** A vault is inspected once more when it has got a lost database's last WAL. */
    private static String inspectionKey(TenantArchive place, String occasion) {
        return LocationChoice.isCopiedSinceLoss(place) ? occasion + " after the last copy" : occasion;
    }

    private static boolean isUnreadable(TenantArchive place, String occasion) {
        LastInspection seen = LastInspection.of(place);
        return seen.hasAnswered(inspectionKey(place, occasion)) && seen.fault().isPresent();
    }

    /** The values of the Secrets in {@code lent}, and of the namespace's own, are redacted from failure messages. */
    public RestoreState state(Cluster cluster, List<Secret> lent) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        var jobs = new RestoreJobs(kube);
        if (Json.tree(cluster.getSpec().getBootstrap())
                        .at("/recovery/recoveryTarget/targetTime")
                        .isTextual()
                && MetadataKeys.annotation(cluster, MetadataKeys.LAST_COMMIT) == null
                && MetadataKeys.annotation(cluster, MetadataKeys.ARCHIVE) == null) {
            jobs.lastCommit(cluster)
                    .ifPresent(time -> kube.writer().annotate(cluster, MetadataKeys.LAST_COMMIT, time.toString()));
        }
        if (facts.everHadPrimary() || facts.phase() == ClusterPhase.HEALTHY) {
            return RestoreState.afterReplay(facts, RestoreJobs.targetLsn(cluster));
        }
        List<FailedTry> tries = jobs.failedTries(cluster, lent);
        if (!tries.isEmpty()) {
            jobs.currentTry(cluster).ifPresent(pod -> new FailedTryCleanup(kube).startCleanupJob(cluster, pod));
        }
        return RestoreState.duringReplay(facts, tries, jobs.gaveUp(cluster));
    }
}
