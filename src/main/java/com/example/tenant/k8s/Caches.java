package com.example.tenant.k8s;

import static java.util.Objects.requireNonNull;

import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The caches of every kind that the operator reads. An optional kind is cached only while its CRD is installed. */
public final class Caches implements View, AutoCloseable {
    /** An object was created, changed or deleted. {@code own} is true if the operator's own write caused the event. */
    public record Change(HasMetadata object, boolean deleted, boolean own) {}

    private static final CachedKind<CrdSummary> CRDS =
            new CachedKind<>(CrdSummary.class, CachedKind.Selection.ALL, "status");

    private final KubernetesClient client;
    private final Conventions conventions;
    private final List<CachedKind<?>> required;
    private final List<CachedKind<?>> optional;
    private final String operatorNamespace;
    private final Consumer<Change> listener;
    private final Map<Class<?>, KindCache<?>> started = new ConcurrentHashMap<>();
    private final Map<Class<?>, CompletableFuture<Void>> synced = new ConcurrentHashMap<>();
    private final KindCache<Secret> sourceSecrets;

    /**
     * Sends no request until {@link #start} is called.
     *
     * @param ownSecrets which Secrets of the operator's own namespace are cached
     * @param optional kinds whose CRDs may be missing
     */
    public Caches(
            KubernetesClient client,
            Conventions conventions,
            CachedKind.Selection ownSecrets,
            List<CachedKind<?>> required,
            List<CachedKind<?>> optional,
            Consumer<Change> listener) {
        this.conventions = conventions;
        this.required = required;
        this.optional = optional;
        this.client = client;
        this.operatorNamespace = requireNonNull(ownSecrets.namespace());
        this.listener = listener;
        this.sourceSecrets =
                new KindCache<>(new CachedKind<>(Secret.class, ownSecrets, "data"), client, conventions, listener);
    }

    /** Returns once every kind that is served has been listed. */
    public void start() {
        CompletableFuture<Void> secrets = sourceSecrets.start();
        required.forEach(kind -> start(kind, listener, () -> {}));
        start(CRDS, this::crdChanged, () -> {});
        // Listing the CRDs starts the caches of the optional kinds, so wait for that list first.
        requireNonNull(synced.get(CrdSummary.class)).join();
        secrets.join();
        List.copyOf(synced.values()).forEach(CompletableFuture::join);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A list that fails is retried, so there is no failure to handle.
    private void start(CachedKind<?> kind, Consumer<Change> changes, Runnable whenListed) {
        KindCache<?> cache = new KindCache<>(kind, client, conventions, changes);
        started.put(kind.type(), cache);
        CompletableFuture<Void> listed = cache.start();
        synced.put(kind.type(), listed);
        listed.thenRun(whenListed);
    }

    private void crdChanged(Change change) {
        for (CachedKind<?> kind : optional) {
            if (!HasMetadata.getFullResourceName(kind.type())
                    .equals(change.object().getMetadata().getName())) {
                continue;
            }
            boolean served = !change.deleted() && ((CrdSummary) change.object()).established();
            if (served && !started.containsKey(kind.type())) {
                start(kind, listener, () -> listener.accept(change));
            } else if (!served && synced.remove(kind.type()) != null) {
                requireNonNull(started.remove(kind.type())).close();
                listener.accept(change);
            }
        }
    }

    public boolean serves(Class<? extends HasMetadata> type) {
        CompletableFuture<Void> listed = synced.get(type);
        return listed != null && listed.isDone();
    }

    /** The kinds whose watch is down, so that their cache may be stale. */
    public List<String> deadWatches() {
        return Stream.concat(started.entrySet().stream(), Stream.of(Map.entry(Secret.class, sourceSecrets)))
                .filter(cache -> !cache.getValue().isWatching())
                .map(cache -> HasMetadata.getKind(cache.getKey()))
                .toList();
    }

    /** Throws a {@link Problem} that names the CRD if the kind is not served. */
    public void require(Class<? extends HasMetadata> type) {
        if (!serves(type)) {
            throw new Problem(
                    Reason.CRD_MISSING,
                    "the CRD " + HasMetadata.getFullResourceName(type)
                            + " is not installed; install the operator that provides it");
        }
    }

    @SuppressWarnings("unchecked")
    private <T extends HasMetadata> Optional<KindCache<T>> cache(Class<T> type) {
        return Optional.ofNullable((KindCache<T>) started.get(type));
    }

    @Override
    public <T extends HasMetadata> @Nullable T get(Class<T> type, @Nullable String namespace, String name) {
        return cache(type).map(cache -> cache.find(namespace, name)).orElse(null);
    }

    /** Does not decode the object, so an unreadable one counts. */
    public boolean contains(Class<? extends HasMetadata> type, @Nullable String namespace, String name) {
        return cache(type).filter(cache -> cache.contains(namespace, name)).isPresent();
    }

    /** Reads an object again. It is decoded only if it has changed since. */
    public <T extends HasMetadata> Optional<T> reread(Class<T> type, T seen) {
        return cache(type).map(cache -> cache.newestOf(seen));
    }

    /** For reporting that a cluster-scoped object is {@link Unreadable}. Part of it may be missing. */
    public <T extends HasMetadata> Optional<T> findEvenIfUnreadable(Class<T> type, String name) {
        return cache(type).map(cache -> cache.findEvenIfUnreadable(null, name));
    }

    @Override
    public <T extends HasMetadata> List<T> in(Class<T> type, String namespace) {
        return cache(type).map(cache -> cache.in(namespace)).orElse(List.of());
    }

    /** Finds objects by the owner index of their {@link CachedKind}. */
    @Override
    public <T extends HasMetadata> List<T> of(Class<T> type, String owner) {
        return cache(type).map(cache -> cache.of(owner)).orElse(List.of());
    }

    /** Leaves out those that describe another namespace, without decoding them. */
    public <T extends HasMetadata> List<T> of(Class<T> type, String owner, String namespace) {
        return cache(type).map(cache -> cache.of(owner, namespace)).orElse(List.of());
    }

    /** Leaves out those that describe another namespace. */
    public List<String> namesOf(Class<? extends HasMetadata> type, String owner, String namespace) {
        return cache(type).map(cache -> cache.namesOf(owner, namespace)).orElse(List.of());
    }

    /** Does not decode the objects, so the names of unreadable ones are included. */
    public List<String> namesOf(Class<? extends HasMetadata> type, String owner) {
        return cache(type).map(cache -> cache.namesOf(owner)).orElse(List.of());
    }

    /** Does not decode the objects. */
    public List<String> namesIn(Class<? extends HasMetadata> type, String namespace) {
        return cache(type).map(cache -> cache.namesIn(namespace)).orElse(List.of());
    }

    /** The names of all objects of a cluster-scoped kind. Does not decode the objects. */
    public List<String> names(Class<? extends HasMetadata> type) {
        return namesIn(type, "");
    }

    /** Skips unreadable objects. */
    public <T extends HasMetadata> List<T> all(Class<T> type) {
        return each(type).toList();
    }

    /** Like {@link #all}, but decodes one object at a time, for kinds with too many to keep in memory. */
    public <T extends HasMetadata> Stream<T> each(Class<T> type) {
        return cache(type).map(KindCache::each).orElseGet(Stream::empty);
    }

    /** Throws a {@link Problem} that names an unreadable object, for decisions that skipping it could change. */
    public <T extends HasMetadata> List<T> allOrFail(Class<T> type) {
        return cache(type).orElseThrow().allOrFail();
    }

    /** Finds objects by the summary that their {@link CachedKind} defines. */
    public <T extends HasMetadata, S> List<T> where(Class<T> type, Class<S> summary, Predicate<S> matches) {
        return cache(type).orElseThrow().where(value -> matches.test(summary.cast(value)));
    }

    /** The summaries of all objects of the kind. Does not decode the objects. */
    public <S> List<S> summaries(Class<? extends HasMetadata> type, Class<S> summary) {
        return cache(type).map(KindCache::summaries).orElse(List.of()).stream()
                .map(summary::cast)
                .toList();
    }

    /** A Secret of the operator's own namespace. */
    public @Nullable Secret sourceSecret(String name) {
        return sourceSecrets.find(operatorNamespace, name);
    }

    /** Sends a write of the object, and makes its result visible to the next read. */
    <T extends HasMetadata> T write(T object, Supplier<T> request) {
        KindCache<?> cache = started.get(object.getClass());
        return cache == null ? request.get() : cache.write(object, request);
    }

    @Override
    public void close() {
        sourceSecrets.close();
        started.values().forEach(KindCache::close);
    }
}
