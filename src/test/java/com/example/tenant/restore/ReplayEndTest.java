package com.example.tenant.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.rig.Specs;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayEndTest {
    private static final WalPosition SEALED = new WalPosition("000000020000000000000007", "0/7000110");

    private static Inspection.Range endingAt(String segment, String lsn) {
        return new Inspection.Range("", "", "base", true, segment, new WalPosition(segment, lsn), null, true);
    }

    @Test
    void theSealsEndAppliesWhereTheStoreIsNotInspected() {
        assertThat(ReplayEnd.of("a", null, SEALED)).isEqualTo(new ReplayEnd(SEALED, false));
        assertThat(ReplayEnd.of("a", null, null)).isNull();
    }

    @Test
    void allThatTheStoreHasMustBeReached() {
        assertThat(ReplayEnd.of("a", endingAt("000000020000000000000010", "0/10000028"), SEALED)
                        .position()
                        .lsn())
                .isEqualTo("0/10000028");
    }

    @ParameterizedTest
    @CsvSource({"000000020000000000000007, 0/7000028", "000000010000000000000009, 0/9000028"})
    void aStoreThatFallsShortOfTheSealIsRefused(String segment, String lsn) {
        assertThatThrownBy(() -> ReplayEnd.of("a", endingAt(segment, lsn), SEALED))
                .hasMessageContaining("the database ended at 0/7000110 in the WAL segment 000000020000000000000007");
    }

    /** PostgreSQL refuses a recovery target that is before the backup's own start. */
    @ParameterizedTest
    @CsvSource({"000000020000000000000007, true", "000000020000000000000008, false"})
    void aSnapshotThatIsNewerThanAllArchivedWalGetsNoTarget(String startsAt, boolean hasTarget) {
        TenantArchive archive = Specs.of(
                TenantArchive.class, """
        metadata: {name: a}
        spec: {method: volumeSnapshot, clusterUID: u, seal: {basis: Final, backupID: b, backupTime: '2026-03-01T00:00:00Z',
          end: {segment: '%s', lsn: %s}, snapshots: [{name: s, labels: {}, annotations: {%s: '%s'}}]}}
        """.formatted(SEALED.segment(), SEALED.lsn(), Cnpg.BACKUP_START_WAL, startsAt));
        assertThat(RestoreSources.resolve(RestoreRequest.of(archive, null, null), null, null, Instant.now())
                                .end()
                        != null)
                .isEqualTo(hasTarget);
    }
}
