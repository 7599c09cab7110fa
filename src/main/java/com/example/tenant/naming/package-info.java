/** The names, labels and annotations that the operator gives its objects. */
@NullMarked
package com.example.tenant.naming;

import org.jspecify.annotations.NullMarked;
