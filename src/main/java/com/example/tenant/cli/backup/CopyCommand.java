package com.example.tenant.cli.backup;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.NamespaceDatabase;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.TenantOrNamespace;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.TimeOption;
import com.example.tenant.cli.common.TransactionOption;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "copy", description = "Makes a disposable copy of a namespace's database, as it is now or as it was.")
public final class CopyCommand extends ClusterCommand {
    @Parameters(
            paramLabel = "NAME",
            arity = "0..1",
            description = "The DatabaseCopy's name. By default, a name is generated.")
    private @Nullable String name;

    @Option(
            names = {"-n", "--namespace"},
            required = true,
            paramLabel = "NAMESPACE",
            description = TenantOrNamespace.NAMESPACE)
    private String namespace = "";

    @Mixin
    private TimeOption moment = new TimeOption();

    @Mixin
    private TransactionOption transaction = new TransactionOption();

    @Option(
            names = "--ttl",
            paramLabel = "DURATION",
            converter = Waiting.AsDuration.class,
            description = "How long until the copy is deleted. By default, the maximum that is allowed.")
    private @Nullable Duration ttl;

    @Option(names = "--backup", description = "Also takes a backup. The copy does not need one.")
    private boolean backUp;

    @Mixin
    private Waiting waiting = new Waiting();

    @Mixin
    private Output output = new Output();

    @Override
    protected int run(LiveView cluster, Terminal whole) {
        Terminal terminal = output.forProgress(whole);
        NamespaceDatabase database = NamespaceDatabase.in(cluster, namespace);
        var request = new DatabaseCopy();
        request.setMetadata(new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name)
                .withGenerateName(name == null ? database.name() + "-" : null)
                .build());
        Long id = transaction.value();
        String time = id == null || moment.value() != null
                ? moment.value()
                : Histories.commitOf(id, cluster, terminal, waiting, namespace, null)
                        .time();
        request.setSpec(new DatabaseCopy.Spec(time, ttl == null ? null : Times.text(ttl), transaction.value()));
        Optional<BackupRequest> backup = backUp ? Optional.of(database.backup()) : Optional.empty();

        DatabaseCopy copy = cluster.client().resource(request).create();
        terminal.line(ObjectRef.of(copy) + " created");
        backup.ifPresent(wanted -> BackupCommand.create(cluster, terminal, wanted));
        int status = waiting.followIfWanted(terminal, () -> poll(cluster, copy));
        output.printCurrent(whole, cluster, List.of(copy));
        return status;
    }

    private static Waiting.ProgressUpdate poll(LiveView cluster, DatabaseCopy copy) {
        DatabaseCopy current = cluster.client().resource(copy).get();
        if (current == null) {
            throw new Problem(ObjectRef.of(copy) + " was deleted, or reached its ttl, before it was ready");
        }
        DatabaseCopy.State state = DatabaseCopy.State.of(current);
        String text = stateText(state);
        if (state.ready().filter(StatusCondition::hasStatusTrue).isPresent()) {
            return Waiting.succeeded(
                    text + "; connect with the Secret " + state.secret() + ", until " + state.expiresAt());
        }
        boolean failed = state.ready().filter(StatusCondition::hasStatusFalse).isPresent();
        return failed ? Waiting.failed(text) : Waiting.pending(text);
    }

    public static String stateText(DatabaseCopy.State state) {
        return state.ready()
                .map(ready -> ready.reason() + ": " + ready.message())
                .orElse("waiting for the operator");
    }
}
