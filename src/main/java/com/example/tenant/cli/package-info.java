/** {@code kubectl tenant}. It shares the gate's code with the operator, but none of the operator's runtime. */
@NullMarked
package com.example.tenant.cli;

import org.jspecify.annotations.NullMarked;
