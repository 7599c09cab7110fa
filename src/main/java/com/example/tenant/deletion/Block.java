package com.example.tenant.deletion;

import com.example.tenant.model.Marks;
import com.example.tenant.model.Ref;

/** Why a removal cannot go on. docs/deletion.md has a row for each reason. */
public record Block(Reason reason, String subject, String cause) {
    private static final String WAIVER = "the Tenant annotation " + Marks.WAIVE_BACKUP;

    public enum Reason {
        AWAITING_BACKUP("AwaitingBackup", "the removal goes on by itself once it has completed"),
        PROTECTED("Protected", "set deletion.protected to false, or deletion.policy to Retain"),
        EVIDENCE_UNAVAILABLE("EvidenceUnavailable", "install what is missing, or restore the operator's access"),
        FOREIGN_CLUSTER(
                "ForeignCluster", "back it up and delete it yourself, or give it up by listing its UID in " + WAIVER),
        ORPHANED_VOLUME(
                "OrphanedVolume",
                "save its data and delete it yourself, or give it up by listing its UID in " + WAIVER),
        STORE_WOULD_BE_REMOVED(
                "StoreWouldBeRemoved",
                "keep that namespace, or give the backups up by listing the Cluster's UID in " + WAIVER),
        LOCATION_CHANGED(
                "LocationChanged",
                "put the Cluster's plugin settings and its ObjectStore back to what the archive says"),
        DATABASE_UNAVAILABLE("DatabaseUnavailable", "mend the database, or give it up by listing its UID in " + WAIVER),
        ARCHIVING_FAILING(
                "ArchivingFailing",
                "mend the object store or its credentials, or give the database up by listing its UID in " + WAIVER),
        BACKUP_FAILED(
                "BackupFailed",
                "it is tried again; mend the cause, or give the database up by listing its UID in " + WAIVER),
        SHUT_OUT_FAILED(
                "ShutOutFailed",
                "it is tried again; make every instance ready, and leave the Cluster's pg_hba to the operator meanwhile"),
        VERIFICATION_FAILED(
                "VerificationFailed",
                "it is tried again with a new backup; mend the cause, or set deletion.backup to Final"),
        REMOVAL_STUCK(
                "RemovalStuck", "the backup is safe; start whatever should release it, or take its finalizer off");

        private final String word;
        private final String wayOut;

        Reason(String word, String wayOut) {
            this.word = word;
            this.wayOut = wayOut;
        }

        public String word() {
            return word;
        }
    }

    /** Names the object with its UID, which a waiver needs. */
    static Block of(Reason reason, Ref subject, String cause) {
        return new Block(reason, subject + " (UID " + subject.uid() + ")", cause);
    }

    public String message() {
        return subject + ": " + cause + "; " + reason.wayOut;
    }

    /** False while all that is needed is patience. */
    public boolean needsAttention() {
        return reason != Reason.AWAITING_BACKUP;
    }
}
