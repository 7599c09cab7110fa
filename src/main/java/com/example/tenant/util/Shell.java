package com.example.tenant.util;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a class of a feature that talks to Kubernetes or reads the clock. A test keeps all the others pure. */
@Documented
@Target(ElementType.TYPE)
public @interface Shell {}
