package com.example.tenant.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the launcher with a {@code java} that prints its first argument, which chooses the class-data archive. */
class LauncherTest {
    @TempDir
    private Path folder;

    @BeforeEach
    void unpack() throws IOException {
        Files.copy(
                Path.of("deploy/kubectl-tenant"), folder.resolve("kubectl-tenant"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createFile(folder.resolve("tenant-operator.jar"));
        Path java = Files.writeString(
                Files.createDirectory(folder.resolve("bin")).resolve("java"), "#!/bin/sh\necho \"$1\"\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    }

    private String sharing(String arguments) {
        return Programs.run(
                        Stream.concat(
                                        Stream.of(
                                                folder.resolve("kubectl-tenant").toString()),
                                        Stream.of(arguments.split(" ")))
                                .toList(),
                        Map.of(
                                "JAVA_HOME",
                                folder.toString(),
                                "XDG_CACHE_HOME",
                                folder.resolve("cache").toString()),
                        "")
                .orThrow()
                .strip();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tree list", "--context status tree a", "--kubeconfig=list tree a"})
    void aReadingCommandWritesItsOwnArchive(String arguments) {
        assertThat(sharing(arguments)).startsWith("-XX:ArchiveClassesAtExit=").endsWith("-tree.jsa");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tree a", "__complete -- status a", "archive list", "delete status"})
    void anArchiveThatExistsIsUsedAndLentToOtherCommands(String arguments) throws IOException {
        Path archive = Files.createFile(Path.of(sharing("tree a").split("=", 2)[1]));

        assertThat(sharing(arguments)).isEqualTo("-XX:SharedArchiveFile=" + archive);
    }
}
