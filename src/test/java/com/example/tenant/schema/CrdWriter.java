package com.example.tenant.schema;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.FixedParameters;
import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.KeyedBy;
import com.example.tenant.api.OneOf;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.PostgresSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.api.Text;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.SelectableField;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRule;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the CRDs with fabric8's generator, and adds the bounds and list keys that it has no annotations for. */
public final class CrdWriter {
    private static final Map<String, Class<? extends HasMetadata>> KINDS = Map.of(
            "Tenant",
            Tenant.class,
            "PostgresClass",
            PostgresClass.class,
            "TenantArchive",
            TenantArchive.class,
            "RestoreDrill",
            RestoreDrill.class,
            "TenantDatabase",
            TenantDatabase.class,
            "DatabaseCopy",
            DatabaseCopy.class,
            "HistoryQuery",
            HistoryQuery.class,
            "DatabaseOperation",
            DatabaseOperation.class);
    private static final String QUANTITY = "^([0-9]+([.][0-9]*)?|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]{1,2})?$";

    /** Too long a text is refused before any rule runs, so there is room for one that the rule's advice should answer. */
    private static final long ROOM_FOR_MISTAKES = 64;

    private CrdWriter() {}

    public static void write(Path folder) {
        var generator = new CRDGenerator().inOutputDir(folder.toFile()).withPostProcessor(new CRDPostProcessor() {
            @Override
            public HasMetadata process(HasMetadata crd, String version) {
                return refine((CustomResourceDefinition) crd);
            }
        });
        KINDS.values().forEach(generator::customResourceClasses);
        generator.generate();
    }

    private static CustomResourceDefinition refine(CustomResourceDefinition crd) {
        Class<?> kind = KINDS.get(crd.getSpec().getNames().getKind());
        var version = crd.getSpec().getVersions().get(0);
        JSONSchemaProps root = version.getSchema().getOpenAPIV3Schema();
        Type[] parts = ((ParameterizedType) kind.getGenericSuperclass()).getActualTypeArguments();
        root.setDescription(kind.getAnnotation(JsonClassDescription.class).value());
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] instanceof Class<?> part && part.isRecord()) {
                JSONSchemaProps schema = root.getProperties().get(i == 0 ? "spec" : "status");
                schema.setDescription(
                        part.getAnnotation(JsonClassDescription.class).value());
                refineRecord(part, schema);
            } else {
                root.getProperties().remove(i == 0 ? "spec" : "status");
            }
        }
        if (kind == TenantArchive.class || kind == TenantDatabase.class || kind == DatabaseOperation.class) {
            // Each is written whole: an archive's phase with the spec that it follows from, so the two cannot disagree.
            version.setSubresources(null);
        }
        if (kind == TenantArchive.class) {
            version.setSelectableFields(List.of(new SelectableField(".spec.tenant")));
        }
        List<String> order = Stream.of(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        version.getAdditionalPrinterColumns().sort(Comparator.comparing(column -> order.indexOf(column.getName())));
        // Helm must leave the CRDs behind: deleting one deletes every object of its kind.
        crd.getMetadata().setAnnotations(Map.of("helm.sh/resource-policy", "keep"));
        return crd;
    }

    private static void refineRecord(Class<?> type, JSONSchemaProps schema) {
        for (RecordComponent field : type.getRecordComponents()) {
            JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
            refineValue(
                    field.getGenericType(),
                    field,
                    schema.getProperties().get(renamed == null ? field.getName() : renamed.value()));
        }
        if (type == PostgresSpec.class) {
            // These merge by key with the class's, so only the result must be complete.
            var backup = schema.getProperties().get("backup").getProperties();
            requireNothing(backup.get("objectStore"));
            requireNothing(backup.get("vault"));
        }
    }

    private static void requireNothing(JSONSchemaProps schema) {
        schema.setRequired(List.of());
        schema.getProperties().values().forEach(CrdWriter::requireNothing);
    }

    private static void refineValue(Type type, RecordComponent field, JSONSchemaProps schema) {
        // A rule on a record component reaches the generator twice, through the field and the accessor.
        schema.setXKubernetesValidations(new ArrayList<>(new LinkedHashSet<>(schema.getXKubernetesValidations())));
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            schema.setMaxItems(requireNonNullElse(schema.getMaxItems(), 64L));
            KeyedBy keys = field.getAnnotation(KeyedBy.class);
            if (keys != null) {
                schema.setXKubernetesListType("map");
                schema.setXKubernetesListMapKeys(List.of(keys.value()));
            }
            refineValue(
                    list.getActualTypeArguments()[0], field, schema.getItems().getSchema());
        } else if (type instanceof ParameterizedType map) {
            schema.setMaxProperties(requireNonNullElse(schema.getMaxProperties(), 64L));
            if (field.getName().equals("parameters")
                    && List.of(PostgresSpec.class, PostgresClass.Spec.class).contains(field.getDeclaringRecord())) {
                schema.getXKubernetesValidations().add(noFixedParameter());
            }
            refineValue(
                    map.getActualTypeArguments()[1],
                    field,
                    schema.getAdditionalProperties().getSchema());
        } else if (type == String.class) {
            refineText(field, schema);
        } else if (type == Quantity.class || type == IntOrString.class) {
            schema.setMaxLength(32L);
            schema.setMinimum(0.0);
            schema.setPattern(type == Quantity.class ? QUANTITY : null);
            schema.setMaximum(type == Quantity.class ? null : (Double) (double) Integer.MAX_VALUE);
        } else if (type == int.class || type == Integer.class) {
            schema.setMinimum(requireNonNullElse(schema.getMinimum(), (double) Integer.MIN_VALUE));
            schema.setMaximum(requireNonNullElse(schema.getMaximum(), (double) Integer.MAX_VALUE));
        } else if (type == long.class || type == Long.class) {
            // A bound is a double, which cannot hold the largest long.
            schema.setFormat("int64");
        } else if (type == JsonNode.class) {
            schema.setType("object");
        } else if (((Class<?>) type).isRecord()) {
            refineRecord((Class<?>) type, schema);
        }
    }

    private static ValidationRule noFixedParameter() {
        // Only a comparison with a literal is cheap enough for the API server's budget.
        String fixed = "k in " + Json.write(FixedParameters.NAMES).replace('"', '\'')
                + new TreeMap<>(FixedParameters.ACCEPTED_VALUES)
                        .entrySet().stream()
                                .map(own -> " && !(k == '" + own.getKey() + "' && self[k] == '" + own.getValue() + "')")
                                .collect(Collectors.joining());
        var rule = new ValidationRule();
        rule.setRule("!self.exists(k, " + fixed + ")");
        rule.setMessageExpression("'" + FixedParameters.advice("' + self.filter(k, " + fixed + ")[0] + '") + "'");
        return rule;
    }

    private static void refineText(RecordComponent field, JSONSchemaProps schema) {
        OneOf choices = field.getAnnotation(OneOf.class);
        if (choices != null) {
            schema.setEnum(
                    Stream.of(choices.value()).<JsonNode>map(TextNode::valueOf).toList());
            schema.setMaxLength(
                    Stream.of(choices.value()).mapToLong(String::length).max().orElseThrow());
            return;
        }
        Text text = field.getAnnotation(Text.class);
        schema.setMaxLength(requireNonNullElse(
                schema.getMaxLength(), text == null ? 253L : text.value().maxLength()));
        if (text != null && text.value().advice() != null) {
            var rule = new ValidationRule();
            boolean tight = schema.getMaxLength() < ROOM_FOR_MISTAKES;
            rule.setRule((tight ? "size(self) <= " + schema.getMaxLength() + " && " : "") + "self.matches('"
                    + text.value().pattern() + "')");
            schema.setMaxLength(Math.max(schema.getMaxLength(), ROOM_FOR_MISTAKES));
            rule.setMessage(text.value().advice());
            schema.getXKubernetesValidations().add(rule);
        } else if (text != null) {
            schema.setPattern(text.value().pattern());
        }
    }
}
