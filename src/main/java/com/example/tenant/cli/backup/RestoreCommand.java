package com.example.tenant.cli.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RestoreFromBuilder;
import com.example.tenant.api.Seal;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.archive.ArchiveUpkeep;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.OperationHistory;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.TimeOption;
import com.example.tenant.cli.common.TransactionOption;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.restore.Undeletes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description =
                "Brings back a deleted tenant, environment or database from its archives. With --time, --before-transaction or --archive it can also rewind a running database. Exits with 1 if not all of it comes back.")
public final class RestoreCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "Only this environment's database.")
    private @Nullable String environment;

    @Option(names = "--archive", paramLabel = "NAME", description = "This archive, in place of the newest.")
    private @Nullable String archive;

    @Mixin
    private TimeOption moment = new TimeOption();

    @Mixin
    private TransactionOption transaction = new TransactionOption();

    /** The option's time, or else that of the transaction's commit. */
    private @Nullable String time;

    @Option(
            names = "--vault",
            description = "Reads only the vault. By default, whichever location has what is asked for.")
    private boolean fromVault;

    @Option(
            names = {"-y", "--yes"},
            description =
                    "Does not ask before replacing a running database, or applying a spec that came from a store.")
    private boolean yes;

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        time = moment.value() != null
                ? moment.value()
                : commitTime(cluster, terminal).orElse(null);
        List<TenantArchive> records =
                rewinds() ? List.of() : ArchiveSelection.withoutDatabases(cluster, name, environment);
        if (!records.isEmpty()) {
            return restoreWithoutDatabase(cluster, terminal, records);
        }
        List<TenantArchive> sources = ArchiveSelection.of(cluster, name, environment, archive, time);
        List<TenantArchive> newest = ArchiveSelection.withErased(cluster, name, null, null, null);
        Tenant existing = cluster.get(Tenant.class, name);
        Map<String, TenantArchive> running = new TreeMap<>();
        newest.forEach(life ->
                ArchiveSelection.running(cluster, life).ifPresent(facts -> running.put(life.environment(), life)));
        ObjectNode spec = existing == null ? lastSpec(newest) : Json.tree(existing.getSpec());
        List<TenantArchive> chosen = existing == null
                ? sources.stream()
                        .filter(source -> environment != null || archive != null || hasDatabase(spec, source))
                        .toList()
                : chooseFor(existing, sources, running.keySet());
        // A database that is still running is kept as it is, unless a rewind was requested.
        List<TenantArchive> restored = chosen.stream()
                .filter(source -> rewinds() || !running.containsKey(source.environment()))
                .toList();
        // These are restored from retained volumes, so the store's restorable ranges do not matter.
        List<TenantArchive> onVolumes = restored.stream()
                .filter(source -> time == null
                        && transaction.value() == null
                        && !fromVault
                        && !running.containsKey(source.environment())
                        && Undeletes.hasDatabaseVolumes(source.getSpec()))
                .toList();
        ArchiveSelection.requireInRange(
                cluster,
                restored.stream().filter(source -> !onVolumes.contains(source)).toList(),
                time,
                location(),
                terminal);
        chosen.forEach(source -> terminal.line(source.environment()
                + (restored.contains(source)
                        ? " from " + (onVolumes.contains(source) ? "the retained volumes of " : "") + source.name()
                                + Optional.ofNullable(RestoreFrom.describeTarget(time, transaction.value()))
                                        .map(target -> " " + target)
                                        .orElse("")
                        : " is still running, and stays as it is")));
        Consumer<ObjectNode> change = edited -> {
            chosen.forEach(source -> TenantEdits.ensureEnvironmentWithDatabase(edited, source.getSpec()));
            restored.forEach(source -> TenantEdits.postgresOf(edited, source.environment())
                    .putPOJO("restoreFrom", request(source, newest)));
        };
        boolean specFromStore = Stream.concat(existing == null ? newest.stream() : Stream.empty(), chosen.stream())
                .anyMatch(source -> MetadataKeys.annotation(source, MetadataKeys.DISCOVERED) != null
                        && (existing == null
                                || TenantEdits.environment(spec, source.environment())
                                        .isEmpty()));
        if (specFromStore) {
            showSpec(terminal, spec, change, chosen);
        }
        boolean replaces = restored.stream().anyMatch(source -> running.containsKey(source.environment()));
        if (!yes && replaces) {
            restored.forEach(source -> Stream.ofNullable(running.get(source.environment()))
                    .forEach(current ->
                            SwitchNotice.lines(cluster, current, kept(source)).forEach(terminal::line)));
        }
        if (!yes && (replaces || specFromStore)) {
            terminal.confirm(name);
        }
        restored.stream()
                .filter(source -> running.containsKey(source.environment()))
                .forEach(source -> OperationHistory.of(
                                cluster, name, source.getSpec().namespace())
                        .allowRepeat(earlier -> request(source, newest).equals(earlier.restoreFrom())));
        Set<String> putBackBefore = RestoreProgress.alreadyRestoredArchives(cluster, name);
        Tenant written = existing == null
                ? create(cluster, spec, change)
                : TenantEdits.edit(cluster, name, (current, edited) -> change.accept(edited));
        terminal.note("If " + name
                + " is applied from Git, its restoreFrom may stay or be removed: it is applied only once.");
        var progress = new RestoreProgress(
                cluster,
                written,
                chosen.stream().map(TenantArchive::getSpec).toList(),
                rewinds() ? running.values().stream().map(TenantArchive::name).toList() : List.of(),
                putBackBefore);
        return waiting.followIfWanted(terminal, progress::poll);
    }

    /** The operator restores an environment's claims and Secrets as soon as its namespace exists again. */
    private int restoreWithoutDatabase(LiveView cluster, Terminal terminal, List<TenantArchive> records) {
        Tenant existing = cluster.get(Tenant.class, name);
        if (existing != null && (existing.isMarkedForDeletion() || environment == null)) {
            throw new Problem(
                    name
                            + " still exists; wait until it has been deleted, or pass --environment to bring a removed one back");
        }
        Consumer<ObjectNode> change = spec -> records.stream()
                .filter(record -> environment != null)
                .forEach(record -> TenantEdits.ensureEnvironmentWithoutDatabase(spec, record.getSpec()));
        Set<String> putBackBefore = RestoreProgress.alreadyRestoredArchives(cluster, name);
        Tenant written = existing == null
                ? create(cluster, lastSpec(records), change)
                : TenantEdits.edit(cluster, name, (current, spec) -> change.accept(spec));
        return waiting.followIfWanted(
                terminal,
                new RestoreProgress(cluster, written, List.of(), List.of(), putBackBefore)::pollWithoutDatabase);
    }

    /** Only a database that still exists has a history to ask. Otherwise the restore begins with the oldest base backup. */
    private Optional<String> commitTime(LiveView cluster, Terminal terminal) {
        Long id = transaction.value();
        if (id == null || fromVault) {
            return Optional.empty();
        }
        List<TenantArchive> newest = ArchiveSelection.of(cluster, name, environment, archive, null);
        if (newest.size() > 1) {
            throw new Problem(name + " has several databases; name one with --environment");
        }
        ArchiveSpec spec = newest.get(0).getSpec();
        return spec.inspects() && ArchiveUpkeep.clusterExists(cluster, spec)
                ? Optional.of(Histories.commitOf(id, cluster, terminal, waiting, spec.namespace(), archive)
                        .time())
                : Optional.empty();
    }

    private Location.@Nullable Choice location() {
        return fromVault ? Location.Choice.VAULT : null;
    }

    private boolean rewinds() {
        return time != null || transaction.value() != null || archive != null;
    }

    /** The archive that was sealed last, or an unsealed one, has the Tenant's latest spec. */
    private static ObjectNode lastSpec(List<TenantArchive> newest) {
        return Json.tree(newest.stream()
                .map(TenantArchive::getSpec)
                .max(Comparator.comparing(
                        life -> life.seal() == null ? "9" : life.seal().sealedAt()))
                .orElseThrow()
                .tenantSpec());
    }

    private static boolean hasDatabase(ObjectNode spec, TenantArchive life) {
        return TenantEdits.environment(spec, life.environment())
                .filter(entry -> TenantEdits.hasDatabase(spec, entry))
                .isPresent();
    }

    private Tenant create(LiveView cluster, ObjectNode spec, Consumer<ObjectNode> change) {
        change.accept(spec);
        var tenant = new Tenant();
        tenant.getMetadata().setName(name);
        tenant.setSpec(Json.as(spec, TenantSpec.class));
        return cluster.client().resource(tenant).create();
    }

    private List<TenantArchive> chooseFor(Tenant existing, List<TenantArchive> sources, Set<String> running) {
        if (existing.isMarkedForDeletion()) {
            throw new Problem(name + " is being deleted; wait until it has gone, or use kubectl tenant cancel");
        }
        ObjectNode spec = Json.tree(existing.getSpec());
        List<TenantArchive> chosen = sources.stream()
                .filter(source -> rewinds()
                        || (hasDatabase(spec, source) ? !running.contains(source.environment()) : environment != null))
                .toList();
        if (chosen.isEmpty()) {
            throw new Problem("nothing to restore: no database in the spec of " + name
                    + " is missing; pass --time to rewind one, or --environment to bring a removed one back");
        }
        if (rewinds() && chosen.size() > 1) {
            throw new Problem(name + " has several databases; name one with --environment");
        }
        return chosen;
    }

    /** Sets {@code replaces} to the newest archive's UID, so that a repeat of an earlier request is also applied. */
    private RestoreFrom request(TenantArchive source, List<TenantArchive> newest) {
        TenantArchive last = newest.stream()
                .filter(life -> life.environment().equals(source.environment()))
                .findFirst()
                .orElseThrow();
        return RestoreFromBuilder.builder()
                .archive(source.name())
                .targetTime(time)
                .targetXID(transaction.value())
                .location(location())
                .replaces(last.uid())
                .build();
    }

    /** Up to when the restored data has the commits. */
    private @Nullable String kept(TenantArchive source) {
        Seal seal = source.seal();
        return transaction.value() != null
                ? "the transaction " + transaction.value() + (time == null ? "" : " at " + time)
                : time != null ? time : seal == null ? "the end of the archive" : seal.sealedAt();
    }

    private static void showSpec(
            Terminal terminal, ObjectNode spec, Consumer<ObjectNode> change, List<TenantArchive> chosen) {
        ObjectNode shown = spec.deepCopy();
        change.accept(shown);
        terminal.line("This comes from the store, where the tenant's admins could have changed it:");
        List<String> images = chosen.stream()
                .flatMap(source -> Stream.ofNullable(source.getSpec().imageName()))
                .distinct()
                .toList();
        terminal.data(Terminal.Format.YAML, Json.sorted(Map.of("spec", shown, "images", images)));
    }
}
