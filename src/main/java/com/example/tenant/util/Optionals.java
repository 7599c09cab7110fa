package com.example.tenant.util;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads absent lists and maps as empty ones. */
public final class Optionals {
    private Optionals() {}

    public static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }

    public static <K, V> Map<K, V> orEmpty(@Nullable Map<K, V> map) {
        return map == null ? Map.of() : map;
    }

    public static boolean isTrue(@Nullable Boolean flag) {
        return flag != null && flag;
    }

    public static <T> @Nullable List<T> nullIfEmpty(List<T> list) {
        return list.isEmpty() ? null : list;
    }
}
