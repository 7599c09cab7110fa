/** Lists a database's commits from its WAL archive. It runs in the workers. */
@NullMarked
package com.example.tenant.history;

import org.jspecify.annotations.NullMarked;
