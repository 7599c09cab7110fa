package com.example.tenant.k8s;

import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Marks an object that could not be read whole. The keys are no valid annotation names, so no user can set one, and the
 * API server refuses an update that would store what is left of the object.
 */
public enum Unreadable {
    /** A number was too large, and stands at the nearest value that fits. All else is as stored. */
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
                        "Unreadable",
                        "the " + object.getKind() + " " + object.getMetadata().getName() + " cannot be read: "
                                + cause));
    }

    /** Whether a part of it is missing. */
    public static boolean isPartial(HasMetadata object) {
        return SPEC.marks(object) || STATUS.marks(object);
    }

    /** Throws a {@link Problem} unless the object can be acted on. */
    public static <T extends HasMetadata> T require(T object, boolean toleratesCutNumber) {
        if (isPartial(object) || (NUMBER.marks(object) && !toleratesCutNumber)) {
            throw problem(object).orElseThrow();
        }
        return object;
    }
}
