package com.example.tenant.database;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.Names;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs ANALYZE as each database's owner, since an upgrade loses planner statistics, and finds outdated extensions. */
@Shell
public record Statistics(QueryJobs queryJobs) {
    private static final String PREFIX = "analyze-";

    private static final String SCRIPT = """
        for database in "$@"; do
          PGDATABASE=$database psql -X -q -v ON_ERROR_STOP=1 -c 'set client_min_messages = error' -c analyze || exit 1
                PGDATABASE=$database psql -XAtq -F ' ' -c "select 'outdated', current_database(), name, installed_version, default_version
                    from pg_available_extensions where installed_version <> default_version" >&2 || exit 1
        done
        """;

    private static final Pattern OUTDATED = Pattern.compile("(?m)^outdated (\\S+) (\\S+) (\\S+) (\\S+)$");

    /** The error of each owner's Job that failed, and the extensions that have a later version. */
    public record Result(List<String> failures, List<DatabaseOperation.Extension> outdated) {}

    /** Returns empty while a Job is still running. */
    public Optional<Result> gather(ReconcileContext context, ArchiveSpec archive, Cluster cluster) {
        Map<String, List<String>> byOwner = new TreeMap<>();
        for (ArchiveSpec.Held held : archive.databases()) {
            byOwner.computeIfAbsent(held.owner(), owner -> new ArrayList<>()).add(held.name());
        }
        List<Job> jobs = new ArrayList<>();
        byOwner.forEach((owner, databases) -> {
            String name = PREFIX + Hashes.of(archive.serverName(), owner);
            var metadata = EnvironmentId.of(archive).metadata(name, Component.DATABASE);
            Map<String, String> variables = Map.of("PGHOST", archive.clusterName() + "-rw", "PGUSER", owner);
            var password = new SecretKeySelector("password", Names.roleSecret(archive.clusterName(), owner), null);
            jobs.add(PsqlJobs.of(metadata, cluster, SCRIPT, databases, variables, password));
        });
        List<QueryJobs.QueryJobResult> answers = jobs.stream()
                .map(job -> queryJobs.runOrPoll(context, job, QueryJobs.RETRY))
                .toList();
        if (!answers.stream().allMatch(answer -> answer.succeeded() || answer.failure() != null)) {
            return Optional.empty();
        }
        Kube kube = queryJobs.kube();
        List<String> failures = answers.stream()
                .flatMap(answer -> Stream.ofNullable(answer.failure()))
                .toList();
        List<DatabaseOperation.Extension> outdated = jobs.stream()
                .flatMap(
                        job -> kube
                                .caches()
                                .find(
                                        Job.class,
                                        archive.namespace(),
                                        job.getMetadata().getName())
                                .stream())
                .map(job -> new JobResult(kube.live(), job).output())
                .flatMap(output -> OUTDATED.matcher(output).results())
                .map(line ->
                        new DatabaseOperation.Extension(line.group(1), line.group(2), line.group(3), line.group(4)))
                .toList();
        return Optional.of(new Result(failures, outdated));
    }

    public void deleteJobs(String namespace) {
        queryJobs.prune(namespace, PREFIX, List.of());
    }
}
