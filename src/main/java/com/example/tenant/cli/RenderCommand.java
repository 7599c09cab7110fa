package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Access;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.autoscaling.Budgets;
import com.example.tenant.autoscaling.HorizontalAutoscalers;
import com.example.tenant.autoscaling.VerticalAutoscalers;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Problem;
import com.example.tenant.postgres.Backups;
import com.example.tenant.postgres.Beginning;
import com.example.tenant.postgres.Clusters;
import com.example.tenant.postgres.DatabaseRoles;
import com.example.tenant.postgres.Databases;
import com.example.tenant.postgres.Footing;
import com.example.tenant.postgres.Footprint;
import com.example.tenant.postgres.ObjectStores;
import com.example.tenant.postgres.Poolers;
import com.example.tenant.postgres.Replication;
import com.example.tenant.restore.Drills;
import com.example.tenant.restore.Lives;
import com.example.tenant.tenancy.ApplicationPolicy;
import com.example.tenant.tenancy.DatabasePolicy;
import com.example.tenant.tenancy.Namespaces;
import com.example.tenant.tenancy.Quotas;
import com.example.tenant.tenancy.RoleBindings;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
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
final class RenderCommand implements Callable<Integer> {
    @CommandLine.ParentCommand
    private @Nullable TenantCommand root;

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
        var schemas = new Schemas();
        List<Tenant> tenants = new ArrayList<>();
        Map<String, PostgresClass> classes = new HashMap<>();
        for (ObjectNode document : files.stream()
                .flatMap(file -> Manifests.read(file, terminal.in()).stream())
                .toList()) {
            switch (document.path("kind").asText()) {
                case "Tenant" -> tenants.add(schemas.read(document, Tenant.class));
                case "PostgresClass" ->
                    classes.put(document.at("/metadata/name").asText(), schemas.read(document, PostgresClass.class));
                default -> terminal.note("skipped a " + document.path("kind").asText());
            }
        }
        if (tenants.isEmpty()) {
            throw new Problem("InvalidFile", "there is no Tenant in " + String.join(", ", files));
        }
        List<HasMetadata> objects = new ArrayList<>();
        for (Tenant tenant : tenants) {
            for (EnvironmentSettings environment : EnvironmentSettings.of(tenant)) {
                PostgresClass postgresClass = environment.hasDatabase() ? classes.get(environment.className()) : null;
                if (environment.hasDatabase() && postgresClass == null) {
                    terminal.note(environment.site().namespace() + ": the database is left out; pass the PostgresClass "
                            + environment.className() + " with another -f");
                }
                try {
                    objects.addAll(render(tenant, environment, postgresClass, terminal));
                } catch (Problem problem) {
                    throw new Problem(problem.reason(), environment.site().namespace() + ": " + problem.getMessage());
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
                Quotas.quota(environment.site(), environment.quota()),
                Quotas.limits(environment.site(), environment.limits()),
                ApplicationPolicy.desired(
                        environment, environment.hasDatabase() ? environment.clusterName() : null, usual.network())));
        objects.addAll(RoleBindings.desired(
                environment, environment.access().stream().map(Access::role).collect(Collectors.toSet())));
        objects.addAll(HorizontalAutoscalers.desired(environment));
        objects.addAll(VerticalAutoscalers.desired(environment));
        if (postgresClass == null) {
            return objects;
        }
        DatabaseSettings settings = DatabaseSettings.resolve(environment, postgresClass);
        Footprint.requireFit(settings, environment.quota(), environment.limits());
        Budgets.connections(environment, settings)
                .ifPresent(finding -> terminal.note(
                        "warning: " + finding.in(environment.site().namespace()).message()));
        Footing footing = Footing.fresh(settings, null);
        objects.add(DatabasePolicy.desired(
                environment, siblings, Stream.ofNullable(footing.store()).toList(), usual.network()));
        TenantArchive archive = null;
        if (settings.backup() != null) {
            // The epoch stands for the time of creation, so that the output is the same each time.
            archive = Lives.next(
                    tenant, settings, footing, new ArchiveSpec.Origin(null, null, null), List.of(), Instant.EPOCH);
            objects.addAll(List.of(archive, Backups.scheduled(settings, archive.getSpec())));
            if (footing.store() != null) {
                objects.add(ObjectStores.desired(
                        settings.site().metadata(settings.clusterName(), Component.BACKUP),
                        footing.store(),
                        settings.backup().retentionPolicy(),
                        settings.sidecar()));
            }
            if (settings.drill() != null && settings.drill().schedule() != null) {
                Drills.due(settings.drill(), archive, List.of());
            }
        }
        objects.add(Clusters.desired(
                settings,
                footing,
                Beginning.empty(settings.clusterName(), footing.first()),
                archive,
                Replication.publishers(settings, siblings),
                false));
        Stream.of(
                        DatabaseRoles.desired(settings, footing.first()),
                        Databases.desired(settings),
                        Poolers.desired(settings),
                        Replication.publications(settings),
                        Replication.subscriptions(settings))
                .forEach(objects::addAll);
        return objects;
    }
}
