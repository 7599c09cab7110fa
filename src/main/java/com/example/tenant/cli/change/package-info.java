/** The commands render, diff, adopt, rollout and upgrade. */
@NullMarked
package com.example.tenant.cli.change;

import org.jspecify.annotations.NullMarked;
