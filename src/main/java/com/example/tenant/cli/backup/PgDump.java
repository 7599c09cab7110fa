package com.example.tenant.cli.backup;

import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Runs pg_dump in the pod of a restored copy, and streams what it prints into a file. */
record PgDump(String database, Format format) {
    private static final Duration PROGRESS = Duration.ofSeconds(2);

    /** pg_dump prints as it goes, so one that is silent for so long is stuck. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(30);

    enum Format {
        PLAIN,
        CUSTOM
    }

    /** Every server has the database postgres, so it is listed only if it has user tables. */
    private static final String CATALOGUE = "select coalesce(json_agg(datname order by datname), '[]') from pg_database"
            + " where datallowconn and not datistemplate and datconnlimit <> -2 and (datname <> 'postgres' or exists (select from pg_stat_user_tables))";

    /** The databases that exist in the restored copy, whether or not the Tenant declared them. */
    static List<String> databases(ContainerResource postgres) {
        var output = new ByteArrayOutputStream();
        try (ExecWatch exec = postgres.writingOutput(output)
                .writingError(new ByteArrayOutputStream())
                .exec("psql", "-XAtq", "--dbname=postgres", "--command=" + CATALOGUE)) {
            if (!Objects.equals(exec.exitCode().orTimeout(1, TimeUnit.MINUTES).join(), 0)) {
                throw dumpFailed("its databases could not be listed");
            }
        } catch (CompletionException | KubernetesClientException e) {
            throw dumpFailed(Messages.cause(e));
        }
        return List.of(Json.read(output.toByteArray(), String[].class));
    }

    /**
     * The name is passed in PGDATABASE, because --dbname would parse it as a connection string. Owners and privileges
     * are left out, and so are subscriptions, which contain passwords.
     */
    List<String> command() {
        return List.of(
                "env",
                "PGDATABASE=" + database,
                "pg_dump",
                "--format=" + format.name().toLowerCase(Locale.ROOT),
                "--encoding=UTF8",
                "--no-owner",
                "--no-privileges",
                "--no-subscriptions");
    }

    /** Returns the dump's size. Throws a {@link Problem} unless pg_dump is known to have exited with 0. */
    long run(ContainerResource postgres, DumpFile file, Terminal terminal) {
        var errors = new ByteArrayOutputStream();
        try (ExecWatch exec = postgres.writingOutput(file.stream())
                .writingError(errors)
                .exec(command().toArray(String[]::new))) {
            follow(exec.exitCode(), file, terminal);
            Integer status = exec.exitCode().join();
            if (!Objects.equals(status, 0)) {
                String stderr = errors.toString(StandardCharsets.UTF_8).strip();
                throw dumpFailed(
                        status == null ? "the connection was closed" : "pg_dump ended with " + status + ": " + stderr);
            }
            long size = file.size();
            file.finish();
            return size;
        } catch (IOException | CompletionException | KubernetesClientException e) {
            throw dumpFailed(Messages.cause(e));
        }
    }

    private static void follow(CompletableFuture<Integer> end, DumpFile file, Terminal terminal) throws IOException {
        long shown = 0;
        Instant heard = Instant.now();
        while (!Waiting.until(PROGRESS, end::isDone)) {
            if (file.size() > shown) {
                shown = file.size();
                heard = Instant.now();
                terminal.note(Cells.mebibytes(shown) + " dumped");
            } else if (Instant.now().isAfter(heard.plus(LONGEST_SILENCE))) {
                throw dumpFailed("pg_dump wrote nothing for " + Times.text(LONGEST_SILENCE));
            }
        }
    }

    private static Problem dumpFailed(String cause) {
        return new Problem("the dump failed, and no file was left: " + cause);
    }
}
