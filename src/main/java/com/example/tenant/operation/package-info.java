/** Rewinds, replacements, major upgrades and changes of storage: the same Cluster goes on with other data files and a new archive. */
@NullMarked
package com.example.tenant.operation;

import org.jspecify.annotations.NullMarked;
