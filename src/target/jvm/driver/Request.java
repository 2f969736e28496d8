package classcheck;

import java.nio.ByteBuffer;

/** The bytes of one case, read from the front. */
final class Request {
    private final ByteBuffer bytes;

    Request(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    /** A tag or a loader's number. */
    int u1() {
        return bytes.get() & 0xff;
    }

    int count() {
        return bytes.getInt();
    }

    byte[] bytes() {
        byte[] content = new byte[count()];
        bytes.get(content);
        return content;
    }

    String string() {
        char[] units = new char[count()];
        for (int i = 0; i < units.length; i++) {
            units[i] = bytes.getChar();
        }
        return new String(units);
    }

    /** A name in internal form, as the binary name that loaders use. */
    String name() {
        return string().replace('/', '.');
    }
}
