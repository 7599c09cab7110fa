package com.example.tenant.cli.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveUpkeep;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Confirmation;
import com.example.tenant.cli.common.TenantCreation;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.TimeOption;
import com.example.tenant.cli.common.TransactionOption;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Selectors;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
                "Brings back a deleted tenant, environment or database from its archives, or with --all every tenant of a lost cluster. With --time, --before-transaction or --archive it can also rewind a running database. Exits with 1 if not all of it comes back.")
public final class RestoreCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The Tenant.")
    private @Nullable String name;

    @Option(
            names = "--all",
            description =
                    "In place of NAME: every tenant with a database that is missing. Tenants that were deleted are left out.")
    private boolean all;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "As --all, for the tenants with these labels, such as tier=gold.")
    private @Nullable String selector;

    @Option(
            names = "--concurrent",
            paramLabel = "NUMBER",
            description = "How many tenants --all and --selector restore at once. 4 by default.")
    private int concurrent = 4;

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

    @Option(
            names = "--vault",
            description = "Reads only the vault. By default, whichever location has what is asked for.")
    private boolean fromVault;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected void checkArguments() {
        boolean fleet = all || selector != null;
        if (fleet == (name != null)) {
            throw new Problem("give either a Tenant's NAME, or --all or --selector; see --help");
        }
        if (fleet
                && Stream.of(environment, archive, moment.value(), transaction.value())
                        .anyMatch(Objects::nonNull)) {
            throw new Problem(
                    "--environment, --archive, --time and --before-transaction are for one tenant; give its NAME");
        }
        if (fleet && !waiting.wanted) {
            throw new Problem("--all and --selector must wait, since each restore begins when another has ended");
        }
        if (concurrent < 1) {
            throw new Problem("--concurrent must be at least 1");
        }
        labels();
    }

    private LabelSelector labels() {
        return selector == null ? new LabelSelector() : Selectors.parse(selector);
    }

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        return name == null
                ? new FleetRestore(cluster, terminal, fromVault).run(labels(), concurrent, confirmation, waiting)
                : restore(cluster, terminal, name);
    }

    private int restore(LiveView cluster, Terminal terminal, String tenant) {
        String time = moment.value() != null ? moment.value() : commitTime(cluster, terminal, tenant);
        var order = new RestoreOrder(tenant, environment, archive, time, transaction.value(), fromVault, null);
        List<TenantArchive> records =
                order.rewinds() ? List.of() : ArchiveSelection.withoutDatabases(cluster, tenant, environment);
        if (!records.isEmpty()) {
            return restoreWithoutDatabase(cluster, terminal, tenant, records);
        }
        var restore = new TenantRestore(cluster, order);
        restore.requireRestorable(terminal);
        restore.describe().forEach(terminal::line);
        Optional<JsonNode> fromStore = restore.fromStore();
        fromStore.ifPresent(shown -> showFromStore(terminal, tenant, shown));
        List<String> notice = restore.switchNotice();
        if (fromStore.isPresent() || !notice.isEmpty()) {
            confirmation.ask(terminal, tenant, notice.toArray(String[]::new));
        }
        RestoreProgress progress = restore.start();
        terminal.note("If " + tenant
                + " is applied from Git, its restoreFrom may stay or be removed: it is applied only once.");
        return waiting.followIfWanted(terminal, progress::poll);
    }

    static void showFromStore(Terminal terminal, String tenant, JsonNode shown) {
        terminal.line("The Tenant " + tenant + " comes from the store, where its admins could have changed it:");
        terminal.data(Terminal.Format.YAML, shown);
    }

    /** The operator restores an environment's claims and Secrets as soon as its namespace exists again. */
    private int restoreWithoutDatabase(
            LiveView cluster, Terminal terminal, String tenant, List<TenantArchive> records) {
        Tenant existing = cluster.get(Tenant.class, tenant);
        if (existing != null && (existing.isMarkedForDeletion() || environment == null)) {
            throw new Problem(
                    tenant
                            + " still exists; wait until it has been deleted, or pass --environment to bring a removed one back");
        }
        Consumer<ObjectNode> change = spec -> records.stream()
                .filter(record -> environment != null)
                .forEach(record -> TenantEdits.ensureEnvironmentWithoutDatabase(spec, record.getSpec()));
        Set<String> restoredEarlier = RestoreProgress.alreadyRestoredArchives(cluster, tenant);
        Tenant written;
        if (existing == null) {
            ArchiveSpec latest = RecordedTenant.latest(records);
            ObjectNode spec = Json.tree(latest.tenantSpec());
            change.accept(spec);
            written = TenantCreation.create(cluster, RecordedTenant.of(latest, spec));
        } else {
            written = TenantEdits.edit(cluster, tenant, (current, spec) -> change.accept(spec));
        }
        return waiting.followIfWanted(
                terminal,
                new RestoreProgress(cluster, written, List.of(), List.of(), restoredEarlier)::pollWithoutDatabase);
    }

    /** Only a database that still exists has a history to ask. Otherwise the restore begins with the oldest base backup. */
    private @Nullable String commitTime(LiveView cluster, Terminal terminal, String tenant) {
        Long id = transaction.value();
        if (id == null || fromVault) {
            return null;
        }
        List<TenantArchive> newest = ArchiveSelection.of(cluster, tenant, environment, archive, null);
        if (newest.size() > 1) {
            throw new Problem(tenant + " has several databases; name one with --environment");
        }
        ArchiveSpec spec = newest.get(0).getSpec();
        return spec.inspects() && ArchiveUpkeep.clusterExists(cluster, spec)
                ? Histories.commitOf(id, cluster, terminal, waiting, spec.namespace(), archive)
                        .time()
                : null;
    }
}
