package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import org.junit.jupiter.api.Test;

/** CloudNativePG keeps the files of each failed try of a restore, until they fill the volume. */
interface FailedRestoreScenarios extends Scenario {

    @Test
    default void aRestoreGoesOnOnceItsSegmentIsMendedAndLeavesNothingOfTheFailedTry() {
        // An inspection would find the damage and refuse the restore before its first try.
        Sample tenant = withRow(
                sample().withClass(
                                "{onExistingArchive: Restore, backup: {inspection: 'Off', objectStore: {wal: {compression: gzip}}}}"));
        tenant.delete().awaitGone().awaitVerification(0, Verification.Phase.PASSED);
        String lastSegment = "cd %s/wals/*/; file=$(ls | grep -E '^[0-9A-F]{24}.gz$' | tail -n 1); "
                .formatted(folder(tenant.withoutVolumes().newestArchive()));
        var bucket = platform().bucket(tenant.name);
        bucket.shell(lastSegment + "cp $file /data/whole.gz; head -c 16M /dev/zero | gzip >$file");

        tenant.apply();
        assertThat(tenant.await("DatabaseReady", "RestoreFailed")).containsPattern("the WAL segment [0-9A-F]{24}");
        bucket.shell(lastSegment + "mv /data/whole.gz $file");

        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql(ROWS)).containsExactly("1");
        assertThat(platform().onVolume(tenant.namespace(), "db-1", "ls"))
                .contains("pgdata")
                .doesNotContain("pgdata_");
    }
}
