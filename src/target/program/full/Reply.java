package classcheck;

/** In place of the driver's: prints the lines of output.rs. Threads lock this class. */
final class Reply {
    private static StringBuilder line;
    private static char tag;
    private static int lines;
    private static int steps;

    static void start() {
        Probe.slots = new Object[Probe.SLOTS];
    }

    static void finish() {
        System.out.println("finished");
    }

    static void event(char kind) {
        line = new StringBuilder();
        tag = kind;
        if (Race.threadNumber() != 0) {
            line.append("thread ").append(Race.threadNumber()).append(": ");
        }
        line.append(kind == 'B' ? "begin " : kind == 'E' ? "end" : "log ");
    }

    static void u8(long bits) {
        if (tag == 'I' || tag == 'J') {
            line.append(bits).append(tag == 'J' ? "L" : "");
        } else if (tag == 'F') {
            line.append("float 0x").append(Integer.toHexString((int) bits));
        } else {
            line.append("double 0x").append(Long.toHexString(bits));
        }
    }

    static void commit() {
        System.out.println(line.toString());
        lines++;
    }

    static synchronized int progress() {
        return lines;
    }

    static void ok() {
        step(null);
    }

    static synchronized void step(Object outcome) {
        line = new StringBuilder().append("step ").append(steps + 1).append(": ");
        outcome(outcome);
        steps++;
        commit();
    }

    private static void outcome(Object outcome) {
        if (outcome instanceof Throwable) {
            line.append("throws ");
            thrown((Throwable) outcome);
        } else if (outcome instanceof Class) {
            line.append("ok ");
            classId((Class<?>) outcome);
        } else if (outcome instanceof Object[]) {
            for (Object thread : (Object[]) outcome) {
                line.append('[');
                outcome(thread);
                line.append(']');
            }
        } else {
            line.append(outcome == null ? "ok" : words((Character) outcome));
        }
    }

    private static String words(char outcome) {
        switch (outcome) {
            case 'y':
                return "same class";
            case 'n':
                return "different classes";
            case 'u':
                return "unloaded";
            case 'k':
                return "not unloaded";
            case '#':
                return "deadlocked";
            default:
                return "ok";
        }
    }

    /** Writes a reference, and calls no method that a case could override. */
    static void reference(Object value) {
        if (value == null) {
            line.append("null");
        } else if (value instanceof String) {
            line.append('"');
            text((String) value, "\\\"");
            line.append('"');
        } else if (value instanceof Class) {
            line.append("class ");
            classId((Class<?>) value);
        } else if (value instanceof Throwable) {
            line.append("thrown ");
            thrown((Throwable) value);
        } else {
            Class<?> type = value.getClass();
            for (Class<?> above = type; above != null; above = above.getSuperclass()) {
                type = above.getName().equals("java.lang.invoke.MethodHandle") ? above : type;
            }
            line.append("instance of ");
            classId(type);
        }
    }

    private static void thrown(Throwable thrown) {
        name(thrown.getClass());
        // The message goes apart, as no specification words it.
        if (thrown.getClass().getClassLoader() == null && thrown.getMessage() != null) {
            String name = thrown.getClass().getName();
            StringBuilder note = new StringBuilder().append("step ").append(steps + 1).append(": ");
            System.err.println(note.append(name).append(": ").append(thrown.getMessage()).toString());
        }
        if (thrown.getClass() == ExceptionInInitializerError.class && thrown.getCause() != null) {
            line.append(" caused by ");
            name(thrown.getCause().getClass());
        }
    }

    private static void classId(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        boolean isApp = loader == Reply.class.getClassLoader();
        int id = loader == null || type == Probe.class ? 0 : isApp ? 2 : Loader.idOf(loader);
        name(type);
        line.append('@').append(id > 2 ? "L" : id == 2 ? "app" : id == 1 ? "platform" : "bootstrap");
        if (id > 2) {
            line.append(id - 2);
        }
    }

    private static void name(Class<?> type) {
        text(type.getName(), "\\ ]");
    }

    private static void text(String text, String escaped) {
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (unit < ' ' || unit > '~' || escaped.indexOf(unit) >= 0) {
                line.append("\\u").append(Integer.toHexString(0x10000 + unit).substring(1));
            } else {
                line.append(unit);
            }
        }
    }
}
