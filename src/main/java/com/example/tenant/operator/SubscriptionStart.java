package com.example.tenant.operator;

import com.example.tenant.api.Sql;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.postgres.Replication;
import com.example.tenant.postgres.ReplicationJobs;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Subscription;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a new Subscription back until its publication has a table. */
record SubscriptionStart(Kube kube, Errands errands) {
    /** The Subscriptions that exist, and those that may be made now. */
    List<Subscription> startable(Pass pass, DatabaseSettings settings, Cluster cluster) {
        String namespace = settings.site().namespace();
        List<ExternalClusters> publishers = Replication.publishers(settings, pass.environments);
        List<Subscription> desired = Replication.subscriptions(settings);
        List<Subscription> startable = new ArrayList<>();
        List<Job> asked = new ArrayList<>();
        for (int i = 0; i < desired.size(); i++) {
            Subscription subscription = desired.get(i);
            Sql.SubscriptionEntry entry = settings.subscriptions().get(i);
            ExternalClusters publisher = publishers.get(i);
            if (kube.caches()
                            .get(
                                    Subscription.class,
                                    namespace,
                                    subscription.getMetadata().getName())
                    != null) {
                startable.add(subscription);
            } else if (!settings.hibernated()) {
                pass.attempt(Aspect.REPLICATION, namespace, () -> {
                    var answer = new Errands.Answer(false, null);
                    if (Errands.mayRunBeside(cluster) && isUp(pass, settings, entry.source())) {
                        Job job = ReplicationJobs.awaitTables(
                                settings.site(), cluster, publisher, entry.publicationName());
                        asked.add(job);
                        answer = errands.ask(pass, job, Errands.RETRY);
                    }
                    if (answer.succeeded()) {
                        startable.add(subscription);

                    } else {
                        pass.report.add(waiting(entry, answer.failure()).in(namespace));
                    }
                });
            }
        }
        pass.attempt(
                Aspect.REPLICATION, namespace, () -> errands.prune(namespace, ReplicationJobs.AWAIT_TABLES, asked));
        return startable;
    }

    private static Finding waiting(Sql.SubscriptionEntry entry, @Nullable String failure) {
        return failure != null
                ? Finding.failed(
                        Aspect.REPLICATION,
                        "PublisherUnreachable",
                        "the subscription " + entry.name() + " cannot read its publisher: " + failure)
                : Finding.pending(
                        Aspect.REPLICATION,
                        "AwaitingTables",
                        "the subscription " + entry.name() + " starts once the publication " + entry.publicationName()
                                + " has a table; create the tables here first, then at the publisher");
    }

    private boolean isUp(Pass pass, DatabaseSettings settings, Sql.Publisher source) {
        return source.environment() == null
                || pass.environments.stream()
                        .map(EnvironmentSettings::site)
                        .filter(site -> site.environment().equals(source.environment()))
                        .flatMap(site -> Stream.ofNullable(
                                kube.caches().get(Cluster.class, site.namespace(), settings.clusterName())))
                        .map(ClusterFacts::of)
                        .anyMatch(publisher -> publisher.everHadPrimary() && !publisher.hibernated());
    }
}
