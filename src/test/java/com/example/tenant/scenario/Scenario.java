package com.example.tenant.scenario;

import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;

/** What the scenarios share. Each suite is an interface, so that one cluster can serve them all. */
public interface Scenario {
    String CREATE = "create table rows (n int primary key)";
    String ROWS = "select n from rows order by n";

    Platform platform();

    /** This test's Tenant, with a bucket of its own. */
    Sample sample();

    default Sample withRow(Sample sample) {
        sample.active().sql(CREATE + "; insert into rows values (1)");
        return sample;
    }
}
