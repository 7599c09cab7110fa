package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.LiveView;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description =
                "Brings back a deleted tenant, environment or database from its archives. With --to-time or --archive it can also rewind a running database.")
final class RestoreCommand extends ClusterCommand {
    private static final Set<String> DEAD_ENDS = Set.of("RestoreFailed", "RehearsalFailed", "ReplacementRefused");

    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "Only this environment's database.")
    private @Nullable String environment;

    @Option(names = "--archive", paramLabel = "NAME", description = "This archive, in place of the newest.")
    private @Nullable String archive;

    @Option(names = "--to-time", paramLabel = "TIME", description = "The point in time, such as 2026-03-01T14:30:00Z.")
    private @Nullable String time;

    @Option(
            names = {"-y", "--yes"},
            description = "Does not ask before replacing a running database.")
    private boolean yes;

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    int run(LiveView cluster, Terminal terminal) {
        List<TenantArchive> sources = ArchiveSelection.of(cluster, name, environment, archive, time);
        List<TenantArchive> newest = ArchiveSelection.of(cluster, name, null, null, null);
        Tenant existing = cluster.get(Tenant.class, null, name);
        Tenant written = existing == null
                ? recreate(cluster, terminal, sources, newest)
                : amend(cluster, terminal, existing, sources, newest);
        terminal.note("If " + name + " is applied from Git, its restoreFrom may stay or go: it counts once.");
        return waiting.followIfWanted(terminal, () -> {
            TenantStatus status = TenantStatus.of(tenant(cluster, name));
            StatusCondition ready = status.condition(Aspect.DATABASE.condition())
                    .filter(condition -> requireNonNullElse(status.observedGeneration(), 0L)
                            >= written.getMetadata().getGeneration())
                    .orElse(null);
            if (ready == null) {
                return new Waiting.Moment("waiting for the operator", null);
            }
            return ready.holds()
                    ? new Waiting.Moment(name + " is restored", 0)
                    : new Waiting.Moment(
                            ready.message(),
                            DEAD_ENDS.contains(ready.reason()) ? Integer.valueOf(TenantCommand.NO) : null);
        });
    }

    private Tenant recreate(
            LiveView cluster, Terminal terminal, List<TenantArchive> sources, List<TenantArchive> newest) {
        // The archive that was closed last has the Tenant's last spec.
        ObjectNode spec = Json.tree(newest.stream()
                .map(TenantArchive::getSpec)
                .max(Comparator.comparing(
                        life -> life.seal() == null ? "9" : life.seal().sealedAt()))
                .orElseThrow()
                .tenantSpec());
        for (TenantArchive source : sources) {
            boolean wasThere = TenantEdits.environment(spec, source.getSpec().environment())
                    .filter(entry -> entry.at("/postgres/enabled")
                            .asBoolean(spec.at("/postgres/enabled").asBoolean(true)))
                    .isPresent();
            if (wasThere || environment != null || archive != null) {
                request(spec, source, newest);
                terminal.line(source.getSpec().environment() + " from "
                        + source.getMetadata().getName());
            }
        }
        var tenant = new Tenant();
        tenant.getMetadata().setName(name);
        tenant.setSpec(Json.as(spec, TenantSpec.class));
        return cluster.client().resource(tenant).create();
    }

    private Tenant amend(
            LiveView cluster,
            Terminal terminal,
            Tenant existing,
            List<TenantArchive> sources,
            List<TenantArchive> newest) {
        if (existing.isMarkedForDeletion()) {
            throw new Problem(
                    "Terminating", name + " is being deleted; wait until it has gone, or use kubectl tenant cancel");
        }
        Set<String> running = Optionals.orEmpty(TenantStatus.of(existing).postgres()).stream()
                .map(TenantStatus.DatabaseInfo::environment)
                .collect(Collectors.toSet());
        Set<String> waitingForData = EnvironmentSettings.of(existing).stream()
                .filter(EnvironmentSettings::hasDatabase)
                .map(settings -> settings.site().environment())
                .filter(candidate -> !running.contains(candidate))
                .collect(Collectors.toSet());
        boolean rewind = time != null || archive != null;
        List<TenantArchive> chosen = sources.stream()
                .filter(source -> rewind
                        || (environment != null
                                ? !running.contains(environment)
                                : waitingForData.contains(source.getSpec().environment())))
                .toList();
        if (chosen.isEmpty()) {
            throw new Problem(
                    "NothingToRestore",
                    "no database of " + name
                            + " waits for data; pass --to-time to rewind one, or --environment to bring a removed one back");
        }
        if (rewind && chosen.size() > 1) {
            throw new Problem("Ambiguous", name + " has several databases; name one with --environment");
        }
        chosen.forEach(source -> terminal.line(source.getSpec().environment() + " from "
                + source.getMetadata().getName() + (time == null ? "" : " at " + time)));
        if (running.contains(chosen.get(0).getSpec().environment()) && !yes) {
            terminal.line("This replaces the running database, after a rehearsal and a backup of it.");
            terminal.confirm(name);
        }
        return TenantEdits.edit(
                cluster, name, (current, spec) -> chosen.forEach(source -> request(spec, source, newest)));
    }

    /** Naming the newest life in {@code replaces} makes the request count, even if the same was made before. */
    private void request(ObjectNode spec, TenantArchive source, List<TenantArchive> newest) {
        String last = newest.stream()
                .map(TenantArchive::getSpec)
                .filter(life -> life.environment().equals(source.getSpec().environment()))
                .findFirst()
                .orElseThrow()
                .clusterUID();
        TenantEdits.putBack(spec, source.getSpec())
                .withObjectProperty("postgres")
                .putPOJO("restoreFrom", new RestoreFrom(source.getMetadata().getName(), null, null, time, last));
    }
}
