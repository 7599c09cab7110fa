/** From resolved settings to autoscalers, and what would keep them from working. Pure. */
@NullMarked
package com.example.tenant.autoscaling;

import org.jspecify.annotations.NullMarked;
