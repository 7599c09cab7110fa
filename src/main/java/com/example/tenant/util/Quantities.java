package com.example.tenant.util;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Arithmetic on Kubernetes quantities. */
public final class Quantities {
    private static final BigDecimal MEBI = BigDecimal.valueOf(1L << 20);
    private static final BigDecimal GIBI = BigDecimal.valueOf(1L << 30);

    private Quantities() {}

    /** A map from alternating keys and quantities. */
    public static Map<String, Quantity> of(String... pairs) {
        Map<String, Quantity> amounts = new TreeMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            amounts.put(pairs[i], new Quantity(pairs[i + 1]));
        }
        return Collections.unmodifiableMap(amounts);
    }

    public static BigDecimal value(@Nullable Quantity quantity) {
        return quantity == null ? BigDecimal.ZERO : quantity.getNumericalAmount();
    }

    public static boolean exceeds(Quantity one, Quantity other) {
        return value(one).compareTo(value(other)) > 0;
    }

    public static Quantity larger(Quantity one, Quantity other) {
        return exceeds(one, other) ? one : other;
    }

    public static Quantity smaller(Quantity one, Quantity other) {
        return exceeds(one, other) ? other : one;
    }

    /** An amount of the named resource, in the unit that people use for it. */
    public static String text(String resource, BigDecimal amount) {
        if (!resource.endsWith("memory") && !resource.endsWith("storage")) {
            return amount.stripTrailingZeros().toPlainString();
        }
        boolean whole = amount.remainder(GIBI).signum() == 0;
        return amount.divide(whole ? GIBI : MEBI, 0, RoundingMode.CEILING) + (whole ? "Gi" : "Mi");
    }
}
