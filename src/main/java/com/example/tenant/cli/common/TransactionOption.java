package com.example.tenant.cli.common;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The option --before-transaction. */
public final class TransactionOption {
    @Option(
            names = "--before-transaction",
            paramLabel = "ID",
            converter = AsId.class,
            description = "Just before this transaction, which kubectl tenant history lists, commits.")
    private @Nullable Long id;

    /** Null if the option is not given. */
    public @Nullable Long value() {
        return id;
    }

    /** WAL has only the low 32 bits of what txid_current() returns. */
    static final class AsId implements CommandLine.ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            long id = text.matches("[0-9]{1,18}") ? Long.parseLong(text) & 0xFFFF_FFFFL : 0;
            if (id < 3) {
                throw new CommandLine.TypeConversionException(
                        "\"" + text + "\" is not a transaction's ID: write one that kubectl tenant history lists");
            }
            return id;
        }
    }
}
