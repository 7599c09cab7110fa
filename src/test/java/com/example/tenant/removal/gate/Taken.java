package com.example.tenant.removal.gate;

import com.example.tenant.k8s.ObjectRef;
import java.time.Instant;
import java.util.List;

/** A Backup object, and what its bytes are really worth. */
final class Taken {
    ObjectRef ref;
    String phase = "";
    String life;
    String purpose;
    String pod;
    String method;
    boolean onPrimary = true;
    boolean cold;
    boolean walArchived = true;
    boolean inArchive = true;
    boolean laterWalInArchive = true;
    /** Its files or its WAL have gone from the store. */
    boolean damaged;

    boolean listed = true;
    boolean snapshotReady = true;
    boolean contentRetained;
    List<String> snapshotOwners = List.of();
    Instant stoppedAt;
    Long timeline;
    int commits;
}
