package com.example.tenant.backup;

import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import java.time.Instant;
import java.util.Optional;

/** One database's backups, and which of them are sound by the deletion gate's own rules. */
public interface BackupJudge {
    ClusterFacts cluster();

    NamespaceInventory inventory();

    Lineage lineage();

    /** From when its backups are known to have gone where its archive says. */
    Instant locationSince();

    Instant now();

    Optional<BackupFacts> newestSound();

    /** What is wrong with one that is not sound. */
    String flawOf(BackupFacts backup);
}
