package com.example.tenant.cli.change;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Rollout;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollout",
        description = "Shows, pauses or resumes the rollout of a class's changes to its databases.",
        subcommands = {RolloutCommand.Status.class, RolloutCommand.Pause.class, RolloutCommand.Resume.class})
public final class RolloutCommand {

    private static PostgresClass named(LiveView cluster, String name) {
        return cluster.find(PostgresClass.class, name)
                .orElseThrow(() ->
                        new Problem("there is no PostgresClass " + name + "; kubectl get postgresclasses lists them"));
    }

    private static int setPaused(LiveView cluster, Terminal terminal, String name, boolean paused) {
        ObjectNode patch = Json.object();
        patch.putObject("spec").set("rollout", Json.tree(new Rollout(null, null, paused)));
        cluster.client().resource(named(cluster, name)).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
        terminal.line(
                paused
                        ? name + " is paused: no more databases start their update, and updates in progress continue"
                        : name + " is resumed");
        return 0;
    }

    @Command(
            name = "status",
            description =
                    "Shows the rollout's progress, and what each database waits for. Exits with 1 while it has halted.")
    static final class Status extends ClusterCommand {
        @Parameters(paramLabel = "CLASS", arity = "0..1", description = "The PostgresClass. Default: default.")
        private String name = "default";

        @Override
        protected int run(LiveView cluster, Terminal terminal) {
            PostgresClass.State state = named(cluster, name).getStatus();
            Rollout.Progress progress = state == null || state.rollout() == null
                    ? new Rollout.Progress(Rollout.Phase.COMPLETE, null, null, null, null)
                    : state.rollout();
            terminal.line(name + ": " + Json.word(progress.phase())
                    + (progress.waiting() == null
                            ? ""
                            : "; " + progress.updated() + " updated, " + progress.changing() + " changing, "
                                    + progress.waiting() + " waiting"));
            if (progress.message() != null) {
                terminal.line(progress.message() + "; revert the class, or fix that database");
            }
            List<List<String>> rows = new ArrayList<>();
            for (Tenant tenant : cluster.inAllNamespaces(Tenant.class)) {
                Set<String> namespaces = EnvironmentSettings.of(tenant).stream()
                        .filter(environment -> environment.className().equals(name))
                        .map(environment -> environment.namespace())
                        .collect(Collectors.toSet());
                maintenanceOf(tenant)
                        .filter(cause -> namespaces.contains(cause.namespace()))
                        .forEach(cause -> rows.add(List.of(cause.reason(), cause.message())));
            }
            terminal.section(List.of("STATE", "DATABASE"), rows.stream());
            return progress.phase() == Rollout.Phase.HALTED ? Terminal.FAILURE : 0;
        }
    }

    static Stream<TenantStatus.Cause> maintenanceOf(Tenant tenant) {
        return Optionals.orEmpty(TenantStatus.of(tenant).causes()).stream()
                .filter(cause -> cause.condition().equals(ConditionType.MAINTENANCE.condition()));
    }

    @Command(name = "pause", description = "Pauses the rollout. Updates in progress continue.")
    static final class Pause extends ClusterCommand {
        @Parameters(paramLabel = "CLASS")
        private String name = "";

        @Override
        protected int run(LiveView cluster, Terminal terminal) {
            return setPaused(cluster, terminal, name, true);
        }
    }

    @Command(
            name = "resume",
            description =
                    "Resumes a paused rollout. A halted one resumes only when the database that halted it has recovered.")
    static final class Resume extends ClusterCommand {
        @Parameters(paramLabel = "CLASS")
        private String name = "";

        @Override
        protected int run(LiveView cluster, Terminal terminal) {
            return setPaused(cluster, terminal, name, false);
        }
    }
}
