/** What is asked to go, and under which rules. It reads, and writes nothing. */
@NullMarked
package com.example.tenant.removal.plan;

import org.jspecify.annotations.NullMarked;
