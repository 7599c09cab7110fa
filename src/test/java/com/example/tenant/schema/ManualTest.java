package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Someone on call follows the manual's links, so each must lead somewhere. */
class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            LINK.matcher(Files.readString(page)).results().forEach(link -> {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                    broken.add(page + ": " + link.group());
                }
            });
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theContentsListEveryPage() throws IOException {
        Path manual = Path.of("docs");
        String contents = Files.readString(manual.resolve("README.md"));
        assertThat(pages())
                .filteredOn(page -> page.startsWith(manual) && !page.endsWith("README.md"))
                .isNotEmpty()
                .allMatch(page -> contents.contains("(" + manual.relativize(page) + ")"));
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                            files.filter(Files::isRegularFile),
                            Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")))
                    .toList();
        }
    }

    private static List<String> anchors(Path page) {
        return Unchecked.get(() -> Files.readAllLines(page)).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
