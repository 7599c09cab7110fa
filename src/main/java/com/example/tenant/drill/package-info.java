/** Rehearsed restores into a scratch namespace. */
@NullMarked
package com.example.tenant.drill;

import org.jspecify.annotations.NullMarked;
