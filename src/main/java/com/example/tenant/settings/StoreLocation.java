package com.example.tenant.settings;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A folder of an object store. Equal locations are certainly the same folder, and locations that do not
 * {@link #overlaps overlap} are certainly separate.
 *
 * @param path the bucket and the folders below it, as Barman reads them
 * @param endpoint null for the provider's default endpoint
 */
public record StoreLocation(
        String scheme, String path, @Nullable String endpoint) {
    /** Barman also accepts the URL that Google's console shows. */
    private static final Pattern GOOGLE_CONSOLE =
            Pattern.compile("^https://console\\.cloud\\.google\\.com/storage/browser/");

    private static final Pattern QUERY_OR_FRAGMENT = Pattern.compile("[?#].*");
    private static final Pattern SLASHES = Pattern.compile("/+");
    private static final Pattern TRAILING_SLASHES = Pattern.compile("/+$");
    private static final Pattern DEFAULT_PORT = Pattern.compile("^(http://[^/]+):80$|^(https://[^/]+):443$");

    public static StoreLocation of(StoreConfig store) {
        return of(store.destinationPath(), store.endpointURL());
    }

    public static StoreLocation of(String destinationPath, @Nullable String endpointUrl) {
        String[] parts =
                GOOGLE_CONSOLE.matcher(destinationPath).replaceFirst("gs://").split("://", 2);
        String path = QUERY_OR_FRAGMENT.matcher(parts[parts.length - 1]).replaceFirst("");
        return new StoreLocation(
                parts[0],
                withoutTrailingSlashes(SLASHES.matcher(path).replaceFirst("/")),
                endpointUrl == null
                        ? null
                        : DEFAULT_PORT
                                .matcher(withoutTrailingSlashes(endpointUrl))
                                .replaceFirst("$1$2"));
    }

    static String withoutTrailingSlashes(String url) {
        return TRAILING_SLASHES.matcher(url).replaceFirst("");
    }

    /** The folder that has the archive's base backups and WAL. Empty if it has only snapshots. */
    public static Optional<StoreLocation> folderOf(ArchiveSpec archive) {
        return Optional.ofNullable(archive.objectStore()).map(store -> of(store).child(archive.serverName()));
    }

    /** Whether both are null, or both have the same location. */
    public static boolean same(@Nullable StoreConfig one, @Nullable StoreConfig other) {
        return one == null ? other == null : (other != null && of(one).equals(of(other)));
    }

    public static String describe(@Nullable StoreConfig store) {
        return store == null ? "no object store" : of(store).text();
    }

    public StoreLocation child(String name) {
        return new StoreLocation(scheme, path + "/" + name, endpoint);
    }

    /** Ignores endpoint and scheme, since a store can have several, and path differences that a proxy may normalize. */
    public boolean mayBeSameAs(StoreLocation other) {
        return resolved().equals(other.resolved());
    }

    /** Whether they may be the same, or one may lie inside the other. */
    public boolean overlaps(StoreLocation other) {
        return resolved().startsWith(other.resolved()) || other.resolved().startsWith(resolved());
    }

    private String resolved() {
        Deque<String> names = new ArrayDeque<>();
        for (String name : path.replaceAll("(?i)%2e", ".").split("(?i)/|%2f", -1)) {
            if (name.equals("..")) {
                names.pollLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name.toLowerCase(Locale.ROOT));
            }
        }
        return String.join("/", names) + "/";
    }

    public String url() {
        return scheme + "://" + path;
    }

    /** An erasure stores this and compares it later, so the format must not change. */
    public String text() {
        return endpoint == null ? url() : url() + " at " + endpoint;
    }
}
