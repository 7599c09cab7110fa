/** From observed facts to findings, conditions and the phase. Pure. */
@NullMarked
package com.example.tenant.status;

import org.jspecify.annotations.NullMarked;
