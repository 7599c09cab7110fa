/** The commands archive, volume and report. */
@NullMarked
package com.example.tenant.cli.archive;

import org.jspecify.annotations.NullMarked;
