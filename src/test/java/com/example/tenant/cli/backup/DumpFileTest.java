package com.example.tenant.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpFileTest {
    @TempDir
    Path folder;

    @Test
    void itHasItsNameOnlyOnceItIsWhole() throws IOException {
        Path target = folder.resolve("dump.sql");
        try (var file = new DumpFile(target)) {
            file.stream().write("rows".getBytes(StandardCharsets.UTF_8));
            assertThat(target).doesNotExist();
            file.finish();
        }
        assertThat(target).hasContent("rows");
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void aWriteThatFailedIsNotForgotten() throws IOException {
        try (var file = new DumpFile(folder.resolve("dump.sql"))) {
            OutputStream stream = file.stream();
            stream.close();
            stream.write("rows".getBytes(StandardCharsets.UTF_8));
            assertThatThrownBy(file::size).isInstanceOf(IOException.class);
            assertThatThrownBy(file::finish).isInstanceOf(IOException.class);
        }
        assertThat(folder).isEmptyDirectory();
    }
}
