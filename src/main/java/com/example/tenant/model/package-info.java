/** Resolved settings, names, labels, schedules and observed facts. Pure. */
@NullMarked
package com.example.tenant.model;

import org.jspecify.annotations.NullMarked;
