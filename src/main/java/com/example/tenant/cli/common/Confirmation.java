package com.example.tenant.cli.common;

import java.util.List;
import picocli.CommandLine.Option;

/** The option --yes, and the question that it skips. */
public final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            description = "Does not ask for confirmation.")
    private boolean yes;

    /** Prints the warnings, and throws unless the user then types the word. */
    public void ask(Terminal terminal, String word, String... warnings) {
        if (!yes) {
            List.of(warnings).forEach(terminal::line);
            terminal.confirm(word);
        }
    }
}
