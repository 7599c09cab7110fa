package com.example.tenant.store;

import static com.example.tenant.store.KeepMarks.KEEP;
import static com.example.tenant.store.KeepMarks.STANDALONE;

import com.example.tenant.api.Form;
import com.example.tenant.api.Hold;
import com.example.tenant.util.Messages;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The files that mark an archive's holds in its folder: one per hold under holds/, which any operator that finds it
 * obeys, and Barman's keep mark on each base backup, which stops retention even while no operator runs. A mark can only
 * keep data, so it is trusted whoever wrote it.
 */
public record HoldMarks(BarmanFolder folder) {

    static final String FOLDER = "holds/";

    private static final int MAX_HOLDS = 32;

    /** Barman reads only the first line, and takes any target but "standalone" for "full". */
    private static final String FOR_HOLD = "full\nkept for a hold, over: ";

    private static final String NOTHING = "nothing";

    /** Sorted. */
    public List<String> names() {
        Set<String> names = new TreeSet<>();
        folder.list(FOLDER, file -> {
            String name = file.key().substring(FOLDER.length());
            if (names.size() < MAX_HOLDS
                    && name.length() <= Form.OBJECT_NAME.maxLength()
                    && Form.OBJECT_NAME.matches(name)) {
                names.add(name);
            }
        });
        return List.copyOf(names);
    }

    public List<Hold> read() {
        String unreadable = "its mark in the store cannot be read";
        return names().stream()
                .map(name -> new Hold(name, Messages.message(text(FOLDER + name, unreadable))))
                .toList();
    }

    /** Writes the keep marks first, so that retention is already stopped when a hold shows as marked. */
    public void place(List<Hold> holds, FolderListing listing) {
        listing.bases().stream()
                .filter(base -> base.keep() != FolderListing.Keep.FULL)
                .forEach(base -> folder.write(
                        "base/" + base.id() + KEEP,
                        FOR_HOLD + (base.keep() == FolderListing.Keep.STANDALONE ? STANDALONE : NOTHING)));
        List<String> marked = names();
        holds.stream()
                .filter(hold -> !marked.contains(hold.name()))
                .forEach(hold -> folder.write(FOLDER + hold.name(), hold.reason()));
    }

    public void lift(String hold) {
        Eraser.discardMark(folder, FOLDER + hold);
    }

    /** A keep mark that a person has set is left alone, or is restored to its earlier value. */
    public void liftKeepMarks(FolderListing listing) {
        listing.bases().stream()
                .filter(base -> base.keep() == FolderListing.Keep.FULL)
                .forEach(base -> {
                    String key = "base/" + base.id() + KEEP;
                    String mark = text(key, "");
                    if (mark.equals(FOR_HOLD + STANDALONE) || (base.keptByRule() && mark.startsWith(FOR_HOLD))) {
                        folder.write(key, STANDALONE);
                    } else if (mark.startsWith(FOR_HOLD)) {
                        Eraser.discardMark(folder, key);
                    }
                });
    }

    /** Whether the backup's keep mark is a hold's, with no other beneath it. */
    boolean isOnlyHeld(String backupId) {
        return text("base/" + backupId + KEEP, "").equals(FOR_HOLD + NOTHING);
    }

    FolderListing.Keep keepOf(String backupId) {
        return switch (text("base/" + backupId + KEEP, "")) {
            case "" -> FolderListing.Keep.NONE;
            case STANDALONE -> FolderListing.Keep.STANDALONE;
            default -> FolderListing.Keep.FULL;
        };
    }

    private String text(String key, String ifUnreadable) {
        return folder.readable(key, "").orElse(ifUnreadable);
    }
}
