/** The commands delete, check-delete, cancel and tree. */
@NullMarked
package com.example.tenant.cli.removal;

import org.jspecify.annotations.NullMarked;
