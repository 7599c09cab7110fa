package com.example.tenant.removal.gate;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.util.Problem;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a removal cannot go on. docs/deletion.md has a row for each reason. */
public record Block(Reason reason, String subject, @Nullable String subjectUid, String cause) {
    private static final String WAIVER = "the Tenant annotation " + MetadataKeys.WAIVE_BACKUP;

    public enum Reason {
        AWAITING_BACKUP("AwaitingBackup", "the removal goes on by itself once it has completed"),
        PROTECTED("Protected", "set deletion.protected to false, or deletion.policy to Retain"),
        EVIDENCE_UNAVAILABLE(
                "EvidenceUnavailable",
                "the read is retried; fix the cause, such as a missing CRD or the operator's access"),
        QUOTA_EXCEEDED(
                "QuotaExceeded",
                "raise that limit under resourceQuota.hard; if the environment has left the Tenant, raise it in the ResourceQuota itself"),
        REQUEST_FAILED("RequestFailed", "it is tried again; fix the error that the API server reports"),
        DISK_FULL("DiskFull", Cnpg.DISK_FULL_ADVICE),
        FOREIGN_CLUSTER(
                "ForeignCluster",
                "if it is the tenant's own, import its archive; else keep the namespace, or have its owner move it; to give its data up, list its UID in "
                        + WAIVER),
        ORPHANED_VOLUME(
                "OrphanedVolume",
                "it may hold commits that no backup has, so copy its data off; then give it up by listing its UID in "
                        + WAIVER),
        STORE_WOULD_BE_REMOVED(
                "StoreWouldBeRemoved",
                "keep that namespace, or give the backups up by listing the Cluster's UID in " + WAIVER),
        LOCATION_CHANGED(
                "LocationChanged",
                "put the Cluster's plugin settings and its ObjectStore back to what the archive says"),
        DATABASE_UNAVAILABLE("DatabaseUnavailable", "fix the database, or give it up by listing its UID in " + WAIVER),
        ARCHIVING_FAILING(
                "ArchivingFailing",
                "fix the object store or its credentials, or give the database up by listing its UID in " + WAIVER),
        WAL_NOT_ARCHIVED(
                "WalNotArchived",
                "it is tried again with a final backup, which waits for the archiver; fix the cause, or give the database up by listing its UID in "
                        + WAIVER),
        STORE_UNREADABLE(
                "StoreUnreadable",
                "the read is retried; fix the store or the operator's access to it, or rely on CloudNativePG's status alone: set backup.inspection, and the archive's spec.inspection, to \"Off\""),
        BACKUP_FAILED(
                "BackupFailed",
                "it is tried again; fix the cause, or give the database up by listing its UID in " + WAIVER),
        SHUT_OUT_FAILED(
                "ShutOutFailed",
                "it is tried again; make every instance ready, and leave the Cluster to the operator meanwhile"),
        VERIFICATION_FAILED(
                "VerificationFailed",
                "it is tried again with a new backup; fix the cause, or before the point of no return set deletion.backup to Final"),
        REMOVAL_STUCK(
                "RemovalStuck", "the archive is sealed; start or fix the controller that should remove the finalizer");

        private final String word;
        private final String advice;

        Reason(String word, String wayOut) {
            this.word = word;
            this.advice = wayOut;
        }

        public String word() {
            return word;
        }

        /** 0.1.0 stored {@code BackupFailed} as {@code BACKUP_FAILED}. An unknown reason is read as a failed backup. */
        static Reason parse(String text) {
            return Stream.of(values())
                    .filter(reason -> reason.word.equalsIgnoreCase(text.replace("_", "")))
                    .findFirst()
                    .orElse(BACKUP_FAILED);
        }
    }

    public Block(Reason reason, String subject, String cause) {
        this(reason, subject, null, cause);
    }

    /** Names the object with its UID, which a waiver needs. */
    static Block of(Reason reason, ObjectRef subject, String cause) {
        return new Block(reason, subject + " (UID " + subject.uid() + ")", subject.uid(), cause);
    }

    /** For a read or write of the removal itself that failed. */
    public static Block ofFailedStep(Problem problem) {
        Reason reason = !problem.reason().equals(Reason.REQUEST_FAILED.word)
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
        return subject + ": " + cause + "; " + reason.advice;
    }

    /** False if the removal only has to wait. */
    public boolean needsAttention() {
        return reason != Reason.AWAITING_BACKUP;
    }
}
