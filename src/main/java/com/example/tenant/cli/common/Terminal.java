package com.example.tenant.cli.common;

import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All that the plugin prints goes through here, so that no control character in users' text reaches the screen. */
public final class Terminal {
    /** The exit status for an answer of no, or an operation that failed. */
    public static final int FAILURE = 1;

    /** The exit status for a command that could not be run. */
    public static final int ERROR = 2;

    public enum Format {
        JSON,
        YAML
    }

    private static final Map<String, String> COLOURS = Map.of(
            "Active", "32", "survives", "32", "Degraded", "31", "removed", "31", "Terminating", "33", "Pending", "33");

    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean colour;

    public Terminal(InputStream in, OutputStream out, OutputStream err, boolean interactive, boolean colourWanted) {
        this.in = in;
        this.out = new PrintWriter(out, true, StandardCharsets.UTF_8);
        this.err = new PrintWriter(err, true, StandardCharsets.UTF_8);
        this.colour = interactive && colourWanted;
    }

    private Terminal(InputStream in, PrintWriter err) {
        this.in = in;
        this.out = err;
        this.err = err;
        this.colour = false;
    }

    /** A Terminal that prints everything to standard error. */
    public Terminal toStandardError() {
        return new Terminal(in, err);
    }

    public InputStream in() {
        return in;
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    public void line(String text) {
        out.println(Messages.printable(text));
    }

    public void note(String text) {
        err.println(Messages.printable(text));
    }

    public int error(String cause) {
        note("error: " + cause);
        return ERROR;
    }

    public void table(List<List<String>> rows) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        rows.forEach(row -> IntStream.range(0, row.size())
                .forEach(i -> widths[i] = Math.max(widths[i], row.get(i).length())));
        var text = new StringBuilder();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                String cell = Messages.printable(row.get(i));
                String code = colour ? COLOURS.get(cell) : null;
                line.append(code == null ? cell : "\u001b[" + code + "m" + cell + "\u001b[0m");
                line.append(" ".repeat(widths[i] - cell.length() + 3));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        out.print(text);
        out.flush();
    }

    public void table(List<String> header, Stream<List<String>> rows) {
        table(Stream.concat(Stream.of(header), rows).toList());
    }

    /** A table after an empty line, or nothing if it has no rows. */
    public void section(List<String> header, Stream<List<String>> rows) {
        List<List<String>> table = Stream.concat(Stream.of(header), rows).toList();
        if (table.size() > 1) {
            line("");
            table(table);
        }
    }

    public void data(Format format, Object value) {
        JsonNode tree = Json.as(value, JsonNode.class);
        // JSON does not escape DEL and the C1 control characters, and some terminals act on them.
        out.println(
                format == Format.YAML
                        ? Json.SERIALIZATION.asYaml(tree).stripTrailing()
                        : Pattern.compile("[\\x7f-\\x9f]")
                                .matcher(tree.toPrettyString())
                                .replaceAll(control -> "\\\\u00"
                                        + Integer.toHexString(control.group().charAt(0))));
    }

    public void objects(Format format, List<? extends HasMetadata> items) {
        data(format, Json.sorted(Map.of("apiVersion", "v1", "kind", "List", "items", items)));
    }

    /** Throws unless the user types the word. */
    public void confirm(String word) {
        err.print("Type " + Messages.printable(word) + " to go on: ");
        err.flush();
        try {
            String answer = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8)).readLine();
            if (answer == null || !answer.strip().equals(word)) {
                throw new Problem("not confirmed, so nothing was changed; --yes skips the question");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
