/** A database's object store, its scheduled backups and their health. */
@NullMarked
package com.example.tenant.backup;

import org.jspecify.annotations.NullMarked;
