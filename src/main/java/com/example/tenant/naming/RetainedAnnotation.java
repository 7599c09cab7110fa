package com.example.tenant.naming;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Namespace;
import org.jspecify.annotations.Nullable;

/** The annotation that says what the operator stopped managing in a namespace, under policy Retain. */
public final class RetainedAnnotation {
    private RetainedAnnotation() {}

    /** An unknown value means Environment, so that nothing in the namespace is removed. */
    public static TenantStatus.@Nullable Extent extentOf(Namespace namespace) {
        String word = MetadataKeys.annotation(namespace, MetadataKeys.RETAINED);
        if (word == null) {
            return null;
        }
        return word.equals(valueFor(TenantStatus.Extent.DATABASE))
                ? TenantStatus.Extent.DATABASE
                : TenantStatus.Extent.ENVIRONMENT;
    }

    public static String valueFor(TenantStatus.Extent extent) {
        return Json.word(extent);
    }
}
