package com.example.tenant.standin;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Unchecked;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes and reads a server's folder in Barman's layout. */
final class Barman {
    private static final DateTimeFormatter ID =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss").withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSxxx").withZone(ZoneOffset.UTC);

    /** Sets $d to the folder of the WAL file that PostgreSQL names. */
    private static final String WAL_FOLDER =
            "d='%s/wals'; case %%f in *.history) ;; *) d=$d/$(echo %%f | cut -c1-16) ;; esac; ";

    private Barman() {}

    static String archiveCommand(Storage.Location to) {
        if (to.refusesWal()) {
            return "exit 3";
        }
        return "while test -e \"$PWD.lags\"; do sleep 0.1; done; " + WAL_FOLDER.formatted(to.folder())
                + "test ! -e '%s' && mkdir -p $d && %s <%%p >$d/.part && mv $d/.part $d/%%f%s"
                        .formatted(
                                to.bucket().offlineMarker(),
                                to.compressesWal() ? "gzip -1" : "cat",
                                to.compressesWal() ? ".gz" : "");
    }

    static String restoreCommand(Storage.Location from) {
        return WAL_FOLDER.formatted(from.folder())
                + "if test -e '" + from.bucket().offlineMarker()
                + ".%f'; then echo 'ERROR: An error occurred (ServiceUnavailable) when calling the GetObject operation' >&2; exit 1; fi; "
                + "if test -e $d/%f.gz; then gzip -dc $d/%f.gz >%p; else cp $d/%f %p; fi";
    }

    /** Returns the backup's ID. {@code copy} writes data.tar into a folder, and returns once its WAL is archived. */
    static String backUp(Storage.Location to, Server server, Consumer<Path> copy) {
        Path bases = to.folder().resolve("base");
        String id = Eventually.present(() -> Optional.of(ID.format(Instant.now()))
                .filter(now -> !Files.exists(bases.resolve(now)))
                .orElse(null));
        Path base = bases.resolve(id);
        Path scratch = server.data.resolveSibling("backup-" + id);
        Server.tool("sh", "-ec", "mkdir -p \"$0\"; echo status=STARTED >\"$0/backup.info\"", base.toString())
                .orThrow();
        copy.accept(scratch);
        String label = server.sql("postgres", "select pg_is_in_recovery()").contains("t")
                ? ofStandby(server, scratch)
                : history(to, scratch);
        Server.tool(
                        "sh",
                        "-ec",
                        "$2 <\"$0/data.tar\" >\"$1/data.tar$3\"; rm -r \"$0\"",
                        scratch.toString(),
                        base.toString(),
                        to.compressesData() ? "gzip -1" : "cat",
                        to.compressesData() ? ".gz" : "")
                .orThrow();
        var start = Pattern.compile("START WAL LOCATION: (\\S+) \\(file (\\w+)")
                .matcher(label)
                .results()
                .findFirst()
                .orElseThrow();
        var stop = Pattern.compile("STOP WAL LOCATION: (\\S+) \\(file (\\w+)")
                .matcher(label)
                .results()
                .findFirst()
                .orElseThrow();
        String ofServer = server.sql(
                        "postgres",
                        "select concat_ws(e'\\n', 'systemid=' || system_identifier, 'version=' || current_setting('server_version_num'), 'xlog_segment_size=' || pg_size_bytes(current_setting('wal_segment_size'))) from pg_control_system()")
                .get(0);
        String info = """
                begin_wal=%s
                begin_xlog=%s
                end_time=%s
                end_wal=%s
                end_xlog=%s
                error=None
                status=DONE
                tablespaces=None
                %s
                """.formatted(
                start.group(2), start.group(1), TIME.format(Instant.now()), stop.group(2), stop.group(1), ofServer);
        Unchecked.get(() -> Files.move(
                Files.writeString(base.resolve(".part"), info),
                base.resolve("backup.info"),
                java.nio.file.StandardCopyOption.ATOMIC_MOVE));
        return id;
    }

    /** A standby archives no such file. Its backup ends where its replay had come to. */
    private static String ofStandby(Server server, Path backup) {
        String label = Server.tool("tar", "-xOf", backup.resolve("data.tar").toString(), "backup_label")
                .orThrow();
        return label + server.sql("postgres", """
                select format('STOP WAL LOCATION: %s (file %s)', lsn, upper(lpad(to_hex(timeline_id), 8, '0')
                  || lpad(to_hex(segment / 4096), 8, '0') || lpad(to_hex(segment % 4096), 8, '0')))
                from pg_last_wal_replay_lsn() lsn, pg_control_checkpoint(),
                  lateral (select ((lsn - '0/0')::bigint - 1) >> 20 as segment) numbered
                """).get(0);
    }

    /** The file in which PostgreSQL has archived where the backup in that folder began and ended. */
    static String history(Storage.Location archive, Path backup) {
        return Server.tool("sh", "-ec", """
            first=$(tar -xOf "$0/data.tar" backup_label | sed -n 's/^START WAL.*file \\(.*\\))/\\1/p')
            gzip -dcf "$1"/wals/*/$first.*.backup*
            """, backup.toString(), archive.folder().toString())
                .orThrow();
    }

    /** The folder of the backup that the plugin would take. */
    static Path chooseBase(Storage.Location from, String backupId, String targetTime) {
        Instant target = targetTime == null ? Instant.MAX : Instant.parse(targetTime);
        return Stream.ofNullable(from.folder().resolve("base").toFile().listFiles())
                .flatMap(Stream::of)
                .map(File::toPath)
                .filter(base -> endOf(base)
                        .filter(end -> backupId != null ? base.endsWith(backupId) : end.isBefore(target))
                        .isPresent())
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> new IllegalStateException(
                        backupId == null
                                ? "ERROR: no target backup found"
                                : "ERROR: no backup found with ID " + backupId));
    }

    private static Optional<Instant> endOf(Path base) {
        Path info = base.resolve("backup.info");
        List<String> lines = Files.exists(info) ? Unchecked.get(() -> Files.readAllLines(info)) : List.of();
        return lines.stream()
                .filter(line -> line.startsWith("end_time=") && lines.contains("status=DONE"))
                .map(line -> TIME.parse(line.substring("end_time=".length()), Instant::from))
                .findFirst();
    }
}
