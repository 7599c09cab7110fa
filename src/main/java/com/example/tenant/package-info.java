/** The entry point of the jar. */
@NullMarked
package com.example.tenant;

import org.jspecify.annotations.NullMarked;
