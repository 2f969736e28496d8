package classcheck;

/** The probe for a JVM without reflection. It shows what output.rs calls a coarse trace. */
public final class Probe {
    private static final Object[] slots = new Object[8];

    private Probe() {}

    public static void begin(String name) {
        Reply.put("begin \"");
        Reply.put(name);
        Reply.line("\"");
    }

    public static void end() {
        Reply.line("end");
    }

    public static void log(int value) {
        Reply.put("log ");
        Reply.number(value);
        Reply.line(null);
    }

    public static void log(long value) {
        Reply.put("log ");
        Reply.number(value);
        Reply.line("L");
    }

    public static void log(float value) {
        log((long) value);
    }

    public static void log(double value) {
        log((long) value);
    }

    public static void log(Object value) {
        Reply.put("log ");
        if (value instanceof Throwable) {
            Reply.put("thrown ");
            Reply.line(Reply.name(value));
        } else {
            Reply.line(value == null ? "null" : "instance of java.lang.Object@bootstrap");
        }
    }

    public static void put(Object value, int slot) {
        slots[slot] = value;
    }

    public static Object get(int slot) {
        return slots[slot];
    }

    public static void pause() {}
}
