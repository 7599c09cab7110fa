package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Tenant;
import com.example.tenant.cli.common.GlobalOptions;
import com.example.tenant.k8s.Tables;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Answers kubectl's completion requests, which come through deploy/kubectl_complete-tenant. */
@Command(name = "__complete", hidden = true)
final class CompleteCommand implements Callable<Integer> {
    private static final String NO_FILES = ":4";
    private static final String FILES = ":0";

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Parameters
    private List<String> words = new ArrayList<>();

    @Override
    public Integer call() {
        CommandLine.Model.CommandSpec command = requireNonNull(spec).root();
        var root = (GlobalOptions) command.userObject();
        String partial = words.isEmpty() ? "" : words.get(words.size() - 1);
        List<String> complete = words.subList(0, Math.max(0, words.size() - 1));
        for (String word : complete) {
            CommandLine sub = command.subcommands().get(word);
            command = sub == null ? command : sub.getCommandSpec();
        }
        if (!complete.isEmpty() && complete.get(complete.size() - 1).matches("-f|--filename|--kubeconfig")) {
            root.terminal().line(FILES);
            return 0;
        }
        Stream<String> choices = partial.startsWith("-")
                ? command.optionsMap().keySet().stream()
                : command.positionalParameters().isEmpty()
                        ? command.subcommands().keySet().stream().filter(name -> !name.startsWith("_"))
                        : tenants(root);
        choices.filter(choice -> choice.startsWith(partial)).sorted().forEach(root.terminal()::line);
        root.terminal().line(NO_FILES);
        return 0;
    }

    private static Stream<String> tenants(GlobalOptions root) {
        try (KubernetesClient client = root.connect()) {
            return new Tables(client)
                    .columns(Tenant.class, "", List.of("Name")).stream().map(row -> requireNonNull(row.get(0)));
        } catch (Problem | KubernetesClientException noCluster) {
            return Stream.empty();
        }
    }
}
