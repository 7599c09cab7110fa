package com.example.tenant.standin;

import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real PostgreSQL that archives to a bucket, with no Kubernetes around it. */
public final class PlainDatabase implements AutoCloseable {
    private final Storage storage;
    private final Storage.FolderBucket bucket;
    private final Cluster plain = Json.as(Map.of("spec", Map.of("postgresql", Map.of())), Cluster.class);
    private final Postgres postgres;
    private final Storage.Location archive;

    public PlainDatabase(Storage storage, Storage.FolderBucket bucket, String serverName) {
        this.storage = storage;
        this.bucket = bucket;
        archive = location(serverName);
        postgres = new Postgres(storage.folder().resolve(serverName), archive);
        postgres.initialize();
        postgres.startPrimary(plain);
    }

    private Storage.Location location(String serverName) {
        return new Storage.Location(bucket, bucket.folder().resolve(serverName), true, true, false);
    }

    public List<String> sql(String statement) {
        return postgres.primary.sql("postgres", statement);
    }

    public String backUp() {
        return postgres.backUp();
    }

    /** Begins the next timeline. */
    public void promote() {
        postgres.primary.stop(true);
        postgres.primary.write("standby.signal", "");
        postgres.startPrimary(plain);
        sql("select pg_promote()");
    }

    /** The query's answer after a restore from another folder of the bucket, or empty if PostgreSQL does not start. */
    public Optional<List<String>> restored(String serverName, String backupId, String targetLsn, String query) {
        var copy =
                new Postgres(storage.folder().resolve(serverName + "-" + backupId + "-" + (targetLsn != null)), null);
        try {
            copy.restore(
                    null,
                    location(serverName),
                    Json.object().put("backupID", backupId).put("targetLSN", targetLsn),
                    100);
            copy.startPrimary(plain);
            return Optional.of(copy.primary.sql("postgres", query));
        } catch (IllegalStateException failed) {
            return Optional.empty();
        } finally {
            copy.destroy();
        }
    }

    @Override
    public void close() {
        postgres.destroy();
    }
}
