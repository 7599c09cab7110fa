/** Object stores, and the layout that Barman gives a folder in one. All that is read from a store is untrusted. */
@NullMarked
package com.example.tenant.store;

import org.jspecify.annotations.NullMarked;
