package com.example.tenant.history;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.Names;
import com.example.tenant.store.Buckets;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.Utils;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a worker's share of the queries, a few at a time and one for each namespace, and deletes the old ones. */
@Shell
public final class HistoryQueries implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryQueries.class);
    private static final int THREADS = 2;

    /** The workers run meanwhile, so the next question of the same incident is answered at once. */
    private static final Duration KEPT = Duration.ofMinutes(15);

    private final Kube kube;
    private final Buckets buckets;
    private final StoreSecrets secrets;
    private final ExecutorService threads =
            Executors.newFixedThreadPool(THREADS, Utils.daemonThreadFactory(HistoryQueries.class));

    /** By namespace, the query that is being answered. */
    private final Map<String, String> busy = new ConcurrentHashMap<>();

    public HistoryQueries(Kube kube, Buckets buckets, StoreSecrets secrets) {
        this.kube = kube;
        this.buckets = buckets;
        this.secrets = secrets;
    }

    /** Returns at once. */
    public void advance(Predicate<String> isOwnNamespace) {
        kube.caches()
                .each(HistoryQuery.class)
                .filter(query -> isOwnNamespace.test(query.getMetadata().getNamespace()))
                .forEach(query -> {
                    HistoryQuery.Answer answer = query.getStatus();
                    if (answer == null || answer.phase() == HistoryQuery.Phase.READING) {
                        if (busy.putIfAbsent(query.getMetadata().getNamespace(), query.uid()) == null) {
                            threads.execute(() -> answer(query));
                        }
                    } else if (kube.now()
                            .isAfter(requireNonNullElse(Times.instant(answer.at()), Instant.EPOCH)
                                    .plus(KEPT))) {
                        kube.remover().discard(query);
                    }
                });
    }

    private void answer(HistoryQuery query) {
        try {
            write(query, new HistoryQuery.Answer(HistoryQuery.Phase.READING, Times.stamp(kube.now()), null, null));
            write(query, answerOrCause(query));
        } catch (KubernetesClientException e) {
            LOG.info("{} is not answered: {}", ObjectRef.of(query), Messages.printable(Messages.cause(e)));
        } finally {
            busy.remove(query.getMetadata().getNamespace());
        }
    }

    /** A store's own words are for the platform team, since they can name its buckets and keys. */
    private HistoryQuery.Answer answerOrCause(HistoryQuery query) {
        try {
            return new HistoryReader(
                            kube,
                            () -> kube.caches()
                                            .get(
                                                    HistoryQuery.class,
                                                    query.getMetadata().getNamespace(),
                                                    query.name())
                                    != null,
                            buckets,
                            secrets,
                            query)
                    .answer();
        } catch (RuntimeException e) {
            LOG.warn("{} failed: {}", ObjectRef.of(query), Messages.printable(Messages.cause(e)));
            String cause = e instanceof Problem problem && problem.reason() == Reason.INVALID_INPUT
                    ? problem.getMessage()
                    : "the WAL archive cannot be read; the log of the Deployment " + Names.VAULT_WORKERS + " says why";
            return new HistoryQuery.Answer(HistoryQuery.Phase.FAILED, Times.stamp(kube.now()), List.of(cause), null);
        }
    }

    private void write(HistoryQuery query, HistoryQuery.Answer answer) {
        kube.writer().patchStatus(query, Json.object().set("status", Json.tree(answer)));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
