package com.example.tenant.history;

/** A row of pg_class. {@code schema} is an OID, and {@code kind} its relkind, or t for a temporary table. */
record Relation(int database, int oid, String name, int schema, int node, char kind) {
    private static final int FIRST_USER_OID = 16_384;

    /** Whether it is a user's table or materialized view. A rewrite goes through a table named pg_temp_ and a number. */
    boolean isTable() {
        return (kind == 'r' || kind == 'm') && isOfUser(oid) && !name.matches("pg_temp_[0-9]+");
    }

    static boolean isOfUser(int oid) {
        return Integer.compareUnsigned(oid, FIRST_USER_OID) >= 0;
    }

    RecordParts.DataFile file() {
        return new RecordParts.DataFile(database, node);
    }
}
