/** The commands backup, restore, drill, copy and dump. */
@NullMarked
package com.example.tenant.cli.backup;

import org.jspecify.annotations.NullMarked;
