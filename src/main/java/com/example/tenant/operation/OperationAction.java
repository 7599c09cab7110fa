package com.example.tenant.operation;

/** What {@link OperationGate} can ask for. Each can be repeated, and is asked for until the facts show its effect. */
enum OperationAction {
    STOP_COPY("stops the prepared copy"),
    PAUSE_CNPG("stops the database"),
    PAUSE_POOLER("stops the database"),
    DELETE_PODS("stops the database"),
    READ_END("reads the last WAL record"),
    CATCH_UP("waits for the standby to replay the last WAL record"),
    /** Seals the old archive only if the store has every commit, since pg_upgrade leaves no old volume. */
    SEAL_IF_ARCHIVED("checks that the store has every commit"),
    SEAL("seals the old archive"),
    RECORD_OLD_VOLUMES("retains the old volumes"),
    RETAIN_OLD_VOLUMES("retains the old volumes"),
    RECORD_NEW_VOLUMES("retains the new volumes"),
    RETAIN_NEW_VOLUMES("retains the new volumes"),
    DELETE_OLD_CLAIMS("detaches the old volumes"),
    DELETE_NEW_CLAIMS("detaches the new volumes"),
    ATTACH_NEW_VOLUMES("attaches the new volumes"),
    ATTACH_OLD_VOLUMES("attaches the old volumes again"),
    SWITCH_CLUSTER("changes the Cluster"),
    REVERT_CLUSTER("changes the Cluster back"),
    RESET_DATA_VERSION("changes the Cluster's major version"),
    RESUME_CNPG("starts the database"),
    RESUME_POOLER("resumes the pooler"),
    REAPPLY_CHILDREN("has the databases and roles applied again"),
    TAKE_BACKUP("takes a base backup"),
    OPEN_NEW_ARCHIVE("records the new archive"),
    LET_CLIENTS_IN("lets clients in"),
    HAND_OVER_NEW_VOLUMES("hands the new volumes to the Cluster"),
    HAND_BACK_OLD_VOLUMES("hands the old volumes back to the Cluster"),
    READ_RETAINED_END("reads the last WAL record from the old volumes"),
    ANALYZE("gathers statistics and updates extensions"),
    REPAIR("undoes what pg_upgrade did"),
    UNSEAL("reopens the old archive"),
    DELETE_SCRATCH("deletes its scratch namespace"),
    SEAL_UNUSED("seals the unused archive");

    private final String text;

    OperationAction(String text) {
        this.text = text;
    }

    /** Follows the operation's title in a message. */
    String text() {
        return text;
    }
}
