package com.example.tenant.cli.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RestoreFromBuilder;
import com.example.tenant.api.Seal;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.OperationHistory;
import com.example.tenant.cli.common.TenantCreation;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.restore.RestoreFromRules;
import com.example.tenant.restore.Undeletes;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The restore of one tenant's databases, worked out from its archives. Nothing is written before {@link #start}. */
final class TenantRestore {
    /** Names no archive, so the database waits. It replaces no Cluster either, so it is ignored once an archive is found. */
    private static final RestoreFrom AWAIT_ARCHIVE = RestoreFromBuilder.builder()
            .archive("not-found")
            .replaces(new UUID(0, 0).toString())
            .build();

    private final LiveView cluster;
    private final RestoreOrder order;
    private final @Nullable Tenant existing;
    private final List<TenantArchive> archives;
    /** Each environment's newest archive with data. */
    private final List<TenantArchive> newest;
    /** The archives of the databases that run, by environment. */
    private final Map<String, TenantArchive> running = new TreeMap<>();

    private final ObjectNode spec;
    /** The archives whose environments the Tenant must have. */
    private final List<TenantArchive> chosen;
    /** Those of them that are restored. A database that still runs stays as it is, unless it is to be rewound. */
    private final List<TenantArchive> sources;

    /** Throws a {@link Problem} if there is nothing to restore. */
    TenantRestore(LiveView cluster, RestoreOrder order) {
        this.cluster = cluster;
        this.order = order;
        List<TenantArchive> matching =
                ArchiveSelection.of(cluster, order.tenant(), order.environment(), order.archive(), order.time())
                        .stream()
                        .filter(archive -> !order.leavesOut(archive.environment()))
                        .toList();
        archives = cluster.of(TenantArchive.class, order.tenant());
        newest = ArchiveSelection.withErased(cluster, order.tenant(), null, null, null);
        existing = cluster.get(Tenant.class, order.tenant());
        newest.stream()
                .filter(archive -> ArchiveSelection.running(cluster, archive).isPresent())
                .forEach(archive -> running.put(archive.environment(), archive));
        spec = Json.tree(existing == null ? RecordedTenant.latest(newest).tenantSpec() : existing.getSpec());
        chosen = existing != null
                ? chooseFor(existing, matching)
                : matching.stream()
                        .filter(archive ->
                                order.environment() != null || order.archive() != null || hasDatabase(archive))
                        .toList();
        sources = chosen.stream()
                .filter(archive -> order.rewinds() || !replacesRunning(archive))
                .toList();
    }

    private List<TenantArchive> chooseFor(Tenant tenant, List<TenantArchive> matching) {
        String name = order.tenant();
        if (tenant.isMarkedForDeletion()) {
            throw new Problem(name + " is being deleted; wait until it has gone, or use kubectl tenant cancel");
        }
        List<TenantArchive> wanted = matching.stream()
                .filter(archive -> order.rewinds()
                        || (hasDatabase(archive) ? !replacesRunning(archive) : order.environment() != null))
                .toList();
        if (wanted.isEmpty()) {
            throw new Problem("nothing to restore: no database in the spec of " + name
                    + " is missing; pass --time to rewind one, or --environment to bring a removed one back");
        }
        if (order.rewinds() && wanted.size() > 1) {
            throw new Problem(name + " has several databases; name one with --environment");
        }
        return wanted;
    }

    private boolean hasDatabase(TenantArchive archive) {
        return TenantEdits.environment(spec, archive.environment())
                .filter(entry -> TenantEdits.hasDatabase(spec, entry))
                .isPresent();
    }

    private boolean replacesRunning(TenantArchive source) {
        return running.containsKey(source.environment());
    }

    private boolean usesRetainedVolumes(TenantArchive source) {
        return order.time() == null
                && order.transaction() == null
                && !order.fromVault()
                && !replacesRunning(source)
                && Undeletes.hasDatabaseVolumes(source.getSpec());
    }

    /** Has the stores inspected, and throws a {@link Problem} if one does not have what is asked for. */
    void requireRestorable(Terminal terminal) {
        ArchiveSelection.requireInRange(
                cluster,
                sources.stream()
                        .filter(source -> !usesRetainedVolumes(source) && !isAskedForAlready(source))
                        .toList(),
                order.time(),
                order.location(),
                terminal);
    }

    /** A line for each environment. */
    List<String> describe() {
        String target = RestoreFrom.describeTarget(order.time(), order.transaction());
        return chosen.stream()
                .map(archive -> archive.environment()
                        + (isAskedForAlready(archive)
                                ? " as its restoreFrom has asked already"
                                : sources.contains(archive)
                                        ? " from " + (usesRetainedVolumes(archive) ? "the retained volumes of " : "")
                                                + archive.name() + (target == null ? "" : " " + target)
                                        : " is still running, and stays as it is"))
                .toList();
    }

    /** What would be applied, if some of it was read from a store. A person must see that first. */
    Optional<JsonNode> fromStore() {
        boolean untrusted = Stream.concat(existing == null ? newest.stream() : Stream.empty(), chosen.stream())
                .anyMatch(archive -> MetadataKeys.annotation(archive, MetadataKeys.DISCOVERED) != null
                        && (existing == null
                                || TenantEdits.environment(spec, archive.environment())
                                        .isEmpty()));
        if (!untrusted) {
            return Optional.empty();
        }
        ObjectNode shown = Json.object();
        if (existing == null && RecordedTenant.latest(newest).tenantLabels() != null) {
            shown.set("labels", Json.tree(recreated().getMetadata().getLabels()));
        }
        ObjectNode changed = spec.deepCopy();
        chosen.forEach(archive -> TenantEdits.ensureEnvironmentWithDatabase(changed, archive.getSpec()));
        // These are overwritten, and say nothing about the tenant.
        sources.forEach(source -> TenantEdits.environment(changed, source.environment())
                .ifPresent(entry -> entry.findParents("restoreFrom")
                        .forEach(postgres -> ((ObjectNode) postgres).remove("restoreFrom"))));
        shown.set("spec", changed);
        chosen.stream()
                .flatMap(archive -> Stream.ofNullable(archive.getSpec().imageName()))
                .distinct()
                .forEach(shown.putArray("images")::add);
        return Optional.of(Json.sorted(shown));
    }

    /** Empty unless a running database gets other data. */
    List<String> switchNotice() {
        return sources.stream()
                .flatMap(source -> Stream.ofNullable(running.get(source.environment()))
                        .flatMap(current -> SwitchNotice.lines(cluster, current, keptUntil(source)).stream()))
                .toList();
    }

    /** Up to when the restored data has the commits. */
    private String keptUntil(TenantArchive source) {
        String time = order.time();
        if (order.transaction() != null) {
            return "the transaction " + order.transaction() + (time == null ? "" : " at " + time);
        }
        Seal seal = source.seal();
        return time != null ? time : seal == null ? "the end of the archive" : seal.sealedAt();
    }

    /** Creates or edits the Tenant. */
    RestoreProgress start() {
        String name = order.tenant();
        sources.stream()
                .filter(this::replacesRunning)
                .forEach(source -> OperationHistory.of(
                                cluster, name, source.getSpec().namespace())
                        .allowRepeat(earlier -> request(source).equals(earlier.restoreFrom())));
        Set<String> restoredEarlier = RestoreProgress.alreadyRestoredArchives(cluster, name);
        Tenant written = existing == null
                ? TenantCreation.create(cluster, recreated())
                : TenantEdits.edit(cluster, name, (current, edited) -> change(edited));
        return new RestoreProgress(
                cluster,
                written,
                chosen.stream().map(TenantArchive::getSpec).toList(),
                order.rewinds()
                        ? running.values().stream().map(TenantArchive::name).toList()
                        : List.of(),
                restoredEarlier);
    }

    private Tenant recreated() {
        ObjectNode changed = spec.deepCopy();
        change(changed);
        changed.path("environments").forEach(entry -> {
            String name = entry.path("name").asText();
            boolean noArchive = ArchiveHistory.of(name, newest).archives().isEmpty();
            if (order.leavesOut(name) && noArchive && !entry.path("postgres").has("adopt")) {
                TenantEdits.postgresOf(changed, name).putPOJO("restoreFrom", AWAIT_ARCHIVE);
            }
        });
        return RecordedTenant.of(RecordedTenant.latest(newest), changed);
    }

    private void change(ObjectNode edited) {
        chosen.forEach(archive -> TenantEdits.ensureEnvironmentWithDatabase(edited, archive.getSpec()));
        sources.stream()
                .filter(source ->
                        !isAskedForAlready(source) || failedTry(source).isPresent())
                .forEach(source ->
                        TenantEdits.postgresOf(edited, source.environment()).putPOJO("restoreFrom", request(source)));
    }

    /**
     * {@code replaces} names the newest archive, so that a repeat of an earlier request is applied too. After a failed
     * try it names that try, which begins another. The same restore that is still under way is left alone.
     */
    private RestoreFrom request(TenantArchive source) {
        RestoreFrom wanted = presentRequest(source)
                .filter(present -> isAskedForAlready(source))
                .orElse(order.restoreFrom(source))
                .withReplaces(null);
        return failedTry(source)
                .map(failed -> wanted.withReplaces(failed.uid()))
                .or(() -> unfinishedTry(source)
                        .map(archive -> archive.getSpec().restoredFrom())
                        .map(ArchiveSpec.Origin::request)
                        .filter(underWay -> underWay.withReplaces(null).equals(wanted)))
                .orElseGet(() -> wanted.withReplaces(ArchiveHistory.of(source.environment(), newest)
                        .archives()
                        .get(0)
                        .uid()));
    }

    /** A restore of the fleet must not turn someone's restore to a point in time into one of all the WAL. */
    private boolean isAskedForAlready(TenantArchive source) {
        return order.fleet() != null
                && (unfinishedTry(source).isPresent()
                        || presentRequest(source)
                                .filter(present -> RestoreFromRules.isPending(present, source.environment(), archives))
                                .isPresent());
    }

    private Optional<RestoreFrom> presentRequest(TenantArchive source) {
        return Optional.ofNullable(existing)
                .flatMap(tenant -> EnvironmentSettings.byName(tenant, source.environment()))
                .map(environment -> environment.postgres().restoreFrom());
    }

    private Optional<TenantArchive> unfinishedTry(TenantArchive source) {
        return ArchiveHistory.of(source.environment(), archives)
                .current()
                .filter(archive -> ArchiveSelection.hasNeverStarted(cluster, archive));
    }

    private Optional<TenantArchive> failedTry(TenantArchive source) {
        return unfinishedTry(source)
                .filter(attempt -> existing != null
                        && RestoreProgress.hasFailed(existing, attempt.getSpec().namespace()));
    }

    boolean restores(String environment) {
        return sources.stream().anyMatch(source -> source.environment().equals(environment));
    }
}
