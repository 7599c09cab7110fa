package com.example.tenant.cli.backup;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.HistoryQuerySpecBuilder;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a namespace's database for its history. This needs no permissions outside the namespace. */
final class Histories {
    /** For a worker to start. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Histories() {}

    static List<HistoryQuery.Commit> ask(
            LiveView cluster, Terminal terminal, Waiting waiting, String namespace, HistoryQuery.Spec spec) {
        var query = new HistoryQuery();
        query.setMetadata(new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withGenerateName("history-")
                .build());
        query.setSpec(spec);
        Resource<HistoryQuery> asked =
                cluster.client().resource(cluster.client().resource(query).create());
        if (!Waiting.until(PATIENCE, () -> asked.require().getStatus() != null)) {
            throw new Problem("no pod of the Deployment " + Names.VAULT_WORKERS + " has begun to read the WAL archive"
                    + (spec.transaction() == null ? "" : "; with --time beside the transaction, none is needed"));
        }
        waiting.await(
                terminal.toStandardError(),
                "reading the WAL archive",
                () -> asked.require().getStatus().phase() != HistoryQuery.Phase.READING);
        HistoryQuery.Answer answer = asked.require().getStatus();
        List<String> notes = Optionals.orEmpty(answer.notes());
        if (answer.phase() == HistoryQuery.Phase.FAILED) {
            throw new Problem(String.join("; ", notes));
        }
        notes.forEach(note -> terminal.note("Note: " + note));
        return Optionals.orEmpty(answer.commits());
    }

    /** Its time chooses the archive and the base backup that a restore begins with. */
    static HistoryQuery.Commit commitOf(
            long transaction,
            LiveView cluster,
            Terminal terminal,
            Waiting waiting,
            String namespace,
            @Nullable String archive) {
        return ask(
                        cluster,
                        terminal,
                        waiting,
                        namespace,
                        HistoryQuerySpecBuilder.builder()
                                .transaction(transaction)
                                .archive(archive)
                                .build())
                .stream()
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> new Problem("the WAL archive has no commit of the transaction " + transaction
                        + "; kubectl tenant history lists those that it has"));
    }
}
