package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The network address of an archive's object store.
 *
 * @param clientNamespace where the archive's database runs, which decides what a short host name means
 */
public record StoreAddress(@Nullable String endpoint, String clientNamespace) {
    private static final Pattern ENDPOINT = Pattern.compile("(https?)://(\\[.*]|[^/:]+)(?::([0-9]{1,5}))?(/.*)?");
    private static final Pattern DECORATION = Pattern.compile("^\\[|]$|\\.$");
    private static final Pattern IP = Pattern.compile("[0-9.]+|.*:.*");

    public static StoreAddress of(ArchiveSpec archive) {
        return new StoreAddress(
                archive.objectStore() == null ? null : archive.objectStore().endpointURL(), archive.namespace());
    }

    public @Nullable String host() {
        Matcher url = ENDPOINT.matcher(requireNonNullElse(endpoint, ""));
        return url.matches()
                ? DECORATION.matcher(url.group(2).toLowerCase(Locale.ROOT)).replaceAll("")
                : null;
    }

    public int port() {
        Matcher url = ENDPOINT.matcher(requireNonNullElse(endpoint, ""));
        if (url.matches() && url.group(3) != null) {
            return Integer.parseInt(url.group(3));
        }
        return url.matches() && url.group(1).equals("http") ? 80 : 443;
    }

    /** The namespace whose Service the address names. */
    public @Nullable String servingNamespace() {
        String host = host();
        return host == null ? null : servingNamespace(host);
    }

    private @Nullable String servingNamespace(String host) {
        if (IP.matcher(host).matches()) {
            return null;
        }
        List<String> labels = List.of(host.split("\\.", -1));
        int suffix = Math.max(labels.lastIndexOf("svc"), labels.lastIndexOf("pod"));
        if (suffix >= 2) {
            return labels.get(suffix - 1);
        }
        return switch (labels.size()) {
            case 1 -> clientNamespace;
            case 2, 3 -> labels.get(labels.size() - 1);
            default -> null;
        };
    }

    /** Whether the host may be an IP or external name of a workload. False with no endpoint or a full Service name. */
    public boolean mayBeAnAddress() {
        String host = host();
        return host != null && !host.endsWith(".svc") && !host.endsWith(".svc.cluster.local");
    }

    /** Whether the host is a Service in one of the namespaces, or one of their IPs and host names. */
    public boolean isServedFrom(Set<String> namespaces, Set<String> addresses) {
        String host = host();
        return host != null
                && (addresses.contains(host) || namespaces.contains(requireNonNullElse(servingNamespace(host), "")));
    }
}
