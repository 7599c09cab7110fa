/** Taking over a Cluster that is running already. */
@NullMarked
package com.example.tenant.adoption;

import org.jspecify.annotations.NullMarked;
