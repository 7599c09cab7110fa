package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Sizing;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL image, by name or from a catalog. With neither, CNPG chooses. */
public record Image(@Nullable String name, Sizing.@Nullable Catalog catalog) {
    private static final Pattern MAJOR = Pattern.compile("[^@]*:([0-9]{1,3})[^/:@]*(@.*)?");

    public boolean unset() {
        return name == null && catalog == null;
    }

    public @Nullable Integer major() {
        if (catalog != null) {
            return catalog.major();
        }
        Matcher tag = MAJOR.matcher(requireNonNullElse(name, ""));
        return tag.matches() ? Integer.valueOf(tag.group(1)) : null;
    }

    public boolean isLaterThan(Image other) {
        Integer own = major();
        Integer others = other.major();
        return own != null && others != null && own > others;
    }

    /** The image as shown in messages. */
    public String text() {
        return catalog != null
                ? "version " + catalog.major() + " of the catalog " + catalog.name()
                : String.valueOf(name);
    }

    /** Whether this image can open the other's data directory. False if they differ and a version is unknown. */
    public boolean canReplace(Image other) {
        return equals(other) || (major() != null && Objects.equals(major(), other.major()));
    }
}
