package com.example.tenant.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The format of a string, or of the strings in a list or map. Without it a string has at most 253 characters, and a
 * list or map without {@code Size} at most 64 entries.
 */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.RECORD_COMPONENT)
public @interface Text {
    Form value();
}
