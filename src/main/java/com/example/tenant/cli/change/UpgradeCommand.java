package com.example.tenant.cli.change;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Move;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Confirmation;
import com.example.tenant.cli.common.OperationHistory;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.settings.Image;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "upgrade",
        description =
                "Follows a database's major upgrade, change of storage or move to another bucket. With --image it first asks for and approves an upgrade.")
public final class UpgradeCommand extends ClusterCommand {

    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "The environment, where there are several.")
    private @Nullable String environment;

    @Option(names = "--image", paramLabel = "IMAGE", description = "The image of the new major version.")
    private @Nullable String image;

    @Option(
            names = "--writes-before-backup",
            description =
                    "Lets clients in as soon as the new version serves. Their commits cannot be restored until its first backup has ended.")
    private boolean writesBeforeBackup;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        Tenant tenant = TenantLookup.tenant(cluster, name);
        TenantStatus.DatabaseInfo database = TenantLookup.oneDatabase(tenant, environment);
        Tenant written = image == null ? tenant : approve(cluster, terminal, database, new Image(image, null));
        long generation = written.getMetadata().getGeneration();
        return waiting.followIfWanted(terminal, () -> progress(cluster, generation, database));
    }

    private static Cluster running(LiveView cluster, TenantStatus.DatabaseInfo database) {
        return cluster.find(Cluster.class, database.namespace(), database.cluster())
                .orElseThrow(() -> new Problem("the Cluster in " + database.namespace() + " no longer exists"));
    }

    private Tenant approve(LiveView cluster, Terminal terminal, TenantStatus.DatabaseInfo database, Image target) {
        Image current = ImmutableSettings.imageOf(running(cluster, database));
        if (!target.isLaterThan(current)) {
            throw new Problem(target.text() + " is not a later major version than " + current.text()
                    + "; its tag must begin with the version");
        }
        confirmation.ask(terminal, name, outages(cluster, database, target).toArray(String[]::new));
        OperationHistory.of(cluster, name, database.namespace())
                .allowRepeat(spec -> Objects.equals(spec.major(), target.major()));
        return TenantEdits.edit(cluster, name, (tenant, spec) -> {
            ObjectNode postgres = TenantEdits.postgresOf(spec, database.environment());
            postgres.put("imageName", target.name()).remove("imageCatalogRef");
            postgres.withObjectProperty("approve").put("major", target.major());
            if (writesBeforeBackup) {
                postgres.withObjectProperty("approve").put("writesBeforeBackup", true);
            }
        });
    }

    private List<String> outages(LiveView cluster, TenantStatus.DatabaseInfo database, Image target) {
        return List.of(
                "After a rehearsal, this stops the database and upgrades it to PostgreSQL " + target.major()
                        + ". Clients are out " + UpgradeOutage.of(cluster, running(cluster, database)) + ".",
                "This upgrade "
                        + (writesBeforeBackup
                                ? "does not wait"
                                : "waits, unless the Tenant or its class says otherwise,")
                        + " for that backup. To go back: kubectl tenant undo " + name + " -e "
                        + database.environment());
    }

    private Waiting.ProgressUpdate progress(LiveView cluster, long generation, TenantStatus.DatabaseInfo database) {
        Tenant tenant = TenantLookup.tenant(cluster, name);
        TenantStatus status = TenantStatus.of(tenant);
        if (requireNonNullElse(status.observedGeneration(), 0L) < generation) {
            return Waiting.FOR_OPERATOR;
        }
        Optional<TenantStatus.Cause> failure = Optionals.orEmpty(status.causes()).stream()
                .filter(cause -> database.namespace().equals(cause.namespace())
                        && Reason.has(cause.reason(), Reason.Trait.STOPS_UPGRADE))
                .findFirst();
        if (failure.isPresent()) {
            return Waiting.failed(failure.get().message());
        }
        Cluster running = running(cluster, database);
        Optional<String> step = RolloutCommand.maintenanceOf(tenant)
                .filter(cause -> database.namespace().equals(cause.namespace()))
                .map(TenantStatus.Cause::message)
                .findFirst();
        Optional<ArchiveSpec> archive = Optional.ofNullable(
                        ClusterFacts.of(running).archive())
                .flatMap(own -> cluster.find(TenantArchive.class, own))
                .map(TenantArchive::getSpec);
        return step.or(() -> DatabaseOperations.active(cluster, name, database.namespace())
                        .map(operation -> operation.getSpec().title()))
                .or(() -> archive.map(ArchiveSpec::move).map(Move::title))
                .map(Waiting::pending)
                .orElseGet(() -> Waiting.succeeded(database.namespace() + " runs "
                        + ImmutableSettings.imageOf(running).text() + ", and backs up to the archive "
                        + ClusterFacts.of(running).archive()
                        + archive.map(ArchiveSpec::objectStore)
                                .map(store -> " in " + store.destinationPath())
                                .orElse("")));
    }
}
