package com.example.tenant.history;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the running database calls its tables, schemas and databases. WAL has only their numbers. */
final class Catalog {
    private static final int PG_CLASS = 1259;

    /** Prints one JSON array for each table. A database that the owner may not connect to is left out. */
    private static final String SCRIPT = """
            run() { psql -XAtq -v ON_ERROR_STOP=1 -c "$1"; }
            databases=$(run "select datname from pg_database where datallowconn and has_database_privilege(oid, 'connect')") || exit 1
            printf '%s\\n' "$databases" | while IFS= read -r PGDATABASE; do
              export PGDATABASE
              run "select jsonb_build_array(d.oid::int, datname, n.oid::int, nspname, c.oid::int, relname,
                  pg_relation_filenode(c.oid)::int, relkind)
                from pg_class c join pg_namespace n on n.oid = relnamespace, pg_database d
                where datname = current_database() and relkind in ('r', 'm', 't') and (c.oid >= 16384 or c.oid = 1259)
                union all select jsonb_build_array(d.oid::int, datname, n.oid::int, nspname)
                from pg_namespace n, pg_database d where datname = current_database()"
            done
            """;

    private final Map<Integer, String> databases = new HashMap<>();
    private final Map<List<Integer>, String> schemas = new HashMap<>();
    private final Map<List<Integer>, Relation> byOid = new HashMap<>();
    private final Map<RecordParts.DataFile, Relation> byFile = new HashMap<>();

    /** From the script's output. */
    Catalog(String output) {
        output.lines()
                .filter(line -> line.startsWith("[") && line.endsWith("]"))
                .map(line -> Json.read(line, JsonNode.class))
                .forEach(row -> {
                    int database = row.path(0).asInt();
                    databases.put(database, row.path(1).asText());
                    schemas.put(
                            List.of(database, row.path(2).asInt()), row.path(3).asText());
                    if (row.has(7)) {
                        var relation = new Relation(
                                database,
                                row.get(4).asInt(),
                                row.get(5).asText(),
                                row.get(2).asInt(),
                                row.get(6).asInt(),
                                row.get(7).asText().charAt(0));
                        byOid.put(List.of(database, relation.oid()), relation);
                        byFile.put(relation.file(), relation);
                    }
                });
    }

    static String script() {
        return SCRIPT;
    }

    Optional<Relation> withFile(RecordParts.DataFile file) {
        return Optional.ofNullable(byFile.get(file));
    }

    Optional<Relation> withOid(int database, int oid) {
        return Optional.ofNullable(byOid.get(List.of(database, oid)));
    }

    boolean isPgClass(RecordParts.DataFile file) {
        return file.node() == PG_CLASS
                || withFile(file).filter(relation -> relation.oid() == PG_CLASS).isPresent();
    }

    String database(int oid) {
        return databases.getOrDefault(oid, "(database " + Integer.toUnsignedString(oid) + ")");
    }

    String nameOf(Relation table) {
        return database(table.database()) + "."
                + schemas.getOrDefault(
                        List.of(table.database(), table.schema()),
                        "(schema " + Integer.toUnsignedString(table.schema()) + ")")
                + "." + table.name();
    }
}
