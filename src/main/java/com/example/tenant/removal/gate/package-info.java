/** Whether something may go, and what must happen first. All of it is pure, and only it gives clearances. */
@NullMarked
package com.example.tenant.removal.gate;

import org.jspecify.annotations.NullMarked;
