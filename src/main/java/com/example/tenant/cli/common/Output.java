package com.example.tenant.cli.common;

import com.example.tenant.k8s.LiveView;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option -o. */
public final class Output {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "json|yaml",
            description = "Prints data in place of text.")
    public Terminal.@Nullable Format format;

    /** With -o, progress goes to standard error, so that standard output contains only the data. */
    public Terminal forProgress(Terminal terminal) {
        return format == null ? terminal : terminal.toStandardError();
    }

    /** Prints the data with -o, and the text without. */
    public void print(Terminal terminal, Object data, Runnable printText) {
        if (format == null) {
            printText.run();
        } else {
            terminal.data(format, data);
        }
    }

    /** With -o, reads the objects again and prints them. */
    public void printCurrent(Terminal terminal, LiveView cluster, List<? extends HasMetadata> objects) {
        if (format != null) {
            terminal.objects(
                    format,
                    objects.stream()
                            .map(object -> cluster.client().resource(object).require())
                            .toList());
        }
    }
}
