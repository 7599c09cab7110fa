/** Wiring, the reconcilers, leader election and health probes. */
@NullMarked
package com.example.tenant.app;

import org.jspecify.annotations.NullMarked;
