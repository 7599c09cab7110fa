package com.example.tenant.rig;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.naming.MetadataKeys;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/** Somewhere that tenants' databases run: the stand-in with real PostgreSQL, or real CloudNativePG. */
public interface Platform {
    Kubectl kubectl();

    KubernetesClient admin();

    String image();

    /** That of a later major version. */
    String laterImage();

    /** A bucket of its own for one scenario. */
    Bucket bucket(String name);

    /** The same on another server, whose key is {@link Bucket#SECOND_KEY}. Workers run from then on. */
    Bucket secondBucket(String name);

    /** The loopback port that leads to a Service's PostgreSQL. */
    int portOf(String namespace, String service);

    /** Runs a script in the root of a claim's volume, and returns what it printed. */
    String onVolume(String namespace, String claim, String script);

    /** Something for which the exported archives are all that is known. Closing it ends it. */
    Elsewhere elsewhere(List<TenantArchive> exported);

    /** Deletes an archive as a person who means it would. */
    default void forget(TenantArchive archive) {
        kubectl()
                .run(
                        "annotate",
                        "tenantarchive",
                        archive.getMetadata().getName(),
                        MetadataKeys.PREFIX + "allow-delete=true");
        admin().resource(archive).delete();
    }

    /** Notes an object that must be removed afterwards, where the cluster outlives the run. */
    default void created(HasMetadata object) {}

    /** Empty where the cluster cannot take volume snapshots. */
    Optional<Snapshots> snapshots();

    /** Whether the storage system has its bytes. */
    boolean snapshotExists(Seal.Snapshot snapshot);

    record Snapshots(String storageClass, JsonNode snapshotClass) {}

    record Elsewhere(Platform platform, Runnable end) implements AutoCloseable {
        @Override
        public void close() {
            end.run();
        }
    }

    interface Bucket {
        String ACCESS_KEY = "scenario-access";
        String SECRET_KEY = "scenario-secret";
        String SECOND_KEY = "second-secret";

        String endpoint();

        /** The same store, as this machine reaches it. */
        String localEndpoint();

        void setReachable(boolean reachable);

        /** Runs a script in the folder that holds the files of s3://backups/. */
        String shell(String script);
    }

    /** The name of a storage class that is not the default. */
    String otherStorageClass();

    /** Workers run from then on. */
    void startWorker();
}
