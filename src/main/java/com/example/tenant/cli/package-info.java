/** {@code kubectl tenant}. It shares the gate's code, and nothing of the operator's process. */
@NullMarked
package com.example.tenant.cli;

import org.jspecify.annotations.NullMarked;
