/** The gate: what a removal takes along, which backup counts, and what to do next. Pure. */
@NullMarked
package com.example.tenant.deletion;

import org.jspecify.annotations.NullMarked;
