package com.example.tenant.util;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a feature class that calls Kubernetes or reads the clock. ArchitectureTest keeps the others pure. */
@Documented
@Target(ElementType.TYPE)
public @interface Shell {}
