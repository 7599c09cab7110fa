/** Object stores, and the layout of Barman's folders in them. Everything that is read from a store is untrusted. */
@NullMarked
package com.example.tenant.store;

import org.jspecify.annotations.NullMarked;
