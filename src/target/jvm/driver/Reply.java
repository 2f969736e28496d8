package classcheck;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The message being written: a step's events, then its outcome. Threads lock this class. */
final class Reply {
    private static final long MARK = 0xff636c63686bfe00L;
    /** A pipe never mixes another writer's bytes into a write of this size. */
    private static final int FRAME = 512;
    private static final int MAX_EVENT_BYTES = 8 << 20;

    private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final ByteBuffer frame = ByteBuffer.allocate(FRAME);
    private static byte[] bytes = new byte[1 << 12];
    private static int length;
    /** The length of the whole events. A StackOverflowError may leave half of one after it. */
    private static int committed;
    private static boolean flooded;

    /** Starts an event of the current thread, which {@link #commit} completes. */
    static void event(char tag) {
        length = committed;
        u1(tag);
        u1(Race.threadNumber());
    }

    static void commit() {
        if (length <= MAX_EVENT_BYTES) {
            committed = length;
        } else {
            flooded = true;
        }
    }

    static synchronized int progress() {
        return committed;
    }

    /** Sends the events of a step with its outcome. */
    static synchronized void step(Object outcome) throws IOException {
        length = committed;
        if (flooded) {
            u1('!');
        }
        u1('=');
        outcome(outcome);
        send();
    }

    private static void outcome(Object outcome) {
        if (outcome instanceof Character) {
            u1((Character) outcome);
        } else if (outcome instanceof Object[]) {
            Object[] threads = (Object[]) outcome;
            u1('*');
            u4(threads.length);
            for (Object thread : threads) {
                outcome(thread);
            }
        } else {
            reference(outcome);
        }
    }

    /** Writes a reference, and calls no method that a case could override. */
    static void reference(Object value) {
        if (value == null) {
            u1('N');
        } else if (value instanceof String) {
            u1('S');
            string((String) value);
        } else if (value instanceof Class) {
            u1('C');
            classId((Class<?>) value);
        } else if (value instanceof Throwable) {
            u1('T');
            thrown((Throwable) value);
        } else {
            u1('O');
            classId(value instanceof MethodHandle ? MethodHandle.class : value.getClass());
        }
    }

    private static void thrown(Throwable thrown) {
        name(thrown.getClass());
        boolean wraps = thrown.getClass() == ExceptionInInitializerError.class;
        Throwable cause = wraps ? thrown.getCause() : null;
        flag(cause != null);
        if (cause != null) {
            name(cause.getClass());
        }
    }

    private static void classId(Class<?> type) {
        name(type);
        u1(Loader.idOf(type.getClassLoader()));
    }

    private static void name(Class<?> type) {
        string(type.getName().replace('.', '/'));
    }

    static void string(String text) {
        u4(text.length());
        for (int i = 0; i < text.length(); i++) {
            u1(text.charAt(i) >> 8);
            u1(text.charAt(i));
        }
    }

    static void flag(boolean value) {
        u1(value ? 1 : 0);
    }

    static void u8(long value) {
        u4((int) (value >> 32));
        u4((int) value);
    }

    static void u4(int value) {
        for (int shift = 24; shift >= 0; shift -= 8) {
            u1(value >> shift);
        }
    }

    static void u1(int value) {
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length);
        }
        bytes[length++] = (byte) value;
    }

    /** Sends what has been written as one message, in frames that stand out from the JVM's logs. */
    static void send() throws IOException {
        int sent = 0;
        do {
            frame.clear();
            int size = Math.min(length - sent, FRAME - 11);
            frame.putLong(MARK).put((byte) (sent + size < length ? 1 : 0)).putShort((short) size);
            frame.put(bytes, sent, size);
            OUT.write(frame.array(), 0, frame.position());
            sent += size;
        } while (sent < length);
        length = committed = 0;
        flooded = false;
    }
}
