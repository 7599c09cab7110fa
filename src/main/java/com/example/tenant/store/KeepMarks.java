package com.example.tenant.store;

import java.util.Set;

/**
 * The marks by which a retention rule keeps base backups. Barman's own mark can say nothing but its target, so a second
 * file tells the rule's marks from a person's. It is written first and deleted last, so that after a crash
 * the rule's mark is never taken for a person's, and kept for ever.
 */
public record KeepMarks(BarmanFolder folder) {
    static final String FOLDER = "/annotations/";
    static final String KEEP = FOLDER + "keep";
    static final String RULE = FOLDER + "rule";
    static final String STANDALONE = "standalone";

    /** Marks these backups, and no others. A person's marks are left alone, and a hold's until it is released. */
    public void set(Set<String> wanted, FolderListing listing) {
        for (FolderListing.Base base : listing.bases()) {
            String at = "base/" + base.id();
            boolean keeps = wanted.contains(base.id());
            if (keeps
                    && !base.keptByRule()
                    && (base.keep() == FolderListing.Keep.NONE || new HoldMarks(folder).isOnlyHeld(base.id()))) {
                folder.write(at + RULE, "kept by the retention rule\n");
            }
            if (keeps && base.keep() == FolderListing.Keep.NONE) {
                folder.write(at + KEEP, STANDALONE);
            }
            if (!keeps && base.keptByRule() && base.keep() != FolderListing.Keep.FULL) {
                Eraser.discardMark(folder, at + KEEP);
                Eraser.discardMark(folder, at + RULE);
            }
        }
    }
}
