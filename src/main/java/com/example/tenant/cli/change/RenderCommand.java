package com.example.tenant.cli.change;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Access;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.autoscaling.AutoscalerBudgets;
import com.example.tenant.autoscaling.HorizontalAutoscalers;
import com.example.tenant.autoscaling.VerticalAutoscalers;
import com.example.tenant.backup.Backups;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.cli.common.GlobalOptions;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.DatabaseRoles;
import com.example.tenant.database.Databases;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.Overlays;
import com.example.tenant.database.Poolers;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.database.Replication;
import com.example.tenant.drill.Drills;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.MaintenanceWindow;
import com.example.tenant.tenancy.ApplicationPolicy;
import com.example.tenant.tenancy.DatabasePolicy;
import com.example.tenant.tenancy.Namespaces;
import com.example.tenant.tenancy.Quotas;
import com.example.tenant.tenancy.RoleBindings;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "render",
        description =
                "Prints what a Tenant would create, or what is wrong with it. Needs no cluster. Secrets are left out.")
public final class RenderCommand implements Callable<Integer> {
    @CommandLine.ParentCommand
    private @Nullable GlobalOptions root;

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "Tenants and their PostgresClasses, or - for standard input. May be repeated.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        Terminal terminal = requireNonNull(root).terminal();
        InputResources drafts = InputResources.read(files, terminal);
        Collection<Tenant> tenants = drafts.tenants().values();
        Map<String, PostgresClass> classes = drafts.classes();
        if (tenants.isEmpty()) {
            throw new Problem("there is no Tenant in " + String.join(", ", files));
        }
        List<HasMetadata> objects = new ArrayList<>();
        for (Tenant tenant : tenants) {
            for (EnvironmentSettings environment : EnvironmentSettings.of(tenant)) {
                PostgresClass postgresClass = environment.hasDatabase() ? classes.get(environment.className()) : null;
                if (environment.hasDatabase() && postgresClass == null) {
                    terminal.note(environment.namespace() + ": the database is left out; pass the PostgresClass "
                            + environment.className() + " with another -f");
                }
                try {
                    objects.addAll(render(tenant, environment, postgresClass, terminal));
                } catch (Problem problem) {
                    throw new Problem(problem.reason(), environment.namespace() + ": " + problem.getMessage());
                }
            }
        }
        terminal.objects(requireNonNullElse(output.format, Terminal.Format.YAML), objects);
        return 0;
    }

    private static List<HasMetadata> render(
            Tenant tenant, EnvironmentSettings environment, @Nullable PostgresClass postgresClass, Terminal terminal) {
        Installation usual = Installation.from(Map.of());
        List<EnvironmentSettings> siblings = EnvironmentSettings.of(tenant);
        Namespaces.invalidLabels(environment).forEach(finding -> {
            throw new Problem(finding.reason(), finding.message());
        });
        List<HasMetadata> objects = new ArrayList<>(List.of(
                Namespaces.desired(environment, null, postgresClass),
                Quotas.quota(environment.id(), environment.quota()),
                Quotas.limits(environment.id(), environment.limits())));
        if (environment.hasNetworkPolicies()) {
            objects.add(ApplicationPolicy.desired(
                    environment, environment.hasDatabase() ? environment.clusterName() : null, usual.network()));
        }
        objects.addAll(RoleBindings.desired(
                environment, environment.access().stream().map(Access::role).collect(Collectors.toSet())));
        objects.addAll(HorizontalAutoscalers.desired(environment));
        objects.addAll(VerticalAutoscalers.desired(environment));
        if (postgresClass == null) {
            return objects;
        }
        DatabaseSettings settings = DatabaseSettings.resolve(environment, postgresClass);
        if (!settings.overlay().refused().isEmpty()) {
            throw new Problem(
                    Reason.OVERLAY_REFUSED, String.join("; ", settings.overlay().refused()));
        }
        QuotaUsage.requireFit(settings, environment.quota(), environment.limits());
        Overlays.fewerStandbys(settings.overlay().accepted(), settings.instances())
                .ifPresent(warning -> terminal.note("warning: " + environment.namespace() + ": " + warning));
        MaintenanceWindow.of(settings.maintenance().timing());
        AutoscalerBudgets.connections(environment, settings)
                .ifPresent(finding -> terminal.note(
                        "warning: " + finding.in(environment.namespace()).message()));
        ImmutableSettings immutable = ImmutableSettings.forNew(settings);
        settings.requireNoNewSuperuser(settings.adopt() == null ? null : immutable.first());
        if (environment.hasNetworkPolicies()) {
            objects.add(DatabasePolicy.desired(
                    environment, siblings, Stream.ofNullable(immutable.store()).toList(), null, usual.network()));
        }
        TenantArchive archive = null;
        if (settings.backup() != null) {
            // Use the epoch as the creation time, so that the output is the same on every run.
            var origin = ArchiveSpec.Origin.EMPTY_START;
            archive = ArchiveSpecs.next(tenant, settings, immutable, origin, List.of(), Instant.EPOCH);
            objects.addAll(List.of(archive, Backups.scheduled(settings, archive.getSpec())));
            if (immutable.store() != null) {
                objects.add(ObjectStores.own(settings, immutable.store(), null, null));
            }
            if (settings.drill() != null && settings.drill().schedule() != null) {
                Drills.due(settings.drill(), archive, List.of());
            }
        }
        objects.add(Overlays.mergeInto(
                Clusters.desired(
                        settings,
                        immutable,
                        BootstrapPlan.empty(settings.clusterName(), immutable.first()),
                        archive,
                        Replication.publishers(settings, siblings),
                        null),
                immutable.overlay()));
        Stream.of(
                        DatabaseRoles.desired(
                                settings, DatabaseRoles.entries(settings, immutable.first(), List.of(), false)),
                        Databases.desired(settings, List.of()),
                        Poolers.desired(settings),
                        Poolers.budget(settings),
                        Replication.publications(settings),
                        Replication.subscriptions(settings))
                .forEach(objects::addAll);
        return objects;
    }
}
