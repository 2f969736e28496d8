package classcheck;

import java.io.IOException;
import java.lang.management.ManagementFactory;

/** Says which JVM this is: its release, its name, its home, and whether preview features are enabled. */
public final class Identify {
    public static void main(String[] arguments) throws IOException {
        String release = System.getProperty("java.specification.version");
        Reply.string(release);
        Reply.string(System.getProperty("java.vm.name"));
        Reply.string(System.getProperty("java.home"));
        Reply.flag(!release.startsWith("1.") && previews());
        Reply.send();
    }

    // Trying a preview class would let a JVM that ignores minor versions set its own standard.
    private static boolean previews() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().contains("--enable-preview");
    }
}
