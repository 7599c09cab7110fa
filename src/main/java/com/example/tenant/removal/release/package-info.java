/** Decides when a retained volume may be released. It does no I/O. Only it gives the clearance for that. */
@NullMarked
package com.example.tenant.removal.release;

import org.jspecify.annotations.NullMarked;
