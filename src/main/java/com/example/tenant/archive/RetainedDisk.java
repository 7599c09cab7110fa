package com.example.tenant.archive;

import com.example.tenant.k8s.ObjectRef;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A retained volume as the API server shows it.
 *
 * @param retainedFor the archive that it is marked as retained for, if any
 * @param untouched whether its claimRef is still the one that the operator recorded
 * @param claim the claim that it is bound to, if that exists
 */
public record RetainedDisk(
        ObjectRef ref,
        @Nullable String retainedFor,
        boolean untouched,
        boolean keepsData,
        @Nullable Claim claim) {
    public static final String GONE =
            "it is not on this cluster: someone has removed it, or the archive came from elsewhere";

    /**
     * The claim that a volume is bound to.
     *
     * @param inUse whether an application may write to it, or the Cluster that owns it has had a primary
     */
    public record Claim(ObjectRef ref, boolean inUse) {}

    /** Why the volume no longer belongs to the archive. Empty if it still does. */
    public Optional<String> lossReason(String archive) {
        if (archive.equals(retainedFor) && untouched) {
            return Optional.empty();
        }
        return Optional.of(
                claim != null
                        ? "it is bound to the " + claim.ref()
                        : "someone has changed its claim, its reclaim policy or its marks");
    }
}
