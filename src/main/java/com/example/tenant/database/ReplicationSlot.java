package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Sql;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A replication slot that another environment's subscription has created. It is recorded on the publisher's Cluster,
 * because it outlives the subscriber's entry in the Tenant.
 *
 * @param subscriber the UID of the Cluster that subscribed, if that Cluster existed
 * @param seenInUse false if the slot was idle when first recorded; limiting it could then discard WAL at an upgrade
 */
public record ReplicationSlot(
        String name,
        String database,
        String environment,
        String namespace,
        @Nullable String subscriber,
        boolean seenInUse) {
    public static final String CAP = "max_slot_wal_keep_size";
    private static final BigDecimal FOUR_MEBIBYTES = BigDecimal.valueOf(4L << 20);

    /** Empty if the subscription uses a slot that someone else created, or no slot. */
    public static Optional<ReplicationSlot> of(
            EnvironmentId subscriber, @Nullable Cluster cluster, Sql.SubscriptionEntry entry, boolean inUse) {
        Map<String, String> options = Optionals.orEmpty(entry.parameters());
        boolean made = Stream.of("create_slot", "connect")
                .noneMatch(option -> options.getOrDefault(option, "true").matches("(?i)false|off|0"));
        return Optional.of(new ReplicationSlot(
                        options.getOrDefault("slot_name", entry.name()),
                        requireNonNullElse(entry.publicationDBName(), entry.dbname()),
                        subscriber.environment(),
                        subscriber.namespace(),
                        cluster == null ? null : cluster.getMetadata().getUid(),
                        inUse))
                .filter(slot -> made);
    }

    /** An unparsable annotation reads as empty, so it is rebuilt from the current subscriptions. */
    public static List<ReplicationSlot> recordedOn(Cluster publisher) {
        return Json.readLenient(MetadataKeys.annotation(publisher, MetadataKeys.SLOTS), ReplicationSlot[].class)
                .map(List::of)
                .orElse(List.of());
    }

    /** Whether this Cluster has the slot's subscription. A rewind keeps it; a restore of other data does not. */
    public boolean isUsableBy(Cluster cluster) {
        return namespace.equals(cluster.getMetadata().getNamespace())
                && (subscriber == null
                        || subscriber.equals(cluster.getMetadata().getUid())
                        || (MetadataKeys.annotation(cluster, MetadataKeys.RESTORED_FROM) != null
                                && MetadataKeys.annotation(cluster, MetadataKeys.COPY) == null
                                && !BootstrapPlan.isFromOutside(cluster)));
    }

    /** A quarter of the size of the volume that has the WAL. */
    public static String capFor(Quantity volume) {
        return Quantities.value(volume).divideToIntegralValue(FOUR_MEBIBYTES).toBigInteger() + "MB";
    }
}
