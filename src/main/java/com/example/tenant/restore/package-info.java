/** Which archive a new database starts from, and how drills rehearse that. Pure. */
@NullMarked
package com.example.tenant.restore;

import org.jspecify.annotations.NullMarked;
