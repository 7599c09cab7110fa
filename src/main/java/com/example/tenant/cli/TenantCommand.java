package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.cli.archive.ArchiveCommand;
import com.example.tenant.cli.archive.ReportCommand;
import com.example.tenant.cli.archive.VolumeCommand;
import com.example.tenant.cli.backup.BackupCommand;
import com.example.tenant.cli.backup.CopyCommand;
import com.example.tenant.cli.backup.DrillCommand;
import com.example.tenant.cli.backup.DumpCommand;
import com.example.tenant.cli.backup.HistoryCommand;
import com.example.tenant.cli.backup.RestoreCommand;
import com.example.tenant.cli.backup.UndoCommand;
import com.example.tenant.cli.change.AdoptCommand;
import com.example.tenant.cli.change.DiffCommand;
import com.example.tenant.cli.change.RenderCommand;
import com.example.tenant.cli.change.RolloutCommand;
import com.example.tenant.cli.change.UpgradeCommand;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.GlobalOptions;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.removal.CancelCommand;
import com.example.tenant.cli.removal.CheckDeleteCommand;
import com.example.tenant.cli.removal.DeleteCommand;
import com.example.tenant.cli.removal.TreeCommand;
import com.example.tenant.cli.status.ListCommand;
import com.example.tenant.cli.status.StatusCommand;
import com.example.tenant.util.Messages;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.Console;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The root of {@code kubectl tenant}. */
@Command(
        name = "kubectl-tenant",
        description = "Manages tenants and their databases' backups.",
        mixinStandardHelpOptions = true,
        versionProvider = TenantCommand.VersionProvider.class,
        scope = CommandLine.ScopeType.INHERIT)
public final class TenantCommand extends GlobalOptions {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            ListCommand.class,
            StatusCommand.class,
            TreeCommand.class,
            CheckDeleteCommand.class,
            BackupCommand.class,
            CopyCommand.class,
            HistoryCommand.class,
            DrillCommand.class,
            DeleteCommand.class,
            CancelCommand.class,
            RestoreCommand.class,
            UndoCommand.class,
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

    private TenantCommand(Terminal terminal) {
        super(terminal);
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

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                requireNonNullElse(TenantCommand.class.getPackage().getImplementationVersion(), "unreleased")
            };
        }
    }
}
