package classcheck;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs the cases that arrive on standard input. wire.rs describes both directions. */
public final class Driver extends Thread {
    private final BlockingQueue<byte[]> requests = new LinkedBlockingQueue<>();

    /** The one argument is a directory for the class files that loaders read from disk. */
    public static void main(String[] arguments) {
        try {
            Driver driver = new Driver();
            driver.start();
            Shelf.scratch = new File(arguments[0]);
            Linker.warmUp();
            Reply.send();
            while (true) {
                new Case(new Request(driver.requests.take())).run();
            }
        } catch (Throwable failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Reads ahead, and so sees the harness go away even while a case hangs. */
    @Override
    public void run() {
        DataInputStream input = new DataInputStream(new BufferedInputStream(System.in, 1 << 16));
        try {
            while (true) {
                byte[] request = new byte[input.readInt()];
                input.readFully(request);
                requests.add(request);
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }
}
