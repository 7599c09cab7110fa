package com.example.tenant.k8s;

import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Marks an object that could not be parsed completely. The keys are invalid annotation names, so no user can set one,
 * and the API server rejects an update that would store the incomplete object.
 */
public enum Unreadable {
    /** A number was out of range, and is clamped to the nearest value that fits. Everything else is as stored. */
    NUMBER("unreadable number"),
    /** The spec is missing from the copy. */
    SPEC("unreadable spec"),
    /** The status is missing from the copy. */
    STATUS("unreadable status");

    private final String key;

    Unreadable(String key) {
        this.key = key;
    }

    public String key() {
        return key;
    }

    public boolean marks(HasMetadata object) {
        return Optionals.orEmpty(object.getMetadata().getAnnotations()).containsKey(key);
    }

    public static Optional<Problem> problem(HasMetadata object) {
        return Stream.of(values())
                .filter(part -> part.marks(object))
                .map(part -> object.getMetadata().getAnnotations().get(part.key))
                .findFirst()
                .map(cause -> new Problem(
                        Reason.UNREADABLE,
                        "the " + object.getKind() + " " + object.getMetadata().getName() + " cannot be read: "
                                + cause));
    }

    /** Whether the spec or the status is missing from the copy. */
    public static boolean isPartial(HasMetadata object) {
        return SPEC.marks(object) || STATUS.marks(object);
    }

    /** Throws a {@link Problem} unless the object can be acted on. */
    public static <T extends HasMetadata> T require(T object, boolean toleratesClampedNumber) {
        if (isPartial(object) || (NUMBER.marks(object) && !toleratesClampedNumber)) {
            throw problem(object).orElseThrow();
        }
        return object;
    }
}
