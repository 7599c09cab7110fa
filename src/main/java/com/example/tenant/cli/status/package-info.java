/** The commands list and status. */
@NullMarked
package com.example.tenant.cli.status;

import org.jspecify.annotations.NullMarked;
