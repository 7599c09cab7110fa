package com.example.tenant.api;

import org.jspecify.annotations.Nullable;

/** String formats. One with advice becomes a CEL rule with that message; the others become schema patterns. */
public enum Form {
    PREFIX(
            20,
            Form.LABEL,
            "write at most 20 lower-case letters, digits and hyphens, with a letter or digit at each end, such as acme"),
    ENVIRONMENT(
            42,
            Form.LABEL,
            "write at most 42 lower-case letters, digits and hyphens, with a letter or digit at each end, such as staging"),
    CLUSTER_NAME(
            43,
            "^[a-z]([-a-z0-9]*[a-z0-9])?$",
            "write at most 43 lower-case letters, digits and hyphens, starting with a letter, such as db"),
    DURATION(20, "^([0-9]{1,6}[hms]){1,3}$", "write a duration in hours, minutes and seconds, such as 0s, 90m or 24h"),
    RETENTION(6, "^[1-9][0-9]*[dwm]$", "write a number of days, weeks or months, such as 30d, 4w or 6m"),
    KEEP(
            7,
            "^([1-9][0-9]{0,3}[hdwmy]|forever)$",
            "write a number of hours, days, weeks, months or years, such as 30d, 6m or 7y, or forever"),
    KEEP_VOLUMES(5, "^[0-9]{1,4}[shdw]$", "write a number of seconds, hours, days or weeks, such as 0s, 12h or 7d"),
    TIME(
            35,
            "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]{1,9})?(Z|[+-][0-9]{2}:[0-9]{2})$",
            "write a time with its zone, such as 2026-03-01T14:30:00Z"),
    ENDPOINT(
            253,
            "^https?://[^@/ ]+(/[^ ]*)?$",
            "write an http or https URL without credentials, such as https://s3.example.com"),
    DESTINATION(512, "^[a-z0-9]+://[^@ ]+$", "write a URL without credentials, such as s3://backups/tenants"),
    DNS_LABEL(63, Form.LABEL, null),
    OBJECT_NAME(253, "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$", null),
    SECRET_NAME(200, "^([-a-z0-9.]|[{]tenant[}]|[{]environment[}])+$", null),
    SECRET_KEY(253, "^[-._a-zA-Z0-9]+$", null),
    LABEL_VALUE(63, "^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$", null),
    SQL_NAME(63, "^[A-Za-z0-9_][-A-Za-z0-9_.$@]*$", null),
    VARIABLE(128, "^[A-Za-z_][A-Za-z0-9_]*$", null),
    FOLDER(128, "^[A-Za-z0-9][-A-Za-z0-9_.]*$", null),
    /** A name in someone else's PostgreSQL, or * for all. */
    SQL_NAME_OR_ALL(63, "^([A-Za-z0-9_][-A-Za-z0-9_.$@]*|[*])$", null),
    HOST(253, "^[-A-Za-z0-9.:]+$", null),
    SUBJECT(253, "^[^\\x00-\\x1f]+$", null),
    UID(36, "^[-0-9a-f]{36}$", null),
    WAL_SEGMENT(24, "^[0-9A-F]{24}$", null),
    LSN(17, "^[0-9A-F]{1,8}/[0-9A-F]{1,8}$", null),
    DISPLAY_NAME(63, null, null),
    LONG(Api.MAX_MESSAGE, null, null),
    /** CNPG keeps a whole backup label or Cluster manifest in an annotation. */
    ANNOTATION(262_144, null, null);

    private static final String LABEL = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$";

    private final int maxLength;
    private final @Nullable String pattern;
    private final @Nullable String advice;

    Form(int maxLength, @Nullable String pattern, @Nullable String advice) {
        this.maxLength = maxLength;
        this.pattern = pattern;
        this.advice = advice;
    }

    public int maxLength() {
        return maxLength;
    }

    /** Whether the text has the pattern, whatever its length. */
    public boolean matches(String text) {
        return pattern == null || text.matches(pattern);
    }

    public @Nullable String pattern() {
        return pattern;
    }

    public @Nullable String advice() {
        return advice;
    }
}
