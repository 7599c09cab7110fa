package com.example.tenant.cli.change;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Confirmation;
import com.example.tenant.cli.common.TenantCreation;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.Namespace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "adopt",
        description =
                "Prints the Tenant that would adopt a namespace and its Cluster, and what would change or restart. Applies it after confirmation.")
public final class AdoptCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAMESPACE")
    private String namespace = "";

    @Option(
            names = "--tenant",
            paramLabel = "NAME",
            description =
                    "The Tenant, new or existing. Default: the Tenant that owns or is offered the namespace, else the namespace's name.")
    private @Nullable String tenant;

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "The environment name for the namespace. Default: default.")
    private @Nullable String environment;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The Cluster, where the namespace has several.")
    private @Nullable String database;

    @Option(names = "--class", paramLabel = "NAME", description = "The PostgresClass. By default the Tenant's.")
    private @Nullable String className;

    @Option(names = "--dry-run", description = "Prints the result and changes nothing.")
    private boolean dryRun;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        Namespace place = cluster.find(Namespace.class, namespace)
                .orElseThrow(() -> new Problem("there is no namespace " + namespace));
        AdoptionDraft draft =
                AdoptionDraft.of(cluster, place, new AdoptionDraft.Choices(tenant, environment, database, className));
        String name = draft.tenant().name();
        AdoptionNotes notes = AdoptionNotes.of(cluster, place, draft);

        // As comments, so that the output is a manifest for Git.
        terminal.data(Terminal.Format.YAML, draft.manifest());
        notes.lines().forEach(line -> terminal.line("# " + line));
        if (!notes.obstacles().isEmpty()) {
            terminal.note("It cannot be adopted as it is, so nothing was changed.");
            return Terminal.FAILURE;
        }
        if (dryRun) {
            return 0;
        }
        confirmation.ask(terminal, namespace);
        if (MetadataKeys.owner(place) == null) {
            // Fails if the namespace has changed since it was read, such as by being offered to another tenant.
            cluster.client().resource(offered(place, name)).update();
        }
        Tenant written = draft.before() == null
                ? TenantCreation.create(cluster, draft.tenant())
                : TenantEdits.edit(cluster, name, (current, spec) -> {
                    if (!current.getSpec().equals(requireNonNull(draft.before()).getSpec())) {
                        throw new Problem("the Tenant " + name + " has changed meanwhile; run this again");
                    }
                    spec.removeAll().setAll(Json.tree(draft.tenant().getSpec()));
                });
        return waiting.followIfWanted(
                terminal.toStandardError(), () -> progress(TenantLookup.tenant(cluster, name), written));
    }

    static Namespace offered(Namespace place, String tenant) {
        return place.edit()
                .editMetadata()
                .addToAnnotations(MetadataKeys.ADOPTABLE_BY, tenant)
                .endMetadata()
                .build();
    }

    private Waiting.ProgressUpdate progress(Tenant current, Tenant written) {
        TenantStatus status = TenantStatus.of(current);
        StatusCondition ready = status.condition("Ready").orElse(null);
        if (ready == null
                || requireNonNullElse(status.observedGeneration(), 0L)
                        < written.getMetadata().getGeneration()) {
            return Waiting.FOR_OPERATOR;
        }
        boolean refused = Optionals.orEmpty(status.causes()).stream()
                .anyMatch(cause ->
                        namespace.equals(cause.namespace()) && Reason.has(cause.reason(), Reason.Trait.STOPS_ADOPTION));
        if (ready.hasStatusTrue()) {
            return Waiting.succeeded(namespace + " is adopted");
        }
        return refused ? Waiting.failed(ready.message()) : Waiting.pending(ready.message());
    }
}
