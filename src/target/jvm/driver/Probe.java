package classcheck;

/** What a case's code calls to add to its trace. case/probe.rs says what each method means. */
public final class Probe {
    static final int SLOTS = 8;
    static Object[] slots;

    private Probe() {}

    public static void begin(String name) {
        record('B', name);
    }

    public static void begin(Class<?> type) {
        record('B', type);
    }

    public static void end() {
        synchronized (Reply.class) {
            Reply.event('E');
            Reply.commit();
        }
    }

    public static void log(int value) {
        record('I', value);
    }

    public static void log(long value) {
        record('J', value);
    }

    public static void log(float value) {
        record('F', Float.floatToIntBits(value));
    }

    public static void log(double value) {
        record('D', Double.doubleToLongBits(value));
    }

    public static void log(Object value) {
        record('L', value);
    }

    public static void put(Object value, int slot) {
        synchronized (Reply.class) {
            slots[slot] = value;
        }
    }

    public static Object get(int slot) {
        synchronized (Reply.class) {
            return slots[slot];
        }
    }

    public static void pause() {
        if (Race.threadNumber() != 0) {
            Race.pause();
        }
    }

    private static void record(char tag, long bits) {
        synchronized (Reply.class) {
            Reply.event(tag);
            Reply.u8(bits);
            Reply.commit();
        }
    }

    private static void record(char tag, Object value) {
        if (tag == 'B' && value == null) {
            throw new NullPointerException();
        }
        synchronized (Reply.class) {
            Reply.event(tag);
            Reply.reference(value);
            Reply.commit();
        }
    }
}
