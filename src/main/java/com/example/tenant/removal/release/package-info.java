/** When a retained volume may go. All of it is pure, and only it gives the clearance for that. */
@NullMarked
package com.example.tenant.removal.release;

import org.jspecify.annotations.NullMarked;
