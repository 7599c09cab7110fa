package com.example.tenant.k8s;

import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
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
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares desired and stored objects, and writes the difference. It sends no request if the cache shows none. */
public final class Applier {
    private final Conventions conventions;
    private final ResourceDiff diff;
    private final Caches caches;
    private final LiveView live;
    private final Writer writer;
    private final Remover remover;

    public Applier(Writer writer, Remover remover, Conventions conventions) {
        this.conventions = conventions;
        this.diff = new ResourceDiff(conventions);
        this.caches = writer.caches();
        this.live = new LiveView(writer.client(), conventions);
        this.writer = writer;
        this.remover = remover;
    }

    /** Creates the object, or corrects its drift. */
    public <T extends HasMetadata> T apply(T desired) {
        if (!conventions.mayRecreate(desired)) {
            throw new IllegalArgumentException("a " + desired.getKind() + " is created or updated, never applied");
        }
        T cached = existing(caches, desired);
        return cached != null
                ? update(desired, cached)
                : createOr(desired, sameName -> update(desired, requireOurs(sameName)));
    }

    /** Also takes over an object of the same name that someone else created, and replaces its whole spec. */
    public <T extends HasMetadata> T takeOver(T desired) {
        T cached = existing(caches, desired);
        if (cached != null) {
            return update(desired, cached);
        }
        return createOr(desired, sameName -> {
            JsonNode wanted = Json.tree(desired).path("spec");
            ObjectNode patch = diff.preview(desired, sameName);
            patch.set("spec", MergePatch.between(Json.tree(sameName).path("spec"), wanted));
            return writer.patch(sameName, patch);
        });
    }

    public <T extends HasMetadata> List<T> applyAll(List<? extends T> desired) {
        return desired.stream().<T>map(this::apply).toList();
    }

    /** Creates the object. If one of that name exists already, it is passed to the callback. */
    public <T extends HasMetadata> T createOr(T desired, UnaryOperator<T> onExisting) {
        caches.require(desired.getClass());
        diff.annotateAppliedFields(desired);
        try {
            return writer.create(desired, validation(desired));
        } catch (KubernetesClientException e) {
            T sameName = Clients.isConflict(e) ? existing(live, desired) : null;
            if (sameName == null) {
                throw e;
            }
            return onExisting.apply(sameName);
        }
    }

    /** The merge patch that {@link #update} would send. */
    public ObjectNode patchFor(HasMetadata desired, HasMetadata stored) {
        return diff.preview(desired, stored);
    }

    public <T extends HasMetadata> T update(T desired, T stored) {
        ObjectNode patch = patchFor(desired, stored);
        if (patch.isEmpty() || stored.isMarkedForDeletion()) {
            return stored;
        }
        if (conventions.needsReplacing(patch)) {
            remover.discard(stored);
            return createOr(desired, stillGoing -> stillGoing);
        }
        return writer.patch(stored, patch, validation(desired));
    }

    /** Strict for unchecked fields: one that the API server silently dropped would be resent for ever, unnoticed. */
    private FieldValidateable.Validation validation(HasMetadata desired) {
        return conventions.hasUncheckedFields(desired)
                ? FieldValidateable.Validation.STRICT
                : FieldValidateable.Validation.WARN;
    }

    /**
     * Writes an object without the user-supplied entries that the API server rejects, and returns those with the cause.
     * Dry runs find them, because admission rejects more than any rule here could predict.
     *
     * @param with builds the object from some of the entries; the object with no entries must be safe to write
     */
    public <E, T extends HasMetadata> Map<E, String> applyAccepted(
            Collection<E> entries, Function<List<E>, T> with, Consumer<T> write) {
        return applyAccepted(entries, with, write, desired -> existing(caches, desired));
    }

    /** The same, for an object that may not be in the cache. */
    public <E, T extends HasMetadata> Map<E, String> applyAccepted(
            Collection<E> entries, Function<List<E>, T> with, Consumer<T> write, Function<T, @Nullable T> stored) {
        Function<T, Optional<String>> refusal = desired -> refusal(desired, stored.apply(desired));
        try {
            write.accept(with.apply(List.copyOf(entries)));
            return Map.of();
        } catch (KubernetesClientException e) {
            if (!Clients.isRefusal(e)
                    || entries.isEmpty()
                    || refusal.apply(with.apply(List.of())).isPresent()) {
                throw e;
            }
        }
        List<E> accepted = new ArrayList<>();
        Map<E, String> refused = new LinkedHashMap<>();
        for (E entry : entries) {
            refusal.apply(with.apply(
                            Stream.concat(accepted.stream(), Stream.of(entry)).toList()))
                    .ifPresentOrElse(cause -> refused.put(entry, cause), () -> accepted.add(entry));
        }
        write.accept(with.apply(accepted));
        return refused;
    }

    /** Why the API server would refuse the write, from a dry run. */
    public Optional<String> refusal(HasMetadata desired, @Nullable HasMetadata stored) {
        diff.annotateAppliedFields(desired);
        try {
            var dryRun = writer.client()
                    .resource(stored == null ? desired : stored)
                    .dryRun()
                    .fieldValidation(validation(desired));
            if (stored == null) {
                dryRun.create();
            } else {
                dryRun.patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        diff.preview(desired, stored).toString());
            }
            return Optional.empty();
        } catch (KubernetesClientException e) {
            if (!Clients.isRefusal(e) && !Clients.isConflict(e)) {
                throw e;
            }
            return Optional.of(Messages.cause(e)).filter(cause -> Clients.isRefusal(e));
        }
    }

    public <T extends HasMetadata> T requireOurs(T sameName) {
        if (!conventions.mayTakeOver(sameName)) {
            throw new Problem(
                    Reason.NAME_TAKEN,
                    "the " + sameName.getKind() + " " + sameName.getMetadata().getName()
                            + " exists and was not made by the operator, so it is left alone; give one of the two another name");
        }
        return sameName;
    }

    /** Deletes the objects of these kinds that match {@code own} and are not wanted. */
    public void prune(
            String namespace,
            Predicate<HasMetadata> own,
            List<? extends HasMetadata> wanted,
            List<Class<? extends HasMetadata>> types) {
        for (Class<? extends HasMetadata> type : types) {
            Set<String> names = wanted.stream()
                    .filter(type::isInstance)
                    .map(object -> object.getMetadata().getName())
                    .collect(Collectors.toSet());
            caches.in(type, namespace).stream()
                    .filter(object -> own.test(object)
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
