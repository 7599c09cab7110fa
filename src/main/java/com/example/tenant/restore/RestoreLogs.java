package com.example.tenant.restore;

import com.example.tenant.model.Json;
import com.example.tenant.model.Words;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the cause of a failed restore out of its Job's log, since CNPG puts none into the Cluster's status. */
public final class RestoreLogs {
    private static final int MAX_CAUSES = 3;
    private static final int MAX_LENGTH = 400;

    private RestoreLogs() {}

    /** The given secrets are blanked, should a tool have printed one. */
    public static String cause(String log, Collection<String> secrets) {
        Set<String> causes = new LinkedHashSet<>();
        // Recovery always ends by asking for WAL and history files that are not there.
        log.lines()
                .filter(line -> !line.matches(".*WAL file \\S+ for server \\S+ does not exist.*"))
                .forEach(line -> complaint(line).ifPresent(causes::add));
        return causes.stream()
                .limit(MAX_CAUSES)
                .map(cause -> Words.shortened(
                        secrets.stream()
                                .filter(secret -> !secret.isBlank())
                                .reduce(cause, (text, secret) -> text.replace(secret, "***")),
                        MAX_LENGTH))
                .collect(Collectors.joining("; "));
    }

    private static Optional<String> complaint(String line) {
        JsonNode entry;
        try {
            entry = Json.read(line, JsonNode.class);
        } catch (UncheckedIOException notJson) {
            return Optional.of(line.strip()).filter(text -> text.matches("(?i).*(error|fatal):.*"));
        }
        String postgres = entry.at("/record/message").asText();
        // Clients that knock during recovery are refused with a FATAL that means nothing.
        if (entry.at("/record/error_severity").asText().matches("FATAL|PANIC")
                && !postgres.startsWith("the database system is")) {
            return Optional.of(postgres);
        }
        String message = entry.path("msg").asText();
        if (message.matches(".*(ERROR|FATAL):.*")) {
            return Optional.of(message.replaceFirst(".*(ERROR|FATAL): *", ""));
        }
        return entry.path("level").asText().equals("error") && entry.has("error")
                ? Optional.of(entry.path("error").asText())
                : Optional.empty();
    }
}
