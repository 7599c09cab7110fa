package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Extracts error messages from the logs of CNPG's pods, since its statuses give none, or only an exit status. */
public final class LogCauses {
    private static final int MAX_CAUSES = 3;
    private static final int MAX_LENGTH = 400;
    private static final Pattern ONLY_A_STATUS = Pattern.compile("(exit status [0-9]+|\\(exit code [0-9]+\\))$");
    private static final Pattern LAST_COMMIT = Pattern.compile(
            "last completed transaction was at log time ([0-9-]{10}) ([0-9:.]+)([+-][0-9]{2})(:[0-9]{2})?");

    private LogCauses() {}

    /** The first few errors, which is where a failed restore has its cause. Secret values are redacted. */
    public static String first(String log, Collection<String> secrets) {
        List<String> causes = causes(log, secrets).distinct().toList();
        // CNPG passes the first error up through its layers, and each logs it again with less to say.
        return Stream.concat(
                        causes.stream().limit(1),
                        causes.stream()
                                .skip(1)
                                .filter(ONLY_A_STATUS.asPredicate().negate()))
                .limit(MAX_CAUSES)
                .collect(Collectors.joining("; "));
    }

    /** The latest error that says more than an exit status, for a pod that keeps retrying. */
    public static Optional<String> latest(String log, Collection<String> secrets) {
        return causes(log, secrets)
                .filter(cause -> !cause.contains("exit status"))
                .reduce((earlier, later) -> later);
    }

    static Optional<Instant> lastCommit(String log) {
        return LAST_COMMIT
                .matcher(log)
                .results()
                .reduce((earlier, later) -> later)
                .map(found -> Times.instant(found.group(1) + "T" + found.group(2) + found.group(3)
                        + requireNonNullElse(found.group(4), ":00")));
    }

    private static Stream<String> causes(String log, Collection<String> secrets) {
        // Recovery always ends by asking for WAL and history files that are not there.
        return log.lines()
                .filter(line -> !line.matches(".*WAL file \\S+ for server \\S+ does not exist.*"))
                .flatMap(line -> errorIn(line).stream())
                .map(cause -> secrets.stream()
                        .filter(secret -> !secret.isBlank())
                        .reduce(cause, (text, secret) -> text.replace(secret, "***")))
                // Drop the client's port: it differs with each attempt, and would make each error a new message.
                .map(cause -> Messages.shortened(cause.replaceAll(":[0-9]+->", "->"), MAX_LENGTH));
    }

    private static Optional<String> errorIn(String line) {
        JsonNode entry = Json.readLenient(line, JsonNode.class).orElse(null);
        if (entry == null) {
            return Optional.of(line.strip()).filter(text -> text.matches("(?i).*(error|fatal):.*"));
        }
        String postgres = entry.at("/record/message").asText();
        // Clients that connect during recovery are refused with a harmless FATAL.
        if (entry.at("/record/error_severity").asText().matches("FATAL|PANIC")
                && !postgres.startsWith("the database system is")) {
            return Optional.of(postgres);
        }
        String message = entry.path("msg").asText();
        // Some commands' stderr is logged in its own field. That of pruning is ignored: its failure blocks nothing.
        String stderr = message.endsWith("barman-cloud-backup-delete")
                ? ""
                : entry.path("stderr").asText();
        Optional<String> error = Stream.concat(Stream.of(message), stderr.lines())
                .filter(text -> text.matches(".*(ERROR|FATAL):.*"))
                .findFirst();
        if (error.isPresent()) {
            return Optional.of(error.get().replaceFirst(".*(ERROR|FATAL): *", ""));
        }
        // pg_upgrade's output is logged line by line, so only lines that are whole sentences are taken.
        if (entry.path("logger").asText().equals("pg_upgrade")
                && message.matches("Checking .* fatal|failed check: .*|Your installation .*\\.")) {
            return Optional.of(message.replaceAll(" +", " "));
        }
        if (message.endsWith("will retry") && entry.has("err")) {
            return Optional.of(entry.path("err").asText());
        }
        return entry.path("level").asText().equals("error") && entry.has("error")
                ? Optional.of(entry.path("error").asText())
                : Optional.empty();
    }
}
