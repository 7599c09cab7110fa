/** Builds autoscalers from the resolved settings, and finds what would keep them from working. */
@NullMarked
package com.example.tenant.autoscaling;

import org.jspecify.annotations.NullMarked;
