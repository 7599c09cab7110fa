/** Facts read from CloudNativePG's objects, volumes and pods. */
@NullMarked
package com.example.tenant.cnpg;

import org.jspecify.annotations.NullMarked;
