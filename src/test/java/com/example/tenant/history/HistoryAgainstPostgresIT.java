package com.example.tenant.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.HistoryQuerySpecBuilder;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.standin.PlainDatabase;
import com.example.tenant.standin.Storage;
import com.example.tenant.store.ArchivedWal;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Reads the WAL that a real PostgreSQL has written. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HistoryAgainstPostgresIT {
    private final Storage storage = new Storage();
    private final Storage.FolderBucket bucket = storage.bucket("history");
    private final PlainDatabase database = new PlainDatabase(storage, bucket, "db");

    @AfterAll
    void stop() {
        database.close();
        storage.destroy();
    }

    /** Runs each statement as a transaction, and lists the commits since, as "table inserted updated deleted mark". */
    private List<String> historyOf(String table, String... statements) {
        String since = Instant.now().toString();
        Stream.of(statements).forEach(database::sql);
        String segment = database.sql("select pg_walfile_name(pg_switch_wal())").get(0);
        Eventually.holds(
                () -> assertThat(database.sql("select last_archived_wal >= '" + segment + "' from pg_stat_archiver"))
                        .containsExactly("t"));
        String names = Programs.run(
                        List.of("sh", "-c", Catalog.script()),
                        Map.of(
                                "PGHOST",
                                "127.0.0.1",
                                "PGUSER",
                                "postgres",
                                "PGDATABASE",
                                "postgres",
                                "PGPORT",
                                database.sql("show port").get(0)),
                        "")
                .orThrow();
        int major = Integer.parseInt(database.sql("show server_version_num").get(0)) / 10_000;
        var scan = new ArchiveScan(
                "archive",
                true,
                HistoryQuerySpecBuilder.builder().since(since).table(table).build(),
                new Catalog(names),
                major);
        try (Bucket store = LocalStore.open(LocalStore.config(
                "{destinationPath: 's3://backups', endpointURL: '%s', s3Credentials: {accessKeyId: {name: %s}, secretAccessKey: {name: %s}}}",
                bucket.endpoint(), Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY))) {
            assertThat(scan.read(new ArchivedWal(new BarmanFolder(store, "db"), 1 << 20, Instant.EPOCH)))
                    .isEmpty();
        }
        return scan.commits()
                .sorted(Comparator.comparing(commit -> Instant.parse(commit.time())))
                .map(commit -> commit.changes().stream()
                        .map(change -> "%s %d %d %d%s"
                                .formatted(
                                        change.table().replace("postgres.public.", ""),
                                        change.inserted(),
                                        change.updated(),
                                        change.deleted(),
                                        change.mark() == null ? "" : " " + change.mark()))
                        .collect(Collectors.joining(", ")))
                .toList();
    }

    @Test
    void rowsAreCountedOnlyIfTheyWereCommitted() {
        assertThat(historyOf(
                        null,
                        "create table orders (n int primary key, note text); create table lines (n int)",
                        "insert into orders select n, repeat('x', 300) from generate_series(1, 20000) n",
                        "update orders set note = 'y' where n <= 70; delete from orders where n > 19995; insert into lines values (1)",
                        "begin; delete from orders; rollback",
                        "begin; savepoint a; delete from orders; rollback to a; savepoint b; insert into lines values (2), (3); release b; commit",
                        "insert into orders values (1, 'again') on conflict do nothing",
                        "insert into orders select 0, string_agg(md5(n::text), '') from generate_series(1, 60000) n",
                        "copy lines from program 'seq 500'"))
                .containsExactly(
                        "orders 20000 0 0",
                        "orders 0 70 5, lines 1 0 0",
                        "lines 2 0 0",
                        "orders 1 0 0",
                        "lines 500 0 0");
    }

    @Test
    void aTableKeepsItsNameThroughTruncationsRewritesAndItsDrop() {
        assertThat(historyOf(
                        null,
                        "create table \"Gone \"\"now\"\"\" as select 1 n",
                        "checkpoint",
                        "truncate \"Gone \"\"now\"\"\"",
                        "insert into \"Gone \"\"now\"\"\" values (2), (3)",
                        "vacuum full \"Gone \"\"now\"\"\"",
                        "create temporary table scratch as select 1",
                        "update \"Gone \"\"now\"\"\" set n = 4",
                        "drop table \"Gone \"\"now\"\"\""))
                .containsExactly(
                        "Gone \"now\" 1 0 0",
                        "Gone \"now\" 0 0 0 TRUNCATED",
                        "Gone \"now\" 2 0 0",
                        "Gone \"now\" 0 2 0",
                        "Gone \"now\" 0 0 0 DROPPED");
    }

    @Test
    void commitsAreFoundOnBothSidesOfAFailoverAndByTheirTable() {
        database.sql("create schema shop; create table shop.items (n int); create table other_items (n int)");
        database.promote();
        assertThat(historyOf(
                        "items",
                        "insert into shop.items values (1); insert into other_items values (1)",
                        "insert into other_items values (2)"))
                .containsExactly("postgres.shop.items 1 0 0");
    }

    @Test
    void ofTooManyCommitsTheLargestAreKept() {
        List<String> found = historyOf(
                "busy",
                "create table busy (n int)",
                "insert into busy select generate_series(1, 9)",
                "do $$ begin for n in 1..300 loop insert into busy values (n); commit; end loop; end $$");
        assertThat(found).hasSize(HistoryQuery.MAX_COMMITS + 1).startsWith("busy 9 0 0");
    }
}
