package com.example.tenant.standin;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Queries;
import com.example.tenant.rig.Unchecked;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One PostgreSQL process with its data directory. */
final class Server {
    /** PostgreSQL refuses to run as root. A user namespace keeps root's files readable; setpriv is the fallback. */
    private static final List<String> UNPRIVILEGED = !"root".equals(System.getProperty("user.name"))
            ? List.of()
            : Programs.run("sh", "-c", "unshare --user --map-user=65534 true").status() == 0
                    ? List.of("unshare", "--user", "--map-user=65534")
                    : List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

    final Path data;
    final int port = Programs.freePort();
    private Process process;

    Server(Path data) {
        this.data = data;
    }

    static Programs.Result tool(String... command) {
        return Programs.run(
                Stream.concat(UNPRIVILEGED.stream(), Stream.of(command)).toList(), Map.of("LC_ALL", "C"), "");
    }

    void write(String file, String text) {
        Unchecked.get(() -> Files.writeString(data.resolve(file), text));
    }

    /** The rules for postgres stand for CNPG's own, which come before the Cluster's. */
    void configure(Map<String, String> parameters, List<String> rules) {
        Map<String, String> all = new TreeMap<>(Map.of(
                "listen_addresses",
                "127.0.0.1",
                "unix_socket_directories",
                "",
                "fsync",
                "off",
                "shared_buffers",
                "16MB",
                "wal_level",
                "logical",
                "wal_keep_size",
                "32MB",
                "autovacuum",
                "off",
                "wal_retrieve_retry_interval",
                "500ms",
                "dynamic_shared_memory_type",
                "mmap"));
        all.putAll(parameters);
        all.put("port", String.valueOf(port));
        write(
                "postgresql.conf",
                all.entrySet().stream()
                        .map(entry -> entry.getKey() + " = " + Queries.text(entry.getValue()) + "\n")
                        .collect(Collectors.joining()));
        write(
                "pg_hba.conf",
                "host all postgres 127.0.0.1/32 trust\nhost replication postgres 127.0.0.1/32 trust\n"
                        + rules.stream().map(rule -> rule + "\n").collect(Collectors.joining())
                        + "host all all all scram-sha-256\n");
    }

    /** Returns once the query answers true, or throws with PostgreSQL's last words. */
    void start(String readyQuery) {
        Path log = data.resolveSibling(data.getFileName() + ".log");
        process = Programs.start(
                Stream.concat(UNPRIVILEGED.stream(), Stream.of("postgres", "-D", data.toString()))
                        .toList(),
                Map.of("LC_ALL", "C"),
                log);
        Eventually.holds(() -> assertThat(
                        !process.isAlive() || sql("postgres", readyQuery).equals(List.of("t")))
                .isTrue());
        if (!process.isAlive()) {
            throw new Ended(Unchecked.get(() -> Files.readAllLines(log)));
        }
    }

    /** It ended before it was ready. */
    static final class Ended extends IllegalStateException {
        private static final long serialVersionUID = 1L;
        final transient List<String> log;

        Ended(List<String> log) {
            super(log.stream()
                    .filter(line -> line.matches(".*(FATAL|PANIC):.*") && !line.contains("the database system is"))
                    .findFirst()
                    .orElse("FATAL: PostgreSQL ended"));
            this.log = log;
        }
    }

    private Path lagMarker() {
        return Path.of(data + ".lags");
    }

    void setArchiverLags(boolean lags) {
        Unchecked.get(() -> lags ? Files.writeString(lagMarker(), "") : Files.deleteIfExists(lagMarker()));
    }

    boolean running() {
        return process != null && process.isAlive();
    }

    /** Open sessions go on for the smart shutdown's time, as they do under CNPG. */
    void stop(boolean gently) {
        if (running()) {
            if (!gently
                    || tool("pg_ctl", "stop", "-D", data.toString(), "-m", "smart", "-t", "1")
                                    .status()
                            != 0) {
                // CNPG gives a fast shutdown a minute, then ends the server at once, and reports success.
                if (!gently
                        || tool(
                                                "pg_ctl",
                                                "stop",
                                                "-D",
                                                data.toString(),
                                                "-m",
                                                "fast",
                                                "-t",
                                                Files.exists(lagMarker()) ? "3" : "60")
                                        .status()
                                != 0) {
                    tool("pg_ctl", "stop", "-D", data.toString(), "-m", "immediate", "-t", "20");
                }
            }
            Programs.kill(process);
        }
    }

    List<String> sql(String database, String statement) {
        return Unchecked.get(() -> {
            try (Connection connection = DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/"
                    + URLEncoder.encode(database, StandardCharsets.UTF_8) + "?user=postgres&sslmode=disable")) {
                return Queries.run(connection, statement);
            }
        });
    }
}
