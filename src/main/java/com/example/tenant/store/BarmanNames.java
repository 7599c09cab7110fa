package com.example.tenant.store;

import java.util.regex.Pattern;

/** The keys that Barman writes, relative to a server's folder. */
public final class BarmanNames {
    static final String BACKUP_ID = "[0-9]{8}T[0-9]{6}";

    /** Its groups are the ID, and of a tar file the name, the number of the part and the suffix. */
    public static final Pattern BASE_FILE = Pattern.compile("base/(" + BACKUP_ID
            + ")/(?:backup\\.info|annotations/(?:keep|rule)|(data|[0-9]{1,10})(?:_([0-9]{4}))?\\.tar"
            + Compression.SUFFIX + ")");

    /** Its groups are the subfolder, the name and the suffix. */
    public static final Pattern SEGMENT = Pattern.compile("wals/([0-9A-F]{16})/(\\1[0-9A-F]{8})" + Compression.SUFFIX);

    /** Its groups are the timeline and the suffix. */
    public static final Pattern HISTORY = Pattern.compile("wals/([0-9A-F]{8})\\.history" + Compression.SUFFIX);

    private BarmanNames() {}
}
