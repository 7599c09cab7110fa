package com.example.tenant.naming;

import com.example.tenant.api.Form;
import com.example.tenant.util.Hashes;
import java.text.Normalizer;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;

/** Turns users' text into names and label values that Kubernetes accepts. */
public final class Names {
    public static final String QUOTA = "tenant-quota";
    public static final String LIMITS = "tenant-limits";
    public static final String ISOLATION = "tenant-isolation";
    public static final String DATABASE_POLICY = "tenant-database";
    public static final String COPY_POLICY = "tenant-database-copies";

    /** The workers' Deployment and Service, and the name in their pods' label. */
    public static final String VAULT_WORKERS = "tenant-vault";

    private static final int MAX_LABEL = 63;
    /** CNPG's own Secrets end in these. */
    private static final Set<String> RESERVED_SUFFIXES =
            Set.of("ca", "server", "replication", "superuser", "pooler", "pull");

    private Names() {}

    /** A plain word is used as it is. Other text gets a hash, so that {@code a_b} and {@code a-b} do not collide. */
    public static String child(String parent, String text) {
        if (text.matches("[a-z0-9]+") && !RESERVED_SUFFIXES.contains(text)) {
            return parent + "-" + text;
        }
        String slug = trimmed(text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"));
        return parent + "-" + (slug.isEmpty() ? "" : slug + "-") + Hashes.of(text);
    }

    /** Accents are dropped, and any other run of illegal characters becomes a hyphen. */
    public static String labelValue(String text) {
        return trimmed(Normalizer.normalize(text, Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "")
                .replaceAll("[^-A-Za-z0-9_.]+", "-"));
    }

    private static String trimmed(String text) {
        String start = text.replaceAll("^[-_.]+", "");
        return start.substring(0, Math.min(start.length(), MAX_LABEL)).replaceAll("[-_.]+$", "");
    }

    /** A namespacePrefix for a Tenant that a CLI command generates. */
    public static String prefixFor(String tenant) {
        return tenant.substring(0, Math.min(tenant.length(), Form.PREFIX.maxLength()))
                .replace('.', '-')
                .replaceFirst("-+$", "");
    }

    public static String connectionSecret(String cluster, String database) {
        return child(cluster, database);
    }

    public static String roleSecret(String cluster, String role) {
        return child(cluster + "-role", role);
    }

    public static String pooler(String cluster) {
        return cluster + "-pooler";
    }

    public static String origin(String cluster) {
        return cluster + "-origin";
    }

    /** The name is unique, because CNPG would mistake leftover snapshots of a Backup of the same name for new ones. */
    public static String backup(String cluster, String word, Instant now) {
        return cluster + "-" + word + "-" + Long.toString(now.toEpochMilli(), Character.MAX_RADIX);
    }

    /** The Secret in the operator's namespace that stores an archive's kept Secrets. */
    public static String keptSecrets(String archive) {
        return "retained-" + archive;
    }

    /** The name prefix of the store credentials that an adoption copies from that namespace. */
    public static String adoptedSecretPrefix(String namespace) {
        return "adopted-" + namespace + "-";
    }
}
