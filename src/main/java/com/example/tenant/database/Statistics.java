package com.example.tenant.database;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.settings.Component;
import com.example.tenant.settings.EnvironmentId;
import com.example.tenant.settings.Names;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers the planner's statistics, which an upgrade does not bring along. A database's owner may analyze all of its tables. */
@Shell
public record Statistics(QueryJobs queryJobs) {
    private static final String PREFIX = "analyze-";

    private static final String SCRIPT = """
        for database in "$@"; do
          PGDATABASE=$database psql -X -q -v ON_ERROR_STOP=1 -c 'set client_min_messages = error' -c analyze || exit 1
        done
        """;

    /** Empty while it runs, and then why it failed for each owner for whom it did. */
    public Optional<List<String>> gather(ReconcileContext context, ArchiveSpec archive, Cluster cluster) {
        Map<String, List<String>> byOwner = archive.databases().stream()
                .collect(Collectors.groupingBy(
                        ArchiveSpec.Held::owner,
                        TreeMap::new,
                        Collectors.mapping(ArchiveSpec.Held::name, Collectors.toList())));
        List<QueryJobs.Answer> answers = byOwner.entrySet().stream()
                .map(owned -> PsqlJobs.of(
                        EnvironmentId.of(archive)
                                .metadata(PREFIX + Hashes.of(archive.serverName(), owned.getKey()), Component.DATABASE),
                        cluster,
                        SCRIPT,
                        owned.getValue(),
                        Map.of("PGHOST", archive.clusterName() + "-rw", "PGUSER", owned.getKey()),
                        new SecretKeySelector(
                                "password", Names.roleSecret(archive.clusterName(), owned.getKey()), null)))
                .map(job -> queryJobs.ask(context, job, QueryJobs.RETRY))
                .toList();
        return answers.stream().allMatch(answer -> answer.succeeded() || answer.failure() != null)
                ? Optional.of(answers.stream()
                        .flatMap(answer -> Stream.ofNullable(answer.failure()))
                        .toList())
                : Optional.empty();
    }

    public void tidy(String namespace) {
        queryJobs.prune(namespace, PREFIX, List.of());
    }
}
