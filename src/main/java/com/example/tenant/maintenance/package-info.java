/** Changes to running databases that take more than a write: roll-outs, growing volumes, upgrades and moves. */
@NullMarked
package com.example.tenant.maintenance;

import org.jspecify.annotations.NullMarked;
