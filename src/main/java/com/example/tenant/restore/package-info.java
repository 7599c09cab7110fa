/** Decides what a new Cluster starts from, and restores it. */
@NullMarked
package com.example.tenant.restore;

import org.jspecify.annotations.NullMarked;
