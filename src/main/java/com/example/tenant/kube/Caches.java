package com.example.tenant.kube;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.Problem;
import com.example.tenant.model.StoreAddress;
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

/** The caches of every kind that the operator reads. Those of optional kinds come and go with their CRDs. */
public final class Caches implements View, AutoCloseable {
    /** An object that appeared, changed or went. {@code own} marks the echo of the operator's own write. */
    public record Change(HasMetadata object, boolean deleted, boolean own) {}

    private final KubernetesClient client;
    private final String operatorNamespace;
    private final Consumer<Change> listener;
    private final Map<Class<?>, KindCache<?>> started = new ConcurrentHashMap<>();
    private final Map<Class<?>, CompletableFuture<Void>> synced = new ConcurrentHashMap<>();
    private final KindCache<Secret> sourceSecrets;

    public Caches(KubernetesClient client, String operatorNamespace, Consumer<Change> listener) {
        this.client = client;
        this.operatorNamespace = operatorNamespace;
        this.listener = listener;
        this.sourceSecrets = new KindCache<>(Watched.SOURCE_SECRETS, client, operatorNamespace, listener);
    }

    /** Returns once every kind that is served has been listed. */
    public void start() {
        CompletableFuture<Void> secrets = sourceSecrets.start();
        Watched.REQUIRED.forEach(kind -> start(kind, listener, () -> {}));
        start(Watched.CRDS, this::crdChanged, () -> {});
        // The list of CRDs starts the optional kinds, so it must be in before the others are waited for.
        requireNonNull(synced.get(CrdSummary.class)).join();
        secrets.join();
        List.copyOf(synced.values()).forEach(CompletableFuture::join);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A list that fails is retried, so there is no failure to handle.
    private void start(Watched<?> kind, Consumer<Change> changes, Runnable whenListed) {
        KindCache<?> cache = new KindCache<>(kind, client, operatorNamespace, changes);
        started.put(kind.type(), cache);
        CompletableFuture<Void> listed = cache.start();
        synced.put(kind.type(), listed);
        listed.thenRun(whenListed);
    }

    private void crdChanged(Change change) {
        for (Watched<?> kind : Watched.OPTIONAL) {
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

    /** The kinds whose caches may be falling behind. */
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
                    "CrdMissing",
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

    @Override
    public <T extends HasMetadata> List<T> in(Class<T> type, String namespace) {
        return cache(type).map(cache -> cache.in(namespace)).orElse(List.of());
    }

    /** The owner is a tenant's name; for RestoreDrills an archive's, and for what a drill made, the drill's UID. */
    @Override
    public <T extends HasMetadata> List<T> of(Class<T> type, String owner) {
        return cache(type).map(cache -> cache.of(owner)).orElse(List.of());
    }

    public <T extends HasMetadata> List<T> all(Class<T> type) {
        return cache(type).map(KindCache::all).orElse(List.of());
    }

    public List<TenantArchive> archivesStoredAt(Predicate<StoreAddress> address) {
        return cache(TenantArchive.class).orElseThrow().storedAt(address);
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
