package classcheck;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A loader's description and class files, which all its generations share. */
final class Shelf {
    /** Names that every file system spells alike, and takes for no device. Others stay in memory. */
    private static final String PORTABLE = "(?i)(?!(.*\\.)?(aux|con|nul|prn|com\\d|lpt\\d)(\\.|$))"
        + "[\\w$]{1,40}(\\.[\\w$]{1,40}){0,4}";

    static File scratch;
    private static int stores;

    final int parent;
    final boolean childFirst;
    final Map<String, Integer> imports = new HashMap<>();
    /** A quirk's tag, followed by the name that it answers with. */
    final Map<String, String> quirks = new HashMap<>();
    final Set<String> supplied = new HashSet<>();
    URL[] urls = {};

    private final List<Entry> entries = new ArrayList<>();
    private File root;

    static final class Entry {
        String name;
        boolean late;
        byte[] bytes;
        boolean onDisk;
    }

    Shelf(Request request) throws IOException {
        parent = request.u1();
        childFirst = request.u1() != 0;
        for (int left = request.count(); left > 0; left--) {
            imports.put(request.name(), request.u1());
        }
        for (int left = request.count(); left > 0; left--) {
            quirks.put(request.name(), (char) request.u1() + request.name());
        }
        for (int left = request.count(); left > 0; left--) {
            Entry entry = new Entry();
            entry.name = request.name();
            entry.late = request.u1() != 0;
            entry.bytes = request.bytes();
            entries.add(entry);
        }
        int storage = request.u1();
        if (storage != 'M') {
            store(storage == 'J');
        }
    }

    /** The first class file of a name that can be found now, or else null. */
    Entry find(String name, boolean evenLate) {
        for (Entry entry : entries) {
            if (entry.name.equals(name) && (evenLate || !entry.late || supplied.contains(name))) {
                return entry;
            }
        }
        return null;
    }

    private void store(boolean jar) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        Set<String> taken = new HashSet<>();
        for (Entry entry : entries) {
            entry.onDisk = entry.name.matches(PORTABLE)
                && taken.add(entry.name.toLowerCase(Locale.ROOT));
            if (entry.onDisk) {
                files.put(entry.name.replace('.', '/') + ".class", entry.bytes);
            }
        }
        if (files.isEmpty()) {
            return;
        }
        // Never the same path twice: the class library remembers the jars that it has opened.
        root = new File(scratch, stores++ + (jar ? ".jar" : ""));
        if (jar) {
            writeJar(files);
        } else {
            writeDirectory(files);
        }
        urls = new URL[] {root.toURI().toURL()};
    }

    private void writeJar(Map<String, byte[]> files) throws IOException {
        try (OutputStream out = new FileOutputStream(root);
                ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue());
            }
        }
    }

    private void writeDirectory(Map<String, byte[]> files) throws IOException {
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            File path = new File(root, file.getKey());
            path.getParentFile().mkdirs();
            Files.write(path.toPath(), file.getValue());
        }
    }

    void clear() {
        if (root != null) {
            delete(root);
        }
    }

    private static void delete(File file) {
        File[] children = file.listFiles();
        for (int i = 0; children != null && i < children.length; i++) {
            delete(children[i]);
        }
        file.delete();
    }
}
