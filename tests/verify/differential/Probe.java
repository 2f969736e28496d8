import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/**
 * Runs single instructions of real classes, on Java 25. Each line of standard input has a jar, a
 * class, a method and an offset, with tabs between. In a fresh loader for the jar, that
 * instruction becomes the class's only code, with zeros for operands, and no other class has an
 * initializer. The answer is a line with "ok" or the error's class, a tab, and its message.
 */
public final class Probe extends URLClassLoader {
    private static final ClassFile FILES = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

    private final String[] site;

    private Probe(String[] site) throws IOException {
        super(new URL[] {new File(site[0]).getCanonicalFile().toURI().toURL()}, getPlatformClassLoader());
        this.site = site;
    }

    public static void main(String[] arguments) throws Exception {
        for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            try (Probe loader = new Probe(line.split("\t"))) {
                Class.forName(loader.site[1].replace('/', '.'), true, loader);
                System.out.println("ok\t");
            } catch (LinkageError error) {
                System.out.println(error.getClass().getName() + "\t" + error.getMessage());
            }
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/');
        URL url = findResource(path + ".class");
        if (url == null) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = url.openStream()) {
            ClassModel model = FILES.parse(in.readAllBytes());
            byte[] bytes = FILES.transformClass(model, path.equals(site[1]) ? probe(model) : hollow());
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException failure) {
            throw new ClassNotFoundException(name, failure);
        }
    }

    /** Keeps every declaration but the initializer, and no code that could fail by itself. */
    private static ClassTransform hollow() {
        return (builder, element) -> {
            if (!(element instanceof MethodModel method) || method.code().isEmpty()) {
                builder.with(element);
            } else if (!method.methodName().equalsString("<clinit>")) {
                builder.withMethodBody(method.methodName(), method.methodType(),
                        method.flags().flagsMask(), code -> code.aconst_null().athrow());
            }
        };
    }

    private ClassTransform probe(ClassModel model) {
        MethodModel method = model.methods().stream()
                .filter(it -> site[2].equals(it.methodName().stringValue() + it.methodType().stringValue()))
                .findFirst().orElseThrow();
        int offset = Integer.parseInt(site[3]);
        for (CodeElement element : method.code().orElseThrow()) {
            if (element instanceof Instruction instruction) {
                if (offset == 0) {
                    return hollow().andThen(ClassTransform.endHandler(builder -> builder.withMethodBody(
                            "<clinit>", MTD_void, ClassFile.ACC_STATIC,
                            code -> operands(code, instruction).with(instruction).return_())));
                }
                offset -= instruction.sizeInBytes();
            }
        }
        throw new IllegalArgumentException("no instruction at " + String.join(" ", site));
    }

    private static CodeBuilder operands(CodeBuilder code, Instruction instruction) {
        Opcode opcode = instruction.opcode();
        switch (instruction) {
            case InvokeInstruction call -> {
                if (call.name().equalsString("<init>")) {
                    code.new_(call.owner());
                } else if (opcode != Opcode.INVOKESTATIC) {
                    code.aconst_null();
                }
                zeros(code, call.typeSymbol().parameterList());
            }
            case InvokeDynamicInstruction call -> zeros(code, call.typeSymbol().parameterList());
            case FieldInstruction field -> {
                if (opcode == Opcode.GETFIELD || opcode == Opcode.PUTFIELD) {
                    code.aconst_null();
                }
                if (opcode == Opcode.PUTFIELD || opcode == Opcode.PUTSTATIC) {
                    zeros(code, List.of(field.typeSymbol()));
                }
            }
            // A cast of null resolves nothing.
            case TypeCheckInstruction check -> code.ldc("");
            case NewReferenceArrayInstruction array -> code.iconst_0();
            case NewMultiArrayInstruction array -> {
                for (int i = 0; i < array.dimensions(); i++) {
                    code.iconst_0();
                }
            }
            default -> {}
        }
        return code;
    }

    private static void zeros(CodeBuilder code, List<ClassDesc> types) {
        for (ClassDesc type : types) {
            switch (TypeKind.from(type).asLoadable()) {
                case LONG -> code.lconst_0();
                case FLOAT -> code.fconst_0();
                case DOUBLE -> code.dconst_0();
                case REFERENCE -> code.aconst_null();
                default -> code.iconst_0();
            }
        }
    }
}
