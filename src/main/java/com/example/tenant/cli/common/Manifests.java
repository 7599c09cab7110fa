package com.example.tenant.cli.common;

import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads users' files as kubectl does: YAML 1.1 or JSON, several documents or a List, in UTF-8 or UTF-16. */
public final class Manifests {
    private static final int MAX_MEBIBYTES = 32;
    private static final int MAX_DEPTH = 50;
    /** The YAML parser's time grows with the square of a value's length. No annotation can be this long. */
    private static final int MAX_LINE = 300_000;
    /** Aliases can make a small file expand without end. */
    private static final int MAX_VALUES = 2_000_000;

    private Manifests() {}

    public static List<ObjectNode> read(String file, InputStream standardInput) {
        try (InputStream in = file.equals("-") ? standardInput : Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes((MAX_MEBIBYTES << 20) + 1);
            if (bytes.length > MAX_MEBIBYTES << 20) {
                throw new IllegalArgumentException("it is larger than the limit of " + MAX_MEBIBYTES + " MiB");
            }
            return objects(documents(decode(bytes)));
        } catch (NoSuchFileException e) {
            throw new Problem("there is no file " + file);
        } catch (CharacterCodingException e) {
            throw new Problem(file + ": it is not UTF-8; save it as that");
        } catch (MarkedYAMLException e) {
            throw new Problem(file + ", line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem());
        } catch (IOException | YAMLException | IllegalArgumentException e) {
            throw new Problem(file + ": " + e.getMessage());
        }
    }

    private static String decode(byte[] bytes) throws IOException {
        var text = new StringWriter();
        new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
        // Files that were joined can have a byte order mark before each part.
        return text.toString().replace("\n\uFEFF", "\n");
    }

    private static List<Object> documents(String text) {
        if (text.stripLeading().matches("(?s)(\\[\\s*)?\\{\\s*\".*")) {
            try {
                return new ObjectMapper()
                        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                        .readerFor(Object.class)
                        .readValues(text)
                        .readAll();
            } catch (IOException notJson) {
                return yaml(text);
            }
        }
        return yaml(text);
    }

    private static List<Object> yaml(String text) {
        int[] lengths = text.lines().mapToInt(String::length).toArray();
        for (int line = 0; line < lengths.length; line++) {
            if (lengths[line] > MAX_LINE) {
                throw new IllegalArgumentException(
                        "line " + (line + 1) + " is longer than the limit of " + MAX_LINE + " characters");
            }
        }
        var options = new LoaderOptions();
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setCodePointLimit(MAX_MEBIBYTES << 20);
        options.setAllowDuplicateKeys(false);
        List<Object> documents = new ArrayList<>();
        new Yaml(new TimesAsText(options)).loadAll(text).forEach(documents::add);
        return documents;
    }

    private static List<ObjectNode> objects(List<Object> documents) {
        requireWithinLimits(documents, 0, new AtomicInteger());
        List<ObjectNode> objects = new ArrayList<>();
        for (Object document : documents.stream().filter(Objects::nonNull).toList()) {
            JsonNode tree = Json.as(document, JsonNode.class);
            for (JsonNode item : tree.path("kind").asText().endsWith("List") ? tree.path("items") : List.of(tree)) {
                if (!(item instanceof ObjectNode object) || !item.path("kind").isTextual()) {
                    throw new IllegalArgumentException("a document has no kind, so it is not a Kubernetes object");
                }
                objects.add(object);
            }
        }
        if (objects.isEmpty()) {
            throw new IllegalArgumentException("it contains no object");
        }
        return objects;
    }

    private static void requireWithinLimits(@Nullable Object value, int depth, AtomicInteger count) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("it is nested deeper than the limit of " + MAX_DEPTH);
        }
        if (count.incrementAndGet() > MAX_VALUES) {
            throw new IllegalArgumentException("it expands to more than the limit of " + MAX_VALUES + " values");
        }
        Collection<?> parts =
                value instanceof Map<?, ?> map ? map.values() : value instanceof Collection<?> list ? list : List.of();
        parts.forEach(part -> requireWithinLimits(part, depth + 1, count));
    }

    private static final class TimesAsText extends SafeConstructor {
        TimesAsText(LoaderOptions options) {
            super(options);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }
    }
}
