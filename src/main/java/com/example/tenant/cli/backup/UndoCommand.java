package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RestoreFromBuilder;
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
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.Undeletes;
import com.example.tenant.settings.Image;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "undo",
        description =
                "Goes back to the data from before a database's last rewind, replacement, major upgrade or change of storage.")
public final class UndoCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "The environment, where there are several.")
    private @Nullable String environment;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        TenantStatus.DatabaseInfo database = TenantLookup.oneDatabase(TenantLookup.tenant(cluster, name), environment);
        OperationHistory history = OperationHistory.of(cluster, name, database.namespace());
        history.active().ifPresent(active -> {
            throw new Problem(active.getSpec().title()
                    + " has not ended; wait for it, or before the database stops take its request out of the Tenant");
        });
        List<TenantArchive> archives = cluster.of(TenantArchive.class, name);
        TenantArchive current = ArchiveHistory.of(database.environment(), archives)
                .current()
                .orElseThrow(() -> new Problem(database.namespace() + " has no archive"));
        DatabaseOperation last = history.leadingTo(current.name())
                .orElseThrow(() -> new Problem("the database in " + database.namespace()
                        + " has had no operation to undo; kubectl tenant restore " + name + " --time rewinds it"));
        TenantArchive earlier = ArchiveChoice.readable(
                name, last.getSpec().from(), archive -> cluster.get(TenantArchive.class, archive));
        boolean onVolumes = Undeletes.hasDatabaseVolumes(earlier.getSpec());
        if (!onVolumes) {
            ArchiveSelection.requireInRange(cluster, List.of(earlier), null, null, terminal);
        }
        terminal.line("This undoes " + last.getSpec().title() + ", from "
                + (onVolumes ? "the retained volumes" : "the backups") + " of " + earlier.name() + ".");
        String since = Times.stamp(requireNonNullElse(
                Times.instant(last.getStatus().servingAt()), last.getStatus().began()));
        confirmation.ask(
                terminal, name, SwitchNotice.lines(cluster, current, since).toArray(String[]::new));
        RestoreFrom request = RestoreFromBuilder.builder()
                .archive(earlier.name())
                .replaces(current.uid())
                .build();
        history.allowRepeat(spec -> request.equals(spec.restoreFrom()));
        Set<String> putBackBefore = RestoreProgress.alreadyRestoredArchives(cluster, name);
        Tenant written = TenantEdits.edit(cluster, name, (tenant, spec) -> {
            ObjectNode postgres = TenantEdits.postgresOf(spec, database.environment());
            postgres.putPOJO("restoreFrom", request);
            takeBack(postgres, earlier.getSpec(), current.getSpec());
        });
        terminal.note("If " + name
                + " is applied from Git, take the change back there too. What was undone is not repeated.");
        return waiting.followIfWanted(
                terminal,
                new RestoreProgress(
                        cluster, written, List.of(earlier.getSpec()), List.of(current.name()), putBackBefore)::poll);
    }

    /** Writes the earlier image and storage. The approval stays, so a sync from Git that brings the new values back does not repeat the operation. */
    private static void takeBack(ObjectNode postgres, ArchiveSpec earlier, ArchiveSpec current) {
        if (earlier.imageName() != null
                && !new Image(earlier.imageName(), null).canReplace(new Image(current.imageName(), null))) {
            postgres.put("imageName", earlier.imageName()).remove("imageCatalogRef");
        }
        if (current.continuesSource() && !earlier.storage().equals(current.storage())) {
            ObjectNode storage = postgres.withObjectProperty("storage");
            storage.remove("storageClass");
            storage.setAll(Json.tree(earlier.storage()));
        }
    }
}
