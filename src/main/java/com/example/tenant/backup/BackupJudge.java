package com.example.tenant.backup;

import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import java.time.Instant;
import java.util.Optional;

/** One database's backups, and which of them are valid by the deletion gate's rules. */
public interface BackupJudge {
    ClusterFacts cluster();

    NamespaceInventory inventory();

    Lineage lineage();

    /** Since when its backups are known to have been written to the location that its archive names. */
    Instant locationSince();

    Instant now();

    Optional<BackupFacts> newestValid();

    /** Why a backup is not valid. */
    String flawOf(BackupFacts backup);
}
