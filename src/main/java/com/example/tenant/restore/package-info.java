/** What a new Cluster starts from, and the restore that gets it there. */
@NullMarked
package com.example.tenant.restore;

import org.jspecify.annotations.NullMarked;
