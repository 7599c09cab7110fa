package com.example.tenant.removal.gate;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.status.Blocker;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Why a removal cannot go on. docs/reference/deletion.md has a row for each reason. */
public record Block(Reason reason, String subject, @Nullable String subjectUid, String cause) {
    private static final String WAIVER = "the Tenant annotation " + MetadataKeys.WAIVE_BACKUP;

    /** The reasons that a removal can be blocked for, each with what to do about it. */
    public static final Map<Reason, String> ADVICE = Map.ofEntries(
            entry(Reason.AWAITING_BACKUP, "the removal goes on by itself once it has completed"),
            entry(Reason.PROTECTED, "set deletion.protected to false, or deletion.policy to Retain"),
            entry(
                    Reason.EVIDENCE_UNAVAILABLE,
                    "the read is retried; fix the cause, such as a missing CRD or the operator's access"),
            entry(
                    Reason.QUOTA_EXCEEDED,
                    "raise that limit under resourceQuota.hard; if the environment has left the Tenant, raise it in the ResourceQuota itself"),
            entry(Reason.REQUEST_FAILED, "it is tried again; fix the error that the API server reports"),
            entry(Reason.DISK_FULL, Cnpg.DISK_FULL_ADVICE),
            entry(
                    Reason.FOREIGN_CLUSTER,
                    "if it is the tenant's own, import its archive; else keep the namespace, or have its owner move it; to give its data up, list its UID in "
                            + WAIVER),
            entry(
                    Reason.ORPHANED_VOLUME,
                    "it may hold commits that no backup has, so copy its data off; then give it up by listing its UID in "
                            + WAIVER),
            entry(
                    Reason.STORE_WOULD_BE_REMOVED,
                    "keep that namespace, or give the backups up by listing the Cluster's UID in " + WAIVER),
            entry(
                    Reason.LOCATION_CHANGED,
                    "put the Cluster's plugin settings and its ObjectStore back to what the archive says"),
            entry(Reason.DATABASE_UNAVAILABLE, "fix the database, or give it up by listing its UID in " + WAIVER),
            entry(
                    Reason.ARCHIVING_FAILING,
                    "fix the object store or its credentials, or give the database up by listing its UID in " + WAIVER),
            entry(
                    Reason.WAL_NOT_ARCHIVED,
                    "it is tried again with a final backup, which waits for the archiver; fix the cause, or give the database up by listing its UID in "
                            + WAIVER),
            entry(
                    Reason.STORE_UNREADABLE,
                    "the read is retried; fix the store or the operator's access to it, or rely on CloudNativePG's status alone: set backup.inspection, and the archive's spec.inspection, to \"Off\""),
            entry(
                    Reason.BACKUP_FAILED,
                    "it is tried again; fix the cause, or give the database up by listing its UID in " + WAIVER),
            entry(
                    Reason.SHUT_OUT_FAILED,
                    "it is tried again; make every instance ready, and leave the Cluster to the operator meanwhile"),
            entry(
                    Reason.VERIFICATION_FAILED,
                    "it is tried again with a new backup; fix the cause, or before the point of no return set deletion.backup to Final"),
            entry(
                    Reason.REMOVAL_STUCK,
                    "the archive is sealed; start or fix the controller that should remove the finalizer"));

    public Block(Reason reason, String subject, String cause) {
        this(reason, subject, null, cause);
    }

    /** Names the object with its UID, which a waiver needs. */
    static Block of(Reason reason, ObjectRef subject, String cause) {
        return new Block(reason, subject + " (UID " + subject.uid() + ")", subject.uid(), cause);
    }

    /** For a read or write of the removal itself that failed. */
    public static Block ofFailedStep(Problem problem) {
        Reason reason = problem.reason() != Reason.REQUEST_FAILED
                ? Reason.EVIDENCE_UNAVAILABLE
                : problem.getMessage().contains("exceeded quota") ? Reason.QUOTA_EXCEEDED : Reason.REQUEST_FAILED;
        return new Block(reason, "A step of the removal failed", problem.getMessage());
    }

    public boolean concerns(ObjectRef object) {
        return object.uid().equals(subjectUid);
    }

    public Block withCause(String fuller) {
        return new Block(reason, subject, subjectUid, fuller);
    }

    public String message() {
        return subject + ": " + cause + "; " + requireNonNull(ADVICE.get(reason));
    }

    /** False if the removal only has to wait. */
    public boolean needsAttention() {
        return toBlocker().needsAttention();
    }

    /** The reason of a stored failure. One that this release does not know is read as a failed backup. */
    static Reason reasonOf(GateState.Failure failure) {
        return Reason.of(failure.reason()).filter(ADVICE::containsKey).orElse(Reason.BACKUP_FAILED);
    }

    public Blocker toBlocker() {
        return new Blocker(reason, message());
    }
}
