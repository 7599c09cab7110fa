package com.example.tenant.standin;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The real PostgreSQL behind one stand-in Cluster: a primary, streaming standbys, base backups and a WAL archive. */
final class Postgres {
    private final Path folder;
    private Storage.Location archive;
    private final Map<Integer, Server> standbys = new TreeMap<>();
    final Server primary;
    private String systemId;
    private Storage.Location followed;
    private Cluster startedAs;

    Postgres(Path folder, Storage.Location archive) {
        this(folder, archive, folder);
    }

    /** The primary's data is on the volume, which may outlive it. */
    Postgres(Path folder, Storage.Location archive, Path volume) {
        this.folder = Storage.open(folder);
        this.archive = archive;
        this.primary = new Server(volume.resolve("pgdata"));
    }

    /** With a location, it is a standby that goes on replaying what is archived there. */
    Postgres following(Storage.Location source) {
        followed = source;
        return this;
    }

    /** As the instance manager does with a standby that is to be the primary. */
    void promote() {
        if (primary.sql("postgres", "select pg_is_in_recovery()").contains("t")) {
            primary.sql("postgres", "select pg_promote()");
        }
    }

    long runningTimeline() {
        return followed != null
                ? timeline()
                : Long.parseLong(
                        primary.sql("postgres", "select pg_walfile_name(pg_current_wal_lsn())")
                                .get(0),
                        0,
                        8,
                        16);
    }

    void initialize() {
        Server.tool(
                        "initdb",
                        "-D",
                        primary.data.toString(),
                        "-U",
                        "postgres",
                        "-A",
                        "trust",
                        "-E",
                        "UTF8",
                        "--no-sync",
                        "--wal-segsize=1")
                .orThrow();
    }

    /** Replays up to the target, or without one until a segment cannot be had. Throws with the cause where the plugin's Job would fail. */
    void restore(Path snapshot, Storage.Location source, JsonNode target, int maxConnections) {
        String backupId = target.path("backupID").textValue();
        String targetTime = target.path("targetTime").textValue();
        if (source != null && !source.bucket().reachable()) {
            throw new IllegalStateException("ERROR: Can't connect to cloud provider");
        }
        Path base = snapshot != null ? snapshot : Barman.chooseBase(source, backupId, targetTime);
        Programs.Result unpacked = Server.tool(
                "sh",
                "-ec",
                "mkdir -m 700 \"$1\"; tar -xf \"$0\"/data.tar* -C \"$1\"",
                base.toString(),
                primary.data.toString());
        if (unpacked.status() != 0) {
            throw new IllegalStateException("ERROR: Barman cloud restore exception: unexpected end of data");
        }
        if (followed != null) {
            primary.write("standby.signal", "");
            return;
        }
        Map<String, String> settings = new HashMap<>(Map.of(
                "restore_command",
                source == null ? "false" : Barman.restoreCommand(source),
                "max_logical_replication_workers",
                "0",
                // Like CNPG, it knows of the base backup's value and the Cluster's, and of none that came later.
                "max_connections",
                String.valueOf(Math.max(maxConnections, maxConnectionsOfBase()))));
        if (targetTime != null) {
            settings.put("recovery_target_time", targetTime.replace('T', ' ').replace("Z", "+00"));
        }
        Stream.ofNullable(target.path("targetLSN").textValue())
                .forEach(lsn -> settings.put("recovery_target_lsn", lsn));
        Stream.ofNullable(target.path("targetXID").textValue())
                .forEach(xid -> settings.put("recovery_target_xid", xid));
        settings.put(
                "recovery_target_inclusive",
                String.valueOf(!target.path("exclusive").asBoolean()));
        if (target.path("targetImmediate").asBoolean()) {
            settings.put("recovery_target", "immediate");
        }
        settings.put("recovery_target_timeline", target.path("targetTLI").asText("latest"));
        settings.put("recovery_target_action", "promote");
        primary.configure(settings, List.of());
        primary.write("recovery.signal", "");
        primary.start("select not pg_is_in_recovery()");
        primary.stop(true);
    }

    /** As with the sidecar, it needs no restart. */
    void archiveTo(Storage.Location location) {
        archive = location;
        if (primary.running()) {
            configurePrimary();
            primary.sql("postgres", "select pg_reload_conf()");
        }
    }

    /**
     * Gives the stopped server's rows a new system identifier and timeline, as pg_upgrade does, though not a new version.
     * Returns false, and changes nothing, for a column that pg_upgrade refuses.
     */
    boolean upgrade() {
        Path copy = folder.resolve("before-upgrade");
        Server.tool("cp", "-a", primary.data.toString(), copy.toString()).orThrow();
        var old = new Server(copy);
        old.configure(Map.of(), List.of());
        old.start("select true");
        try {
            String dump = Server.tool("pg_dumpall", "-h", "127.0.0.1", "-p", String.valueOf(old.port), "-U", "postgres")
                    .orThrow();
            if (dump.contains(" regproc")) {
                return false;
            }
            standbys.values().forEach(standby -> Programs.run("rm", "-rf", standby.data.toString()));
            standbys.clear();
            Programs.run("rm", "-rf", primary.data.toString());
            systemId = null;
            initialize();
            primary.configure(Map.of(), List.of());
            primary.start("select true");
            Programs.run(
                            List.of(
                                    "psql",
                                    "-X",
                                    "-q",
                                    "-h",
                                    "127.0.0.1",
                                    "-p",
                                    String.valueOf(primary.port),
                                    "-U",
                                    "postgres"),
                            Map.of(),
                            dump)
                    .orThrow();
            primary.stop(true);
            return true;
        } finally {
            old.stop(false);
            Programs.run("rm", "-rf", copy.toString());
        }
    }

    private int maxConnectionsOfBase() {
        return Unchecked.get(() -> Files.readAllLines(primary.data.resolve("postgresql.conf"))).stream()
                .filter(line -> line.startsWith("max_connections "))
                .mapToInt(line -> Integer.parseInt(line.replaceAll("\\D", "")))
                .findFirst()
                .orElse(100);
    }

    private static void configure(Server server, Cluster cluster, Map<String, String> more) {
        var spec = cluster.getSpec().getPostgresql();
        Map<String, String> parameters = new HashMap<>(requireNonNullElse(spec.getParameters(), Map.of()));
        parameters.putAll(more);
        server.configure(parameters, requireNonNullElse(spec.getPg_hba(), List.of()));
    }

    private void configurePrimary() {
        configure(
                primary,
                startedAs,
                archive == null
                        ? Map.of()
                        : Map.of(
                                "archive_mode",
                                followed == null ? "on" : "always",
                                "archive_command",
                                Barman.archiveCommand(archive),
                                "restore_command",
                                Barman.restoreCommand(followed == null ? archive : followed)));
    }

    boolean refusesWal() {
        return archive != null && archive.refusesWal();
    }

    void startPrimary(Cluster cluster) {
        primary.stop(true);
        startedAs = cluster;
        configurePrimary();
        primary.start("select true");
    }

    Server standby(int serial) {
        return standbys.computeIfAbsent(serial, key -> {
            var standby = new Server(folder.resolve(String.valueOf(serial)));
            baseBackup(standby.data, "--write-recovery-conf");
            return standby;
        });
    }

    void startStandby(int serial, Cluster cluster) {
        standby(serial).stop(true);
        configure(standby(serial), cluster, Map.of());
        standby(serial).start("select pg_is_in_recovery()");
    }

    /** Returns the backup's ID. Like Barman's, it ends only once its WAL is archived. */
    String backUp() {
        if (!archive.bucket().reachable()) {
            throw new IllegalStateException("rpc error: code = Unknown desc = exit status 4");
        }
        return Barman.backUp(archive, primary, target -> copyTo(target, "none"));
    }

    /** Like CNPG's online snapshot, it ends once its WAL is archived. Returns the position of its end. */
    String snapshotOnline(Path target) {
        copyTo(target, "none");
        return Barman.history(archive, target).replaceFirst("(?s).*STOP WAL LOCATION: (\\S+).*", "$1");
    }

    /** What CNPG notes of the server on a snapshot, before it takes it. */
    Map<String, String> snapshotAnnotations() {
        String control = Server.tool("pg_controldata", primary.data.toString()).orThrow();
        return Map.of(
                "cnpg.io/pgControldata",
                control,
                "cnpg.io/backupStartWAL",
                control.replaceFirst("(?s).*REDO WAL file: +(\\w+).*", "$1"));
    }

    long timeline() {
        return Long.parseLong(Server.tool("pg_controldata", primary.data.toString())
                .orThrow()
                .replaceFirst("(?s).*checkpoint's TimeLineID: +(\\d+).*", "$1"));
    }

    /** As CNPG does before each bootstrap, whoever's data that is. */
    void setDataAside() {
        Server.tool(
                        "sh",
                        "-ec",
                        "rm -f \"$0.log\"; [ ! -e \"$0\" ] || mv \"$0\" \"$0_$(date -u +%Y%m%dT%H%M%SZ)\"",
                        primary.data.toString())
                .orThrow();
    }

    String systemId() {
        if (systemId == null) {
            systemId = Server.tool("pg_controldata", primary.data.toString())
                    .orThrow()
                    .replaceFirst("(?s).*system identifier: +(\\d+).*", "$1");
        }
        return systemId;
    }

    void copyTo(Path target, String walMethod) {
        baseBackup(target, "--format=tar", "--wal-method=" + walMethod);
        Unchecked.get(() -> Files.move(target.resolve("base.tar"), target.resolve("data.tar")));
    }

    private void baseBackup(Path target, String... options) {
        Server.tool(Stream.concat(
                                Stream.of(
                                        "pg_basebackup",
                                        "-h",
                                        "127.0.0.1",
                                        "-p",
                                        String.valueOf(primary.port),
                                        "-U",
                                        "postgres",
                                        "-D",
                                        target.toString(),
                                        "--checkpoint=fast",
                                        "--no-sync",
                                        "--no-manifest"),
                                Stream.of(options))
                        .toArray(String[]::new))
                .orThrow();
    }

    /** The outcome of the last archive call, which on an idle server can be long out of date. */
    boolean archiving() {
        if (archive == null) {
            return true;
        }
        // A segment that could not be archived stays ready, so with none there is no need to ask the server.
        boolean waiting = Stream.ofNullable(
                        primary.data.resolve("pg_wal/archive_status").toFile().list())
                .flatMap(Stream::of)
                .anyMatch(file -> file.endsWith(".ready"));
        if (!waiting || !primary.running()) {
            return !waiting || archive.bucket().reachable();
        }
        boolean failed = primary.sql(
                        "postgres",
                        "select last_failed_time > coalesce(last_archived_time, '-infinity') from pg_stat_archiver")
                .contains("t");
        if (failed && archive.bucket().reachable()) {
            // Spares the minute that the archiver would wait before its next try.
            primary.sql("postgres", "select pg_reload_conf()");
        }
        return !failed;
    }

    void destroy() {
        standbys.values().forEach(standby -> standby.stop(false));
        primary.stop(false);
        Programs.run("rm", "-rf", folder.toString());
    }
}
