package com.example.tenant.k8s;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Copies some fields of a model into a fresh one, and leaves the rest out. The copy shares the values. */
public final class Projection<T> {
    private final Supplier<T> fresh;
    private final BiConsumer<T, T> copy;

    private Projection(Supplier<T> fresh, BiConsumer<T, T> copy) {
        this.fresh = fresh;
        this.copy = copy;
    }

    public static <T> Projection<T> of(Supplier<T> fresh) {
        return new Projection<>(fresh, (from, to) -> {});
    }

    public <V> Projection<T> keep(Function<T, V> get, BiConsumer<T, V> set) {
        return keep(get, set, UnaryOperator.identity());
    }

    public <V> Projection<T> keepPart(Function<T, V> get, BiConsumer<T, V> set, Projection<V> part) {
        return keep(get, set, part::apply);
    }

    public <V> Projection<T> keepEach(Function<T, List<V>> get, BiConsumer<T, List<V>> set, Projection<V> element) {
        return keep(get, set, list -> list.stream().map(element::apply).toList());
    }

    private <V> Projection<T> keep(Function<T, V> get, BiConsumer<T, V> set, UnaryOperator<V> reduce) {
        return new Projection<>(
                fresh,
                copy.andThen((from, to) ->
                        Optional.ofNullable(get.apply(from)).map(reduce).ifPresent(value -> set.accept(to, value))));
    }

    T apply(T original) {
        T reduced = fresh.get();
        copy.accept(original, reduced);
        return reduced;
    }
}
