package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the health check that the manual gives Argo CD. It needs lua. */
class ArgoHealthIT {
    @ParameterizedTest
    @CsvSource({
        "2, True, False, Healthy",
        "2, Unknown, False, Progressing",
        "2, False, False, Degraded",
        "2, True, True, Degraded",
        "1, True, False, Progressing"
    })
    void itFollowsTheConditions(int observed, String ready, String blocked, String health) throws IOException {
        String check = Sample.yaml(Files.readString(Path.of("deploy/argocd-health.yaml")))
                .path("data")
                .elements()
                .next()
                .asText();
        String script = """
            obj = {metadata = {generation = 2}, status = {observedGeneration = %d, phase = "%s", conditions = {
              {type = "Ready", status = "%s"}, {type = "DeletionBlocked", status = "%s", reason = "BackupFailed"}}}}
            io.write((function() %s end)().status)
            """.formatted(observed, ready.equals("False") ? "Degraded" : "Active", ready, blocked, check);
        assertThat(Programs.run(List.of("lua", "-"), Map.of(), script).orThrow())
                .isEqualTo(health);
    }

    /** These are Argo CD's own words for any object with a deletion timestamp, which it returns before any check runs. */
    @Test
    void theSnippetAndTheManualSayWhatADeletedTenantShows() {
        assertThat(Stream.of("deploy/argocd-health.yaml", "docs/install.md")
                        .map(file -> Unchecked.get(() -> Files.readString(Path.of(file)))))
                .allMatch(text -> text.contains("Pending deletion"));
    }
}
