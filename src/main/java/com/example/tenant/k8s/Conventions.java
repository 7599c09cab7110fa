package com.example.tenant.k8s;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** All that this package must be told about the program that uses it, and about that program's kinds. */
public interface Conventions {
    /** The program's name, as Events show it. */
    String manager();

    /** The annotation that lists the fields which were applied. */
    String appliedAnnotation();

    /** The labels that all of one owner's objects have. */
    Map<String, String> labelsOf(String owner);

    /** The field that names the owner of such an object, where its labels are not gone by. */
    Optional<String> ownerField(Class<? extends HasMetadata> type);

    /** Labels that are never taken away, and so need no entry in {@link #appliedAnnotation}. */
    Set<String> permanentLabels();

    /** Whether an object that is found under a wanted name may be changed. */
    boolean mayTakeOver(HasMetadata namesake);

    /** False for a kind that must not simply be made again when it is missing. */
    boolean mayRecreate(HasMetadata object);

    /** Whether the object holds no data, and may be deleted without a {@link DeletePermit}. */
    boolean isDisposable(HasMetadata object);

    /** A merge patch to send before a disposable object is deleted; empty for most. */
    ObjectNode beforeDiscarding(HasMetadata object);

    /** Whether what an object of this kind owns must stay when it is deleted. */
    boolean orphansDependents(Class<? extends HasMetadata> type);

    /** Whether the program can do something with an object that it could not read whole. */
    boolean toleratesUnreadable(HasMetadata object);

    /** Whether this merge patch changes a field that cannot be changed, so that the object must be replaced. */
    boolean needsReplacing(JsonNode patch);

    /** A tree of the fields that someone else fills in, and that must go because they conflict with the desired ones. */
    ObjectNode conflictingDefaults(HasMetadata desired);

    /** Whether someone else adds to the lists of this name. */
    boolean isAddedTo(String list);

    /** Whether users can put fields in it that no schema of this program has checked. */
    boolean hasUncheckedFields(HasMetadata object);
}
