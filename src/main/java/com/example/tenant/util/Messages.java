package com.example.tenant.util;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Api;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.InterruptedIOException;
import java.util.regex.Pattern;

/** Formats messages for users. */
public final class Messages {
    private static final Pattern BREAKS = Pattern.compile("[\\r\\n\\t]+");
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

    private Messages() {}

    /** One line without control characters, so that users' text cannot steer a terminal or forge a log line. */
    public static String printable(String text) {
        return CONTROLS.matcher(BREAKS.matcher(text).replaceAll(" ")).replaceAll("?");
    }

    public static String shortened(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        int end = limit - 3;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "...";
    }

    /** The text, made printable and short enough for a status or an Event. */
    public static String message(String text) {
        return shortened(printable(text), Api.MAX_MESSAGE);
    }

    /** Prefers the API server's own message, because the client's message repeats the whole request. */
    public static String cause(Throwable failure) {
        Throwable root = failure;
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof KubernetesClientException refusal
                    && refusal.getStatus() != null
                    && refusal.getStatus().getMessage() != null) {
                // For an unknown field in a patch, the message starts with the whole object, which may contain secrets.
                String sentence = refusal.getStatus().getMessage();
                return sentence.substring(Math.max(0, sentence.lastIndexOf("strict decoding error: ")));
            }
            if (link.getClass() == InterruptedIOException.class && "timeout".equals(link.getMessage())) {
                // The cause of a timeout says only that the HTTP client closed the socket.
                return "the request timed out";
            }
            if (link.getMessage() != null) {
                root = link;
            }
        }
        return requireNonNullElse(root.getMessage(), root.toString());
    }
}
