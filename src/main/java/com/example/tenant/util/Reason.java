package com.example.tenant.util;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every reason that a condition or an Event can have. Alerts match the words, so a word never changes. */
public enum Reason {
    ACTIVE("Active"),
    ADOPTED("Adopted"),
    ADOPTING("Adopting"),
    ADOPTION_REFUSED("AdoptionRefused", Trait.STOPS_ADOPTION),

    APPLYING("Applying"),
    ARCHIVE_DAMAGED("ArchiveDamaged"),
    ARCHIVE_ERASED("ArchiveErased"),
    ARCHIVE_EXISTS("ArchiveExists", Trait.AWAITS_CHOICE),
    ARCHIVE_MISSING("ArchiveMissing"),
    ARCHIVE_SEALED("ArchiveSealed"),
    ARCHIVING_FAILING("ArchivingFailing"),
    AS_DESIRED("AsDesired"),
    AUTOSCALER_CONFLICT("AutoscalerConflict"),
    AWAITING_BACKUP("AwaitingBackup"),
    AWAITING_INSTANCES("AwaitingInstances"),
    AWAITING_TABLES("AwaitingTables"),
    AWAITING_TURN("AwaitingTurn"),
    AWAITING_WINDOW("AwaitingWindow"),
    BACKING_UP("BackingUp"),
    BACKUP_FAILED("BackupFailed"),
    BACKUP_NOT_CONFIGURED("BackupNotConfigured", Trait.NEEDS_FIX),
    BACKUP_OVERDUE("BackupOverdue"),
    BACKUP_WAIVED("BackupWaived"),
    CHANGE_NOT_APPLIED("ChangeNotApplied", Trait.AWAITS_CHOICE, Trait.STOPS_UPGRADE),
    CHANGE_REFUSED("ChangeRefused", Trait.STOPS_UPGRADE),
    CHANGEOVER("Changeover"),
    CHECK_FAILED("CheckFailed"),
    CHECKING_STORE("CheckingStore"),
    CLASS_CHANGED("ClassChanged"),
    CLASS_MISSING("ClassMissing", Trait.NEEDS_FIX),
    CLUSTER_DELETING("ClusterDeleting"),
    CLUSTER_LOST("ClusterLost", Trait.AWAITS_CHOICE),
    CLUSTER_MISSING("ClusterMissing"),
    CLUSTER_NOT_READY("ClusterNotReady", Trait.WAITS_FOR_PODS),
    CLUSTER_UNHEALTHY("ClusterUnhealthy"),
    CONNECTION_BUDGET_EXCEEDED("ConnectionBudgetExceeded"),
    COPY_FAILING("CopyFailing", Trait.STOPS_UPGRADE),
    COPYING("Copying"),
    CRD_MISSING("CrdMissing", Trait.NEEDS_FIX),
    DATABASE_ELSEWHERE("DatabaseElsewhere", Trait.NEEDS_FIX),
    DATABASE_EXCEEDS_LIMITS("DatabaseExceedsLimits", Trait.NEEDS_FIX),
    DATABASE_EXCEEDS_QUOTA("DatabaseExceedsQuota", Trait.NEEDS_FIX),
    DATABASE_MISSING("DatabaseMissing"),
    DATABASE_UNAVAILABLE("DatabaseUnavailable"),
    DELETION_BLOCKED("DeletionBlocked"),
    DISK_FULL("DiskFull"),
    DRILL_FAILED("DrillFailed"),
    DRILL_PASSED("DrillPassed"),
    ENTRY_REFUSED("EntryRefused"),
    ENVIRONMENT_EXPIRED("EnvironmentExpired"),
    EPHEMERAL_CHANGED("EphemeralChanged"),
    ERASURE_BLOCKED("ErasureBlocked"),
    ERASURE_IMMINENT("ErasureImminent"),
    ERASURE_SCHEDULED("ErasureScheduled"),
    ERASURE_STARTED("ErasureStarted"),
    ERASURE_STOPPED("ErasureStopped"),
    EVIDENCE_UNAVAILABLE("EvidenceUnavailable"),
    FAILED("Failed"),
    FEWER_STANDBYS("FewerStandbys"),
    FINISHING("Finishing"),
    FIRST_BACKUP_PENDING("FirstBackupPending"),
    FOLDER_NOT_EMPTY("FolderNotEmpty", Trait.STOPS_RESTORE),
    FOREIGN_CLUSTER("ForeignCluster"),
    GAVE_UP("GaveUp"),
    GAVE_WAY("GaveWay"),
    GUARD_MISSING("GuardMissing"),
    HOLD_PLACED("HoldPlaced"),
    HOLD_RELEASED("HoldReleased"),
    IMPORTING("Importing"),
    IN_PROGRESS("InProgress"),
    INSPECTION_OFF("InspectionOff"),
    INSTANCES_NOT_READY("InstancesNotReady", Trait.WAITS_FOR_PODS),
    INSUFFICIENT_CAPACITY("InsufficientCapacity"),
    INTERNAL_ERROR("InternalError"),
    INVALID_INPUT("InvalidInput"),
    INVALID_LABEL("InvalidLabel"),
    INVALID_OWNER("InvalidOwner", Trait.NEEDS_FIX),
    INVALID_SCHEDULE("InvalidSchedule", Trait.STOPS_UPGRADE),
    LEAVING("Leaving"),
    LOCATION_CHANGED("LocationChanged"),
    LOCATION_ERASED("LocationErased"),
    METRICS_API_MISSING("MetricsApiMissing"),
    MOVE_DONE("MoveDone"),
    MOVE_FAILED("MoveFailed", Trait.STOPS_UPGRADE),
    NAME_TAKEN("NameTaken", Trait.NEEDS_FIX),
    NAMESPACE_CONFLICT("NamespaceConflict", Trait.STOPS_ADOPTION, Trait.NEEDS_FIX),
    NAMESPACE_MISSING("NamespaceMissing", Trait.NEEDS_FIX),
    NAMESPACE_OPEN("NamespaceOpen"),
    NAMESPACE_TERMINATING("NamespaceTerminating"),
    NO_DATABASE("NoDatabase"),
    NO_EVICTION_ALLOWED("NoEvictionAllowed"),
    NO_NAMESPACE("NoNamespace"),
    NODE_POOLS_OFF("NodePoolsOff"),
    NOT_ALLOWED("NotAllowed"),
    NOT_APPLIED("NotApplied"),
    NOT_INSPECTED_YET("NotInspectedYet"),
    NOT_RESTORED("NotRestored"),
    NOT_SERVING("NotServing"),
    OPERATION_FAILED("OperationFailed", Trait.STOPS_RESTORE, Trait.STOPS_UPGRADE),
    ORPHANED_VOLUME("OrphanedVolume"),
    OUT_OF_RANGE("OutOfRange"),
    OVERCOMMITTED("Overcommitted"),
    OVERLAY_REFUSED("OverlayRefused", Trait.NEEDS_FIX),
    PASSWORDS_COPIED("PasswordsCopied"),
    PAUSING("Pausing"),
    PINNED_AT_MAXIMUM("PinnedAtMaximum"),
    PODS_UNSCHEDULABLE("PodsUnschedulable"),
    POOLER_NOT_READY("PoolerNotReady"),
    PREPARING("Preparing"),
    PROGRESSING("Progressing"),
    PROTECTED("Protected"),
    PROVING("Proving"),
    PUBLISHER_MISSING("PublisherMissing"),
    PUBLISHER_UNREACHABLE("PublisherUnreachable"),
    QUOTA_BUDGET_EXCEEDED("QuotaBudgetExceeded"),
    QUOTA_EXCEEDED("QuotaExceeded"),
    READY("Ready"),
    RECORD_NOT_WRITTEN("RecordNotWritten"),
    REHEARSAL_FAILED("RehearsalFailed", Trait.STOPS_RESTORE, Trait.STOPS_UPGRADE),
    REHEARSING("Rehearsing"),
    REMOVAL_STUCK("RemovalStuck"),
    REMOVING("Removing"),
    REPLACEMENT_REFUSED("ReplacementRefused", Trait.STOPS_RESTORE),
    REPLACING("Replacing"),
    REQUEST_FAILED("RequestFailed"),
    RESTARTING("Restarting"),
    RESTORE_FAILED("RestoreFailed", Trait.RESTORE_IMPOSSIBLE),
    RESTORE_NOT_ALLOWED("RestoreNotAllowed", Trait.RESTORE_IMPOSSIBLE),
    RESTORE_SOURCE_MISSING("RestoreSourceMissing", Trait.RESTORE_IMPOSSIBLE),
    RESTORING("Restoring", Trait.WAITS_FOR_PODS),
    RETAINED("Retained"),
    RETENTION_FAILING("RetentionFailing"),

    ROLE_CANNOT_LOG_IN("RoleCannotLogIn"),
    ROLE_NOT_ALLOWED("RoleNotAllowed"),
    ROLLING_BACK("RollingBack"),
    ROLLOUT_HALTED("RolloutHalted"),
    SECRET_MISSING("SecretMissing", Trait.STOPS_UPGRADE, Trait.NEEDS_FIX),
    SECRETS_LEFT_OUT("SecretsLeftOut"),

    SHARED_CREDENTIALS("SharedCredentials", Trait.NEEDS_FIX),
    SHUT_OUT_FAILED("ShutOutFailed"),
    SLOT_IDLE("SlotIdle"),
    SLOT_LEFT("SlotLeft"),
    STARTED_EMPTY("StartedEmpty"),
    STARTED_FROM_VOLUMES("StartedFromVolumes"),
    STARTING("Starting"),
    STOPPING("Stopping"),

    STORE_UNREADABLE("StoreUnreadable"),
    STORE_WOULD_BE_REMOVED("StoreWouldBeRemoved"),
    SUBSCRIPTION_STALLED("SubscriptionStalled"),
    SWITCHED("Switched"),
    SWITCHING("Switching"),
    TARGET_HAS_NO_REQUESTS("TargetHasNoRequests"),
    TARGET_MISSING("TargetMissing"),
    TERMINATING("Terminating"),
    TIMED_OUT("TimedOut"),
    TOO_MANY_COPIES("TooManyCopies"),
    UNKNOWN_BACKUPS("UnknownBackups", Trait.AWAITS_CHOICE),
    UNREADABLE("Unreadable"),
    UPGRADE_DONE("UpgradeDone"),
    UPGRADE_EXTENSIONS_OUTDATED("UpgradeExtensionsOutdated"),
    UPGRADE_EXTENSIONS_UPDATED("UpgradeExtensionsUpdated"),
    UPGRADE_FAILED("UpgradeFailed", Trait.STOPS_UPGRADE),
    UPGRADE_UNANALYZED("UpgradeUnanalyzed"),
    VAULT_BEHIND("VaultBehind"),
    VAULT_REFUSED("VaultRefused"),
    VERIFICATION_FAILED("VerificationFailed"),
    VERIFICATION_PASSED("VerificationPassed"),
    VOLUME_FILLING("VolumeFilling"),
    VOLUME_GROWN("VolumeGrown"),
    VOLUME_LOST("VolumeLost"),
    VOLUME_NOT_RESTORED("VolumeNotRestored"),
    VOLUME_RELEASED("VolumeReleased"),
    VOLUMES_LEFT("VolumesLeft", Trait.NEEDS_FIX),
    VOLUMES_UNMEASURED("VolumesUnmeasured"),
    VOLUMES_UNUSABLE("VolumesUnusable"),
    WAITING("Waiting"),
    WAL_NOT_ARCHIVED("WalNotArchived"),
    WAL_NOT_EXPIRED("WalNotExpired"),
    WRITERS_LET_IN("WritersLetIn"),
    WRITERS_SHUT_OUT("WritersShutOut");

    /** What code may ask of a reason, in place of keeping a set of them. */
    public enum Trait {
        /** The restore cannot succeed as it was requested. */
        RESTORE_IMPOSSIBLE,
        /** The restore was refused before it began. */
        STOPS_RESTORE,
        STOPS_UPGRADE,
        STOPS_ADOPTION,
        /** It lasts until a person decides. */
        AWAITS_CHOICE,
        /** No database is created until a person has fixed its settings or surroundings. */
        NEEDS_FIX,
        /** A pod may know why it takes long. */
        WAITS_FOR_PODS
    }

    private final String word;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<Trait> traits;

    Reason(String word, Trait... traits) {
        this.word = word;
        this.traits = Set.of(traits);
    }

    public String word() {
        return word;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Empty for a word that this release does not know. */
    public static Optional<Reason> of(String word) {
        return Stream.of(values()).filter(reason -> reason.word.equals(word)).findFirst();
    }

    /** For a word that was read from a status. */
    public static boolean has(String word, Trait trait) {
        return of(word).filter(reason -> reason.has(trait)).isPresent();
    }
}
