/** From resolved settings to CloudNativePG's objects, one builder a kind. Pure. */
@NullMarked
package com.example.tenant.postgres;

import org.jspecify.annotations.NullMarked;
