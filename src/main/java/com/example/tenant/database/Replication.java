package com.example.tenant.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.PublicationSpec;
import io.cnpg.postgresql.v1.Subscription;
import io.cnpg.postgresql.v1.SubscriptionSpec;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Publications, Subscriptions and the external clusters that the latter connect to. */
public final class Replication {
    private Replication() {}

    public static List<Publication> publications(DatabaseSettings settings) {
        return settings.publications().stream()
                .map(entry -> {
                    var publication = new Publication();
                    boolean allTables = entry.target().objects() == null;
                    publication.setMetadata(metadata(settings, entry.name(), entry.dbname(), allTables));
                    publication.setSpec(Json.as(entry, PublicationSpec.class));
                    publication.getSpec().setCluster(new LocalObjectReference(settings.clusterName()));
                    publication.getSpec().setPublicationReclaimPolicy(Cnpg.RETAIN);
                    return publication;
                })
                .toList();
    }

    public static List<Subscription> subscriptions(DatabaseSettings settings) {
        return settings.subscriptions().stream()
                .map(entry -> {
                    var subscription = new Subscription();
                    subscription.setMetadata(metadata(settings, entry.name(), entry.dbname(), false));
                    subscription.setSpec(Json.as(Json.tree(entry).without("source"), SubscriptionSpec.class));
                    subscription.getSpec().setCluster(new LocalObjectReference(settings.clusterName()));
                    subscription.getSpec().setExternalClusterName(Names.child("publisher", entry.name()));
                    subscription.getSpec().setSubscriptionReclaimPolicy(Cnpg.RETAIN);
                    return subscription;
                })
                .toList();
    }

    /** The name has a hash of the database and allTables, because CNPG makes both fields immutable. */
    private static ObjectMeta metadata(DatabaseSettings settings, String name, String database, boolean allTables) {
        String hash = Hashes.of(database, Boolean.toString(allTables));
        return settings.id().metadata(Names.child(settings.clusterName(), name) + "-" + hash, Component.DATABASE);
    }

    public static List<ExternalClusters> publishers(DatabaseSettings settings, List<EnvironmentSettings> siblings) {
        return settings.subscriptions().stream()
                .map(entry -> {
                    Sql.Publisher source = entry.source();
                    Map<String, String> connection = new TreeMap<>();
                    connection.put("dbname", requireNonNullElse(entry.publicationDBName(), entry.dbname()));
                    connection.put("port", String.valueOf(requireNonNullElse(source.port(), Cnpg.PORT)));
                    connection.put("sslmode", requireNonNullElse(source.sslmode(), "require"));
                    var external = new ExternalClusters();
                    if (source.environment() != null) {
                        EnvironmentSettings sibling = publisher(settings, source.environment(), siblings);
                        connection.put("host", sibling.clusterName() + "-rw." + sibling.namespace() + ".svc");
                        connection.put("user", Sql.REPLICATOR);
                        external.setPassword(
                                new SecretKeySelector("password", passwordCopy(settings, source.environment()), null));
                    } else {
                        connection.put("host", requireNonNull(source.host()));
                        connection.put("user", requireNonNull(source.user()));
                        external.setPassword(Json.as(requireNonNull(source.password()), SecretKeySelector.class));
                    }
                    external.setName(Names.child("publisher", entry.name()));
                    external.setConnectionParameters(connection);
                    return external;
                })
                .toList();
    }

    /** The hosts of external publishers, whose slots the operator can neither limit nor drop. */
    public static List<String> externalPublishers(Cluster subscriber) {
        return Optionals.orEmpty(subscriber.getSpec().getExternalClusters()).stream()
                .filter(external -> external.getName().startsWith("publisher-"))
                .map(external -> Optionals.orEmpty(external.getConnectionParameters()))
                .filter(connection -> !Sql.REPLICATOR.equals(connection.get("user")))
                .flatMap(connection -> Stream.ofNullable(connection.get("host")))
                .distinct()
                .toList();
    }

    /** The sibling environments that this one subscribes to. */
    public static List<EnvironmentSettings> publishingSiblings(
            DatabaseSettings settings, List<EnvironmentSettings> siblings) {
        return settings.subscriptions().stream()
                .flatMap(entry -> Stream.ofNullable(entry.source().environment()))
                .distinct()
                .map(name -> publisher(settings, name, siblings))
                .toList();
    }

    /** The name of the Secret, in the subscriber's namespace, with the password of a sibling's replicator. */
    public static String passwordCopy(DatabaseSettings settings, String environment) {
        return Names.child(settings.clusterName() + "-publisher", environment);
    }

    private static EnvironmentSettings publisher(
            DatabaseSettings settings, String name, List<EnvironmentSettings> siblings) {
        return siblings.stream()
                .filter(sibling -> sibling.name().equals(name) && !sibling.id().equals(settings.id()))
                .filter(sibling -> sibling.hasDatabase()
                        && !Optionals.orEmpty(sibling.postgres().publications()).isEmpty())
                .findFirst()
                .orElseThrow(() -> new Problem(
                        Reason.PUBLISHER_MISSING,
                        "a subscription names the environment " + name
                                + "; write another environment that has a database with publications"));
    }
}
