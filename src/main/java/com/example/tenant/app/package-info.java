/** Wiring, the reconcilers as lists of steps, health and metrics. */
@NullMarked
package com.example.tenant.app;

import org.jspecify.annotations.NullMarked;
