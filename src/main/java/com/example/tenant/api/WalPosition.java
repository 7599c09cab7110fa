package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.Comparator;

/** A position in a database's WAL. */
public record WalPosition(
        @JsonPropertyDescription("The WAL segment that contains the record. Its name begins with the timeline.")
        @Required
        @Text(Form.WAL_SEGMENT)
        String segment,

        @JsonPropertyDescription("The LSN at which the record begins, such as 0/5000110.") @Required @Text(Form.LSN)
        String lsn) {

    /** A later timeline comes after every position of an earlier one. */
    public static final Comparator<WalPosition> IN_ORDER =
            Comparator.comparingLong(WalPosition::timeline).thenComparing(WalPosition::offset, Long::compareUnsigned);

    public long timeline() {
        return timelineOf(segment);
    }

    public static long timelineOf(String segment) {
        return Long.parseLong(segment, 0, 8, 16);
    }

    private long offset() {
        int slash = lsn.indexOf('/');
        return Long.parseLong(lsn, 0, slash, 16) << 32 | Long.parseLong(lsn, slash + 1, lsn.length(), 16);
    }

    public String text() {
        return lsn + " in the WAL segment " + segment;
    }
}
