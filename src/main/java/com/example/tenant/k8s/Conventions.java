package com.example.tenant.k8s;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What this package needs to know about the program that uses it, and about that program's kinds. */
public interface Conventions {
    /** The program's name, as Events show it. */
    String manager();

    /** The annotation that lists the fields which were applied. */
    String appliedAnnotation();

    /** The labels that all of one owner's objects have. */
    Map<String, String> labelsOf(String owner);

    /** The field that names the owner, for a kind that is selected by field and not by labels. */
    Optional<String> ownerField(Class<? extends HasMetadata> type);

    /** Labels that are never removed, and so need no entry in {@link #appliedAnnotation}. */
    Set<String> permanentLabels();

    /** Whether an existing object with the desired name may be changed. */
    boolean mayTakeOver(HasMetadata sameName);

    /** False for a kind that must not be recreated automatically when it is missing. */
    boolean mayRecreate(HasMetadata object);

    /** Whether the object contains no data, and may be deleted without a {@link DeletePermit}. */
    boolean isDisposable(HasMetadata object);

    /** A merge patch to send before a disposable object is deleted; empty for most. */
    ObjectNode beforeDiscarding(HasMetadata object);

    /** Whether the dependents of an object of this kind must be kept when the object is deleted. */
    boolean orphansDependents(Class<? extends HasMetadata> type);

    /** Whether the program can use this object even if a number in it was out of range. */
    boolean toleratesUnreadable(HasMetadata object);

    /** Whether this merge patch changes an immutable field, so that the object must be recreated. */
    boolean needsReplacing(JsonNode patch);

    /** The fields that someone else defaults, and that must be removed because they conflict with the desired ones. */
    ObjectNode conflictingDefaults(HasMetadata desired);

    /** Whether someone else adds elements to lists of this name, so that extra elements are not drift. */
    boolean allowsExtraElements(String list);

    /** Whether users can set fields in the object that none of this program's schemas validates. */
    boolean hasUncheckedFields(HasMetadata object);
}
