package com.example.tenant.util;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerFactory;
import com.fasterxml.jackson.databind.deser.ResolvableDeserializer;
import com.fasterxml.jackson.databind.module.SimpleDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Builds a Kubernetes model's deserializer when a value of it first turns up. Jackson would build one for all that a
 * kind can contain, which adds an eighth to the operator's memory in {@code dev/bench footprint}.
 */
final class LazyModels extends SimpleDeserializers {
    static SimpleModule module() {
        var module = new SimpleModule();
        module.setDeserializers(new LazyModels());
        return module;
    }

    @Override
    public @Nullable JsonDeserializer<?> findBeanDeserializer(
            JavaType type, DeserializationConfig config, BeanDescription description) {
        return type.isConcrete() && type.isTypeOrSubTypeOf(KubernetesResource.class) ? new Lazy(description) : null;
    }

    private static final class Lazy extends JsonDeserializer<Object> {
        private final BeanDescription description;
        private volatile @Nullable JsonDeserializer<Object> examined;

        Lazy(BeanDescription description) {
            this.description = description;
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            JsonDeserializer<Object> known = examined;
            return (known != null ? known : examine(context)).deserialize(parser, context);
        }

        private synchronized JsonDeserializer<Object> examine(DeserializationContext context) throws IOException {
            JsonDeserializer<Object> known = examined;
            if (known == null) {
                known = ((BeanDeserializerFactory) context.getFactory())
                        .buildBeanDeserializer(context, description.getType(), description);
                ((ResolvableDeserializer) known).resolve(context);
                examined = known;
            }
            return known;
        }

        @Override
        public boolean isCachable() {
            return true;
        }
    }
}
