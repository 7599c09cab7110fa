/** Turns what an earlier release stored into today's form. No other package knows of earlier releases. */
@NullMarked
package com.example.tenant.migration;

import org.jspecify.annotations.NullMarked;
