/** The resource types of the group tenant.example.com. The CRDs are generated from them. */
@NullMarked
package com.example.tenant.api;

import org.jspecify.annotations.NullMarked;
