package com.example.tenant.cli.backup;

import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreDrillSpecBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.TimeOption;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drill",
        description = "Rehearses a restore of each of a tenant's databases. Exits with 1 if one fails.")
public final class DrillCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME", description = "The tenant, living or deleted.")
    private String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "Only this environment.")
    private @Nullable String environment;

    @Option(names = "--archive", paramLabel = "NAME", description = "This archive, in place of the newest.")
    private @Nullable String archive;

    @Mixin
    private TimeOption moment = new TimeOption();

    @Option(
            names = "--vault",
            description = "Reads only the vault. By default, whichever location has what is asked for.")
    private boolean fromVault;

    @Option(names = "--database", paramLabel = "NAME", description = "The database that the query runs in.")
    private @Nullable String database;

    @Option(names = "--query", paramLabel = "SQL", description = "One statement that must return true.")
    private @Nullable String query;

    @Option(names = "--keep-for", paramLabel = "DURATION", description = "Leaves the copy up for inspection.")
    private @Nullable String keepFor;

    @Mixin
    private Waiting waiting = new Waiting();

    @Mixin
    private Output output = new Output();

    @Override
    protected int run(LiveView cluster, Terminal whole) {
        Terminal terminal = output.forProgress(whole);
        List<RestoreDrill> started = new ArrayList<>();
        for (TenantArchive source : ArchiveSelection.of(cluster, name, environment, archive, moment.value())) {
            var spec = RestoreDrillSpecBuilder.builder()
                    .archive(source.name())
                    .targetTime(moment.value())
                    .location(fromVault ? Location.Choice.VAULT : null)
                    .database(database)
                    .query(query)
                    .keepFor(keepFor)
                    .build();
            RestoreDrill request =
                    Drills.of(Names.backup(source.name(), "manual", Instant.now()), name, "manual", spec);
            RestoreDrill drill = cluster.client().resource(request).create();
            started.add(drill);
            terminal.line(ObjectRef.of(drill) + " created");
        }
        int status = waiting.followEachIfWanted(terminal, started, drill -> poll(cluster, drill));
        output.printCurrent(whole, cluster, started);
        return status;
    }

    static Waiting.ProgressUpdate poll(LiveView cluster, RestoreDrill started) {
        RestoreDrill drill = cluster.client().resource(started).require();
        RestoreDrill.Phase phase = Drills.phase(drill);
        String text = drill.getSpec().archive() + ": " + Json.word(phase);
        if (!phase.ended()) {
            return Waiting.pending(text);
        }
        RestoreDrill.Outcome outcome = drill.getStatus();
        String kept = drill.getSpec().keepFor() == null ? "" : "; the copy is in " + outcome.namespace();
        return phase == RestoreDrill.Phase.PASSED
                ? Waiting.succeeded(text + ": restored in " + outcome.restoreSeconds() + " s" + kept)
                : Waiting.failed(text + ": " + outcome.message() + kept);
    }
}
