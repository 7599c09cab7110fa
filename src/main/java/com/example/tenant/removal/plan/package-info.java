/** Works out what is to be removed, and under which rules. It only reads. */
@NullMarked
package com.example.tenant.removal.plan;

import org.jspecify.annotations.NullMarked;
