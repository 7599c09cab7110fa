package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.k8s.Clients;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.Console;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The root of {@code kubectl tenant}. */
@Command(
        name = "kubectl-tenant",
        description = "Manages tenants and their databases' backups.",
        mixinStandardHelpOptions = true,
        versionProvider = TenantCommand.VersionProvider.class,
        scope = CommandLine.ScopeType.INHERIT)
public final class TenantCommand {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            ListCommand.class,
            StatusCommand.class,
            TreeCommand.class,
            CheckDeleteCommand.class,
            BackupCommand.class,
            CopyCommand.class,
            DrillCommand.class,
            DeleteCommand.class,
            CancelCommand.class,
            RestoreCommand.class,
            AdoptCommand.class,
            DiffCommand.class,
            RolloutCommand.class,
            UpgradeCommand.class,
            ArchiveCommand.class,
            VolumeCommand.class,
            ReportCommand.class,
            DumpCommand.class,
            RenderCommand.class,
            CompleteCommand.class,
            picocli.AutoComplete.GenerateCompletion.class);
    static final int NO = 1;
    static final int ERROR = 2;

    private final Terminal terminal;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The kubeconfig file, in place of KUBECONFIG.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The context, in place of the current one.")
    private @Nullable String context;

    @Option(
            names = "--as",
            paramLabel = "USER",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The user to act as.")
    private @Nullable String asUser;

    @Option(
            names = "--as-group",
            paramLabel = "GROUP",
            scope = CommandLine.ScopeType.INHERIT,
            description = "A group of that user. May be repeated.")
    private List<String> asGroups = new ArrayList<>();

    private TenantCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    public static int run(String[] args) {

        return run(
                new Terminal(System.in, System.out, System.err, onTerminal(), System.getenv("NO_COLOR") == null), args);
    }

    /** From Java 22, a Console can exist without a terminal, and Console.isTerminal tells the two apart. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean onTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    static int run(Terminal terminal, String... args) {
        var root = new CommandLine(new TenantCommand(terminal));
        neededFor(args).forEach(root::addSubcommand);
        int status = root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler((mistake, arguments) -> terminal.error(explained(mistake)))
                .setExecutionExceptionHandler((failure, command, parsed) -> terminal.error(
                        failure instanceof KubernetesClientException request && request.getCode() < 0
                                ? "the API server cannot be reached: " + Messages.cause(failure)
                                : Messages.cause(failure)))
                .execute(args);
        return terminal.out().checkError() ? terminal.error("the output could not be written") : status;
    }

    private static String explained(CommandLine.ParameterException mistake) {
        if (mistake instanceof CommandLine.UnmatchedArgumentException unknown
                && !unknown.getSuggestions().isEmpty()) {
            return "there is no " + unknown.getUnmatched().get(0) + "; did you mean "
                    + unknown.getSuggestions().get(0) + "?";
        }
        return mistake.getMessage() + "; see --help";
    }

    /** Registering subcommands with picocli is slow, so a ClusterCommand is registered without the others. */
    private static List<Class<?>> neededFor(String[] args) {
        List<Class<?>> named = SUBCOMMANDS.stream()
                .filter(type -> ClusterCommand.class.isAssignableFrom(type)
                        && args.length > 0
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        return named.isEmpty() ? SUBCOMMANDS : named;
    }

    Terminal terminal() {
        return terminal;
    }

    KubernetesClient connect() {
        Config config;
        if (kubeconfig == null) {
            config = Config.autoConfigure(context);
        } else if (Files.isRegularFile(kubeconfig)) {
            config = Config.empty();
            io.fabric8.kubernetes.client.internal.KubeConfigUtils.merge(
                    config,
                    context,
                    io.fabric8.kubernetes.client.internal.KubeConfigUtils.parseConfig(kubeconfig.toFile()));
        } else {
            throw new Problem("there is no kubeconfig file " + kubeconfig);
        }
        // The client would fall back on another context, and a delete must never reach the wrong cluster.
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new Problem("the kubeconfig has no context " + context);
        }
        if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new Problem("no cluster is configured; set KUBECONFIG, or pass --kubeconfig");
        }
        if (asUser != null) {
            config.setImpersonateUsername(asUser);
            config.setImpersonateGroups(asGroups.toArray(String[]::new));
        } else if (!asGroups.isEmpty()) {
            throw new Problem("--as-group needs a user; pass --as too");
        }
        config.setUserAgent("kubectl-tenant");
        config.setRequestRetryBackoffLimit(1);
        // The timeout covers the whole response, which for an export can contain every archive.
        config.setRequestTimeout(60_000);
        return Clients.connect(config);
    }

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                requireNonNullElse(TenantCommand.class.getPackage().getImplementationVersion(), "unreleased")
            };
        }
    }
}
