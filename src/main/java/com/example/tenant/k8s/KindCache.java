package com.example.tenant.k8s;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cache of one kind. Objects are kept as trimmed JSON, a tenth of their size on the heap, and every read returns a
 * fresh copy. The operator's own writes are visible at once, before the watch reports them. Reading an unreadable
 * object throws, so that it is never mistaken for an absent one; only {@link #each} skips it.
 */
final class KindCache<T extends HasMetadata> implements ItemStore<T>, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KindCache.class);
    private static final long PAGE = 250;

    /** It repeats the whole object, so it is not cached. */
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    @SuppressWarnings("ArrayRecordComponent") // Entries are compared by identity, and the bytes are never changed.
    private record Entry(
            byte[] json,
            long version,
            @Nullable String owner,
            @Nullable String subject,
            @Nullable Object summary) {}

    private final Class<T> type;
    private final CachedKind<T> kind;
    private final Projection projection;
    private final Conventions conventions;
    private final Consumer<Caches.Change> listener;
    private final ConcurrentSkipListMap<String, Entry> watched = new ConcurrentSkipListMap<>();
    private final ConcurrentSkipListMap<String, Entry> written = new ConcurrentSkipListMap<>();
    /** "owner key" entries, for cluster-scoped kinds. Namespaced objects are found by their key's prefix. */
    private final ConcurrentSkipListSet<String> byOwner = new ConcurrentSkipListSet<>();

    private final Map<String, AtomicReference<@Nullable T>> inFlight = new ConcurrentHashMap<>();
    private final SharedIndexInformer<T> informer;

    KindCache(CachedKind<T> kind, KubernetesClient client, Conventions conventions, Consumer<Caches.Change> listener) {
        this.type = kind.type();
        this.kind = kind;
        this.projection = kind.projection();
        this.conventions = conventions;
        this.listener = change -> {
            try {
                listener.accept(change);
            } catch (RuntimeException e) {
                // If this reached the informer, it would fail every list that contains this object.
                LOG.error("A change of {} {} could not be handled", type.getSimpleName(), keyOf(change.object()), e);
            }
        };
        // The client parses a watch event twice if its kind is not registered.
        client.getKubernetesSerialization().registerKubernetesResource(type);
        this.informer = kind.select(client)
                .withLimit(type == CrdSummary.class ? PAGE / 10 : PAGE)
                .runnableInformer(0);
    }

    /** Completes after the first list. A failed list is retried until it succeeds. */
    CompletableFuture<Void> start() {
        return informer.removeNamespaceIndex()
                .itemStore(this)
                .exceptionHandler((started, failure) -> true)
                .start()
                .toCompletableFuture();
    }

    boolean isWatching() {
        return informer.isWatching();
    }

    @Override
    public void close() {
        informer.stop();
    }

    /** The watch often reports a write before the response arrives, so that event is deferred until the response. */
    <W extends HasMetadata> W write(HasMetadata object, Supplier<W> request) {
        String key = keyOf(object);
        var deferred = new AtomicReference<@Nullable T>();
        inFlight.put(key, deferred);
        String version = null;
        try {
            W answer = request.get();
            version = answer.getMetadata().getResourceVersion();
            remember(answer);
            return answer;
        } finally {
            inFlight.remove(key, deferred);
            T changed = deferred.get();
            if (changed != null) {
                boolean own = changed.getMetadata().getResourceVersion().equals(version);
                listener.accept(new Caches.Change(changed, false, own));
            }
        }
    }

    private void remember(HasMetadata object) {
        String key = keyOf(object);
        Entry seen = watched.get(key);
        if (seen == null || seen.version() < versionOf(object)) {
            Entry entry = entry(object);
            written.put(key, entry);
            index(key, entry);
        }
    }

    private static long versionOf(HasMetadata object) {
        return Long.parseLong(object.getMetadata().getResourceVersion());
    }

    private static String keyOf(HasMetadata object) {
        return key(
                object.getMetadata().getNamespace(),
                requireNonNullElse(object.getMetadata().getName(), ""));
    }

    @Nullable
    T findEvenIfUnreadable(@Nullable String namespace, String name) {
        return read(key(namespace, name));
    }

    @Nullable
    T find(@Nullable String namespace, String name) {
        T object = findEvenIfUnreadable(namespace, name);
        return object == null ? null : readable(object);
    }

    boolean contains(@Nullable String namespace, String name) {
        return newest(key(namespace, name)) != null;
    }

    @Nullable
    T newestOf(T seen) {
        Entry newest = newest(keyOf(seen));
        return newest == null ? null : newest.version() == versionOf(seen) ? seen : readable(decode(newest));
    }

    List<T> in(String namespace) {
        return read(keys(namespace + "/")).stream().map(this::readable).toList();
    }

    Stream<T> each() {
        return keys("").stream()
                .flatMap(key -> Stream.ofNullable(read(key)))
                .filter(object -> conventions.toleratesUnreadable(object) || !Unreadable.isPartial(object));
    }

    List<T> allOrFail() {
        return read(keys("")).stream().map(this::readable).toList();
    }

    List<String> namesIn(String namespace) {
        return keys(namespace + "/").stream()
                .map(key -> key.substring(namespace.length() + 1))
                .toList();
    }

    List<String> namesOf(String owner) {
        String prefix = owner + " " + key(null, "");
        return byOwner.subSet(prefix, prefix + Character.MAX_VALUE).stream()
                .map(indexed -> indexed.substring(prefix.length()))
                .toList();
    }

    List<String> namesOf(String owner, String namespace) {
        return namesOf(owner).stream()
                .filter(name -> {
                    Entry entry = newest(key(null, name));
                    return entry != null
                            && (entry.subject() == null || entry.subject().equals(namespace));
                })
                .toList();
    }

    List<T> of(String owner) {
        return owned(owner, namesOf(owner));
    }

    List<T> of(String owner, String namespace) {
        return owned(owner, namesOf(owner, namespace));
    }

    private List<T> owned(String owner, List<String> names) {
        return read(names.stream().map(name -> key(null, name)).toList()).stream()
                .filter(object -> owner.equals(kind.owner().apply(object)))
                .map(this::readable)
                .toList();
    }

    List<Object> summaries() {
        return keys("").stream()
                .flatMap(key -> Stream.ofNullable(newest(key)))
                .flatMap(entry -> Stream.ofNullable(entry.summary()))
                .toList();
    }

    /** Decodes only the objects that match. */
    List<T> where(Predicate<Object> summary) {
        return keys("").stream()
                .flatMap(key -> Stream.ofNullable(newest(key)))
                .filter(entry -> entry.summary() != null && summary.test(entry.summary()))
                .map(this::decode)
                .toList();
    }

    private Collection<String> keys(String prefix) {
        Set<String> keys = new TreeSet<>();
        // Not addAll: it reads a sorted set's size first and copies that many, even if the set changes meanwhile.
        written.subMap(prefix, prefix + Character.MAX_VALUE).keySet().forEach(keys::add);
        watched.subMap(prefix, prefix + Character.MAX_VALUE).keySet().forEach(keys::add);
        return keys;
    }

    private List<T> read(Collection<String> keys) {
        return keys.stream().flatMap(key -> Stream.ofNullable(read(key))).toList();
    }

    private @Nullable T read(String key) {
        Entry newest = newest(key);
        return newest == null ? null : decode(newest);
    }

    private @Nullable Entry newest(String key) {
        Entry own = written.get(key);
        if (own != null
                && own.version() <= Long.parseLong(requireNonNullElse(informer.lastSyncResourceVersion(), "0"))) {
            // The watch has passed this write, so its copy is at least as new, or the object has been deleted.
            written.remove(key, own);
            own = null;
        }
        Entry seen = watched.get(key);
        return own == null || (seen != null && seen.version() >= own.version()) ? seen : own;
    }

    private T decode(Entry entry) {
        T object = Json.read(entry.json(), type);
        object.getMetadata().setResourceVersion(Long.toString(entry.version()));
        return object;
    }

    private Entry entry(HasMetadata stored) {
        T object = type.cast(stored);
        if (Optionals.orEmpty(object.getMetadata().getAnnotations()).containsKey(LAST_APPLIED)) {
            object = Json.copy(object);
            object.getMetadata().getAnnotations().remove(LAST_APPLIED);
        }
        return new Entry(
                projection.write(object),
                versionOf(object),
                kind.owner().apply(object),
                kind.subject().apply(object),
                kind.summary().apply(object));
    }

    private T readable(T object) {
        return Unreadable.require(object, conventions.toleratesUnreadable(object));
    }

    private void index(String key, Entry entry) {
        if (entry.owner() != null) {
            byOwner.add(entry.owner() + " " + key);
        }
    }

    /** The operator's own write may be ahead of the watch, and may have given the object that owner again. */
    private void unindex(String key, Entry earlier) {
        Entry current = newest(key);
        if (earlier.owner() != null && (current == null || !earlier.owner().equals(current.owner()))) {
            byOwner.remove(earlier.owner() + " " + key);
        }
    }

    private static String key(@Nullable String namespace, String name) {
        return requireNonNullElse(namespace, "") + "/" + name;
    }

    @Override
    public String getKey(T object) {
        return keyOf(object);
    }

    /** Returns null: the informer has no handlers and no indexes, so it does not need the previous value. */
    @Override
    public @Nullable T put(String key, T object) {
        Entry own = written.get(key);
        Entry entry = own != null && own.version() == versionOf(object) ? own : entry(object);
        Entry before = watched.put(key, entry);
        index(key, entry);
        if (own != null && own.version() <= entry.version()) {
            written.remove(key, own);
        }
        if (before != null && before.owner() != null && !before.owner().equals(entry.owner())) {
            unindex(key, before);
            listener.accept(new Caches.Change(decode(before), false, false));
        }
        if ((before == null || !Arrays.equals(before.json(), entry.json())) && !deferEvent(key, object)) {
            listener.accept(new Caches.Change(object, false, own != null && own.version() == entry.version()));
        }
        return null;
    }

    /** Defers at most one event: a second one is someone else's change, or follows someone else's. */
    private boolean deferEvent(String key, T object) {
        var taken = new AtomicBoolean();
        inFlight.computeIfPresent(key, (same, deferred) -> {
            taken.set(deferred.compareAndSet(null, object));
            return deferred;
        });
        return taken.get();
    }

    @Override
    public @Nullable T remove(String key) {
        Entry before = watched.remove(key);
        if (before != null) {
            unindex(key, before);
            listener.accept(new Caches.Change(decode(before), true, false));
        }
        return null;
    }

    @Override
    public Stream<String> keySet() {
        return watched.keySet().stream();
    }

    @Override
    public Stream<T> values() {
        return keySet().map(this::nameOnly);
    }

    @Override
    public int size() {
        return watched.size();
    }

    @Override
    public @Nullable T get(String key) {
        return watched.containsKey(key) ? nameOnly(key) : null;
    }

    /** The informer reads its store only to find what a fresh list adds or lacks, so names are enough. */
    private T nameOnly(String key) {
        int slash = key.indexOf('/');
        return Json.as(
                Map.of("metadata", Map.of("namespace", key.substring(0, slash), "name", key.substring(slash + 1))),
                type);
    }
}
