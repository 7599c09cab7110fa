package com.example.tenant.cnpg;

import com.example.tenant.naming.MetadataKeys;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of CloudNativePG. */
public record CnpgVersion(int major, int minor, int patch) {
    private static final String ANNOTATION = "cnpg.io/operatorVersion";
    private static final Pattern VERSION_PATTERN = Pattern.compile("v?([0-9]{1,4})\\.([0-9]{1,4})\\.([0-9]{1,4}).*");
    private static final Comparator<CnpgVersion> IN_ORDER = Comparator.comparingInt(CnpgVersion::major)
            .thenComparingInt(CnpgVersion::minor)
            .thenComparingInt(CnpgVersion::patch);

    /** The latest version in the annotations of a Cluster's pods or Services. */
    public static Optional<CnpgVersion> on(List<? extends HasMetadata> objects) {
        return objects.stream()
                .map(object -> VERSION_PATTERN.matcher(String.valueOf(MetadataKeys.annotation(object, ANNOTATION))))
                .filter(Matcher::matches)
                .map(parts -> new CnpgVersion(
                        Integer.parseInt(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3))))
                .max(IN_ORDER);
    }

    public boolean undoesFailedUpgrades() {
        return isAtLeast(28, 2) || (minor == 27 && isAtLeast(27, 4));
    }

    /** A copy with keyless store access needs this, because it runs as the original's ServiceAccount. */
    public boolean sharesServiceAccounts() {
        return isAtLeast(29, 0);
    }

    private boolean isAtLeast(int laterMinor, int laterPatch) {
        return IN_ORDER.compare(this, new CnpgVersion(1, laterMinor, laterPatch)) >= 0;
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
