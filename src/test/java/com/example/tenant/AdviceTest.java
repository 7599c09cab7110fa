package com.example.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** People on call do what a message says, so none may tell them to delete what may hold data. */
class AdviceTest {
    private static final Pattern HARMFUL = Pattern.compile(
            "(or|and|then|first) (delete|remove) (it|them|the (namespace|Cluster|volume))\\b|finalizer off");

    @Test
    void noMessageAdvisesDeleting() throws IOException {
        try (Stream<Path> files =
                Stream.concat(Files.walk(Path.of("src/main/java")), Stream.of(Path.of("docs/reference/reasons.md")))) {
            assertThat(files.filter(Files::isRegularFile)
                            .flatMap(file -> Unchecked.get(() -> Files.readAllLines(file)).stream())
                            .filter(line -> (line.contains("\"") || line.startsWith("|"))
                                    && HARMFUL.matcher(line).find()))
                    .isEmpty();
        }
    }
}
