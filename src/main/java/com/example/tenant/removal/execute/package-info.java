/** Reads the gate's evidence, carries out its decisions, and keeps each operation's record. */
@NullMarked
package com.example.tenant.removal.execute;

import org.jspecify.annotations.NullMarked;
