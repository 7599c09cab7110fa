/** The reconcilers, each a short list of named steps, and the process around them. */
@NullMarked
package com.example.tenant.operator;

import org.jspecify.annotations.NullMarked;
