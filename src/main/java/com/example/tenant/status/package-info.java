/** Collects what a pass finds, and turns it into conditions, a phase and Events. */
@NullMarked
package com.example.tenant.status;

import org.jspecify.annotations.NullMarked;
