import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Objects;
import java.util.function.Consumer;

/** An agent that gives HotSpot one of the {@link Bugs}, by editing classes as they load. */
public final class FaultyJvm {
    /** Lists the bugs. */
    public static void main(String[] arguments) {
        Bugs.ALL.keySet().forEach(System.out::println);
    }

    public static void premain(String name, Instrumentation instrumentation) {
        Consumer<Editable> bug = name.equals("none") ? file -> {} : Objects.requireNonNull(Bugs.ALL.get(name), name);
        ClassLoader own = FaultyJvm.class.getClassLoader();
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String className, Class<?> redefined,
                    ProtectionDomain domain, byte[] bytes) {
                if (loader == null || loader == own || loader == own.getParent()) {
                    return null;
                }
                try {
                    Editable file = new Editable(bytes);
                    bug.accept(file);
                    return file.toBytes();
                } catch (IOException | RuntimeException malformed) {
                    // HotSpot judges what cannot be edited.
                    return null;
                }
            }
        });
    }
}
