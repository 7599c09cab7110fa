package com.example.tenant.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option -o. */
final class Output {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "json|yaml",
            description = "Prints data in place of text.")
    Terminal.@Nullable Format format;
}
