/** Decides whether something may be removed, and what must happen first. It does no I/O. Only it gives clearances. */
@NullMarked
package com.example.tenant.removal.gate;

import org.jspecify.annotations.NullMarked;
