package com.example.tenant.kube;

import com.example.tenant.model.Component;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Words;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one compare-then-apply routine. It sends no request when the cache shows that nothing differs. */
public final class Applier {
    /** What the API server or CNPG will not let change. An object that differs here is replaced. */
    private static final List<String> IMMUTABLE = List.of("/roleRef/name", "/type", "/spec/cluster/name");
    /** Kinds that a tenant's namespace can have only one meaning for, so a namesake is taken over. */
    private static final Set<Class<?>> ALWAYS_OURS =
            Set.of(ResourceQuota.class, LimitRange.class, NetworkPolicy.class, RoleBinding.class);

    private final Caches caches;
    private final LiveView live;
    private final Writer writer;
    private final Remover remover;

    public Applier(Writer writer, Remover remover) {
        this.caches = writer.caches();
        this.live = new LiveView(writer.client());
        this.writer = writer;
        this.remover = remover;
    }

    /** Creates or repairs. Not for Clusters: one that is missing must never just be made again. */
    public <T extends HasMetadata> T apply(T desired) {
        if (desired instanceof Cluster) {
            throw new IllegalArgumentException("a Cluster is created or updated, never applied");
        }
        T cached = existing(caches, desired);
        return cached != null
                ? update(desired, cached)
                : createOr(desired, namesake -> update(desired, requireOurs(namesake)));
    }

    public <T extends HasMetadata> List<T> applyAll(List<? extends T> desired) {
        return desired.stream().<T>map(this::apply).toList();
    }

    /** Creates, and leaves it to the caller what to do about an object that turns out to be there. */
    public <T extends HasMetadata> T createOr(T desired, UnaryOperator<T> onNamesake) {
        caches.require(desired.getClass());
        Drift.mark(desired);
        try {
            return writer.create(desired);
        } catch (KubernetesClientException e) {
            T namesake = Clients.isConflict(e) ? existing(live, desired) : null;
            if (namesake == null) {
                throw e;
            }
            return onNamesake.apply(namesake);
        }
    }

    public <T extends HasMetadata> T update(T desired, T stored) {
        Drift.mark(desired);
        ObjectNode patch = Drift.patch(desired, stored);
        if (patch.isEmpty() || stored.isMarkedForDeletion()) {
            return stored;
        }
        if (IMMUTABLE.stream().anyMatch(field -> !patch.at(field).isMissingNode())) {
            remover.discard(stored);
            return createOr(desired, stillGoing -> stillGoing);
        }
        return writer.patch(stored, patch);
    }

    /**
     * Writes an object without those of its users' entries that the API server refuses, and returns each of these with the
     * cause. Admission is asked, in dry runs, because it refuses more than any rule here could know.
     *
     * @param with builds the object from some of the entries; with none it must be safe
     */
    public <E, T extends HasMetadata> Map<E, String> applyAccepted(
            Collection<E> entries, Function<List<E>, T> with, Consumer<T> write) {
        try {
            write.accept(with.apply(List.copyOf(entries)));
            return Map.of();
        } catch (KubernetesClientException e) {
            if (!Clients.isRefusal(e)
                    || entries.isEmpty()
                    || refusal(with.apply(List.of())).isPresent()) {
                throw e;
            }
        }
        List<E> accepted = new ArrayList<>();
        Map<E, String> refused = new LinkedHashMap<>();
        for (E entry : entries) {
            refusal(with.apply(
                            Stream.concat(accepted.stream(), Stream.of(entry)).toList()))
                    .ifPresentOrElse(cause -> refused.put(entry, cause), () -> accepted.add(entry));
        }
        write.accept(with.apply(accepted));
        return refused;
    }

    private Optional<String> refusal(HasMetadata desired) {
        Drift.mark(desired);
        HasMetadata stored = existing(caches, desired);
        try {
            if (stored == null) {
                writer.client().resource(desired).dryRun().create();
            } else {
                writer.client()
                        .resource(stored)
                        .dryRun()
                        .patch(
                                PatchContext.of(PatchType.JSON_MERGE),
                                Drift.patch(desired, stored).toString());
            }
            return Optional.empty();
        } catch (KubernetesClientException e) {
            if (!Clients.isRefusal(e) && !Clients.isConflict(e)) {
                throw e;
            }
            return Optional.of(Words.cause(e)).filter(cause -> Clients.isRefusal(e));
        }
    }

    public static <T extends HasMetadata> T requireOurs(T namesake) {
        if (!ALWAYS_OURS.contains(namesake.getClass())
                && Marks.owner(namesake) == null
                && Marks.annotation(namesake, Marks.APPLIED) == null) {
            throw new Problem(
                    "NameTaken",
                    "the " + namesake.getKind() + " " + namesake.getMetadata().getName()
                            + " exists and was not made by the operator, so it is left alone; use another name in the Tenant, or for that object");
        }
        return namesake;
    }

    /** Deletes the component's objects of these kinds that are no longer wanted. */
    public void prune(
            String namespace,
            Component component,
            List<? extends HasMetadata> wanted,
            List<Class<? extends HasMetadata>> types) {
        for (Class<? extends HasMetadata> type : types) {
            Set<String> names = wanted.stream()
                    .filter(type::isInstance)
                    .map(object -> object.getMetadata().getName())
                    .collect(Collectors.toSet());
            caches.in(type, namespace).stream()
                    .filter(object -> component.has(object)
                            && !object.isMarkedForDeletion()
                            && !names.contains(object.getMetadata().getName()))
                    .forEach(remover::discard);
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends HasMetadata> @Nullable T existing(View view, T desired) {
        return (T) view.get(
                desired.getClass(),
                desired.getMetadata().getNamespace(),
                desired.getMetadata().getName());
    }
}
