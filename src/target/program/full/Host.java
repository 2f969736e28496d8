package classcheck;

/** Takes the steps of a case that needs loaders of its own, as the driver would. */
final class Host {
    /** The request of wire.rs, a byte in each character. */
    private static final StringBuilder request = new StringBuilder();

    static void add(String piece) {
        request.append(piece);
    }

    static void run() throws Throwable {
        byte[] bytes = new byte[request.length()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) request.charAt(i);
        }
        Linker.warmUp();
        new Case(new Request(bytes)).run();
    }
}
