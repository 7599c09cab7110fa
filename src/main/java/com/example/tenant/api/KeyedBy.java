package com.example.tenant.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Makes a list a map: entries are unique by these fields, and server-side apply merges by them. */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.RECORD_COMPONENT)
public @interface KeyedBy {
    String[] value();
}
