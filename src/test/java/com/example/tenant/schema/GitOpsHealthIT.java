package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntimeFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the manual's health checks for Argo CD and Flux on Tenants that were recorded beside real CloudNativePG. It needs lua. */
class GitOpsHealthIT {
    private static final Path RECORDED = Path.of("src/test/resources/recorded-tenants");

    @ParameterizedTest
    @CsvSource({
        "new, Progressing, waiting",
        "pending, Progressing, waiting",
        "active, Healthy, current",
        "edited, Progressing, waiting",
        "planned-work, Progressing, waiting",
        "degraded, Degraded, failed",
        "deletion-blocked, Degraded, failed"
    })
    void bothSnippetsJudgeATenantAsItsStatusDoes(String state, String argo, String flux) throws Exception {
        JsonNode tenant = Json.read(Files.readString(RECORDED.resolve(state + ".json")), JsonNode.class);

        assertThat(argo(tenant)).isEqualTo(argo);
        assertThat(flux("failed", tenant) ? "failed" : flux("current", tenant) ? "current" : "waiting")
                .isEqualTo(flux);
    }

    private static String argo(JsonNode tenant) throws IOException {
        String check = Sample.yaml(Files.readString(Path.of("deploy/argocd-health.yaml")))
                .path("data")
                .elements()
                .next()
                .asText();
        return Programs.run(
                        List.of("lua", "-"),
                        Map.of(),
                        "obj = " + lua(tenant) + "\nio.write((function() " + check + " end)().status)")
                .orThrow();
    }

    private static String lua(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .map(field -> "[" + Json.write(field.getKey()) + "]=" + lua(field.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return value.isArray()
                ? value.valueStream().map(GitOpsHealthIT::lua).collect(Collectors.joining(",", "{", "}"))
                : value.toString();
    }

    /** The object's top fields are the variables. Without a status there is no answer, and Flux asks again. */
    private static boolean flux(String name, JsonNode tenant) throws Exception {
        String expression = Files.readString(Path.of("docs/gitops.md"))
                .lines()
                .filter(line -> line.startsWith("  " + name + ": "))
                .findFirst()
                .orElseThrow()
                .split(": ", 2)[1];
        CelCompiler compiler = CelCompilerFactory.standardCelCompilerBuilder()
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addVar("metadata", SimpleType.DYN)
                .addVar("status", SimpleType.DYN)
                .build();
        Map<String, Object> variables = Json.MAPPER
                .readerForMapOf(Object.class)
                .with(DeserializationFeature.USE_LONG_FOR_INTS)
                .readValue(tenant.toString());
        Object answer = CelRuntimeFactory.standardCelRuntimeBuilder()
                .build()
                .createProgram(compiler.compile(expression).getAst())
                .eval(variables);
        assertThat(answer instanceof Boolean)
                .as("%s gave %s", expression, answer)
                .isEqualTo(tenant.has("status"));
        return Boolean.TRUE.equals(answer);
    }

    /** These are Argo CD's own words for any object with a deletion timestamp, which it returns before any check runs. */
    @Test
    void theSnippetAndTheManualSayWhatADeletedTenantShows() {
        assertThat(Stream.of("deploy/argocd-health.yaml", "docs/gitops.md")
                        .map(file -> Unchecked.get(() -> Files.readString(Path.of(file)))))
                .allMatch(text -> text.contains("Pending deletion"));
    }
}
