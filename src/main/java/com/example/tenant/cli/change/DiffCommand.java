package com.example.tenant.cli.change;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.SpecChange;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.maintenance.MoveStart;
import com.example.tenant.maintenance.RestartingChanges;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.operation.OperationRequests;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.MaintenanceWindow;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Problem;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diff",
        description =
                "Says which databases these classes or Tenants would restart, and when. Exits with 1 if there are any. Changes nothing.")
public final class DiffCommand extends ClusterCommand {
    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "Tenants and PostgresClasses, or - for standard input. May be repeated.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private Output output = new Output();

    record Row(String tenant, String environment, String change, String when) {}

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        InputResources drafts = InputResources.read(files, terminal);
        if (drafts.tenants().isEmpty() && drafts.classes().isEmpty()) {
            throw new Problem("there is no Tenant or PostgresClass in " + String.join(", ", files));
        }
        Map<String, Tenant> tenants = byName(cluster, Tenant.class);
        tenants.putAll(drafts.tenants());
        Map<String, PostgresClass> stored = byName(cluster, PostgresClass.class);
        Map<String, Cluster> clusters = byName(cluster, Cluster.class);
        Map<String, ObjectStore> stores = byName(cluster, ObjectStore.class);
        Map<String, TenantArchive> archives = byName(cluster, TenantArchive.class);
        List<Row> rows = new ArrayList<>();
        tenants.forEach((name, tenant) -> {
            List<EnvironmentSettings> siblings = EnvironmentSettings.of(tenant);
            for (EnvironmentSettings environment : siblings) {
                String key = environment.namespace() + "/" + environment.clusterName();
                Cluster running = clusters.get(key);
                PostgresClass drafted = drafts.classes().get(environment.className());
                if (running != null
                        && environment.hasDatabase()
                        && (drafted != null || drafts.tenants().containsKey(name))) {
                    TenantArchive archive =
                            archives.get(String.valueOf(ClusterFacts.of(running).archive()));
                    var diff = new ResourceDiff(TenantConventions.INSTANCE);
                    var restarts = new RestartingChanges(running, stores.get(key), archive, siblings, false, diff);
                    PostgresClass postgresClass = drafted != null ? drafted : stored.get(environment.className());
                    try {
                        rows.addAll(rows(cluster, environment, postgresClass, restarts));
                    } catch (Problem problem) {
                        throw new Problem(problem.reason(), environment.namespace() + ": " + problem.getMessage());
                    }
                }
            }
        });
        if (output.format != null) {
            terminal.data(output.format, rows);
        } else if (rows.isEmpty()) {
            terminal.line("No database restarts.");
        } else {
            terminal.table(
                    List.of("TENANT", "ENVIRONMENT", "CHANGE", "WHEN"),
                    rows.stream().map(row -> List.of(row.tenant(), row.environment(), row.change(), row.when())));
        }
        return rows.isEmpty() ? 0 : Terminal.FAILURE;
    }

    private static List<Row> rows(
            LiveView cluster,
            EnvironmentSettings environment,
            @Nullable PostgresClass postgresClass,
            RestartingChanges restarts) {
        DatabaseSettings settings = DatabaseSettings.resolve(environment, postgresClass);
        EnvironmentId id = environment.id();
        Cluster running = restarts.running();
        TenantArchive archive = restarts.archive();
        Optional<String> window = MaintenanceWindow.of(settings.maintenance().timing())
                .map(one -> one.closedUntil(Instant.now())
                        .map(opening -> "in the window at " + opening)
                        .orElse("in the window that is open"));
        String staged = "in its turn, wave " + settings.maintenance().wave()
                + window.map(text -> ", " + text).orElse("");
        List<Row> rows = new ArrayList<>();
        List<SpecChange> all = ClusterFacts.of(running).hibernated() ? List.of() : restarts.neededFor(settings);
        List<SpecChange> own = restarts.ofTenant(all, environment, requireNonNull(postgresClass));
        BiConsumer<String, String> add =
                (change, when) -> rows.add(new Row(id.tenant(), id.environment(), change, when));
        String unstaged = window.orElse("at once");
        all.forEach(change -> add.accept(RestartingChanges.text(change), own.contains(change) ? unstaged : staged));
        if (archive != null) {
            MoveStart.target(settings, archive.getSpec())
                    .ifPresent(store -> add.accept(
                            "the move to " + StoreLocation.describe(store), "once the archive has been copied"));
            for (DatabaseOperation.Spec request :
                    new OperationRequests(settings, running, archive, List.of(archive), List.of()).all()) {
                String when = request.staged() ? staged : unstaged;
                if (request.type() == DatabaseOperation.Type.UPGRADE) {
                    add.accept(
                            request.title(),
                            "after its rehearsal, " + when + "; clients are out " + UpgradeOutage.of(cluster, running));
                } else if (request.type() == DatabaseOperation.Type.STORAGE) {
                    add.accept(request.title(), "once a standby is prepared, " + when);
                }
            }
        }
        ImmutableSettings.forExisting(running, archive == null ? null : archive.getSpec(), settings)
                .unapplied()
                .forEach(change -> add.accept(change.what(), "never; write the earlier value, or " + change.remedy()));
        return rows;
    }

    /** The key is "namespace/name", or only the name for a cluster-scoped object. */
    private static <T extends HasMetadata> Map<String, T> byName(LiveView cluster, Class<T> type) {
        Map<String, T> objects = new TreeMap<>();
        for (T object : LiveView.ifInstalled(() -> cluster.inAllNamespaces(type))) {
            String namespace = object.getMetadata().getNamespace();
            String name = object.getMetadata().getName();
            objects.put(namespace == null ? name : namespace + "/" + name, object);
        }
        return objects;
    }
}
