package com.example.tenant.database;

import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Subscription;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Delays creating a Subscription until its publication has a table. */
@Shell
public record SubscriptionStart(Kube kube, QueryJobs queryJobs) {
    /** The Subscriptions that exist, and those that may be made now. */
    List<Subscription> startable(ReconcileContext context, DatabaseSettings settings, Cluster cluster) {
        String namespace = settings.namespace();
        List<ExternalClusters> publishers = Replication.publishers(settings, context.environments());
        List<Subscription> desired = Replication.subscriptions(settings);
        List<Subscription> startable = new ArrayList<>();
        List<Job> asked = new ArrayList<>();
        for (int i = 0; i < desired.size(); i++) {
            Subscription subscription = desired.get(i);
            Sql.SubscriptionEntry entry = settings.subscriptions().get(i);
            ExternalClusters publisher = publishers.get(i);
            String name = subscription.getMetadata().getName();
            if (kube.caches().get(Subscription.class, namespace, name) != null) {
                startable.add(subscription);
            } else if (!settings.hibernated()) {
                context.attempt(ConditionType.REPLICATION, namespace, () -> {
                    var answer = new QueryJobs.QueryJobResult(false, null);
                    if (QueryJobs.canRunJobs(cluster) && isUp(context, entry.source())) {
                        Job job =
                                ReplicationJobs.awaitTables(settings.id(), cluster, publisher, entry.publicationName());
                        asked.add(job);
                        answer = queryJobs.runOrPoll(context, job, QueryJobs.RETRY);
                    }
                    if (answer.succeeded()) {
                        startable.add(subscription);

                    } else {
                        context.add(namespace, waiting(entry, answer.failure()));
                    }
                });
            }
        }
        context.attempt(
                ConditionType.REPLICATION,
                namespace,
                () -> queryJobs.prune(namespace, ReplicationJobs.AWAIT_TABLES, asked));
        return startable;
    }

    private static Finding waiting(Sql.SubscriptionEntry entry, @Nullable String failure) {
        return failure != null
                ? Finding.failed(
                        ConditionType.REPLICATION,
                        Reason.PUBLISHER_UNREACHABLE,
                        "the subscription " + entry.name() + " cannot read its publisher: " + failure)
                : Finding.pending(
                        ConditionType.REPLICATION,
                        Reason.AWAITING_TABLES,
                        "the subscription " + entry.name() + " starts once the publication " + entry.publicationName()
                                + " has a table; create the tables here first, then at the publisher");
    }

    private boolean isUp(ReconcileContext context, Sql.Publisher source) {
        return source.environment() == null
                || context.environments().stream()
                        .filter(sibling -> sibling.name().equals(source.environment()))
                        .flatMap(sibling ->
                                kube.caches().find(Cluster.class, sibling.namespace(), sibling.clusterName()).stream())
                        .map(ClusterFacts::of)
                        .anyMatch(publisher -> publisher.everHadPrimary() && !publisher.hibernated());
    }
}
