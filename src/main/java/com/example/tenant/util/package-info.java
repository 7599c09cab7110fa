/** JSON, times, quantities and text. */
@NullMarked
package com.example.tenant.util;

import org.jspecify.annotations.NullMarked;
