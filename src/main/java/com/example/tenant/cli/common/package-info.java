/** What all commands share: options, the terminal, waiting, and reading manifests. */
@NullMarked
package com.example.tenant.cli.common;

import org.jspecify.annotations.NullMarked;
