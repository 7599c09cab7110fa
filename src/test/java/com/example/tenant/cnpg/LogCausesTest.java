package com.example.tenant.cnpg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LogCausesTest {
    @Test
    void theCauseOfAFailedRestoreIsPickedOutWithoutNoiseOrSecrets() {
        String log = """
            {"level":"info","msg":"2026-03-01 12:00:00,000 [9] ERROR: WAL file 00000002.history for server db does not exist"}
            {"level":"info","msg":"record","record":{"error_severity":"FATAL","message":"the database system is starting up"}}
            {"level":"info","msg":"2026-03-01 12:00:01,000 [9] ERROR: the key hunter2 is unknown"}
            {"level":"info","msg":"record","record":{"error_severity":"FATAL","message":"recovery ended early"}}
            """;
        assertThat(LogCauses.first(log, List.of("hunter2"))).isEqualTo("the key *** is unknown; recovery ended early");
    }

    @Test
    void aFailedListingIsNamedInBarmansWordsAndNotOnlyByItsExitStatus() {
        String log = """
            {"level":"error","msg":"Can't extract backup id","error":"exit status 4","stderr":"a warning\\n2026-03-01 12:00:01,000 [9] ERROR: the key hunter2 is unknown\\n"}
            """;
        assertThat(LogCauses.first(log, List.of("hunter2"))).isEqualTo("the key *** is unknown");
        assertThat(LogCauses.latest(log, List.of("hunter2"))).contains("the key *** is unknown");
    }

    @Test
    void theExitCodeThatEachLayerRepeatsIsLeftOutUnlessItIsAllThereIs() {
        String repeats = """
            {"level":"error","msg":"Can't restore backup","error":"General error (exit code 4)"}
            {"level":"error","msg":"restore error","error":"rpc error: code = Unknown desc = General error (exit code 4)"}
            """;
        String cause = """
            {"level":"info","msg":"2026-03-01 12:00:01,000 [9] ERROR: snappy: corrupt input"}
            """;
        assertThat(LogCauses.first(cause + repeats, List.of())).isEqualTo("snappy: corrupt input");
        assertThat(LogCauses.first(repeats, List.of())).isEqualTo("General error (exit code 4)");
    }

    @Test
    void failedPruningDoesNotHideWhyArchivingFails() {
        String log = """
            {"level":"info","msg":"2026-03-01 12:00:01,000 [9] ERROR: the bucket is full"}
            {"level":"error","msg":"Error invoking barman-cloud-backup-delete","error":"exit status 4","stderr":"2026-03-01 12:00:02,000 [11] ERROR: Access Denied\\n"}
            """;
        assertThat(LogCauses.latest(log, List.of())).contains("the bucket is full");
    }
}
