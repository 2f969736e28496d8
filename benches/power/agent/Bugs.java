import static java.lang.classfile.ClassFile.*;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Plausible bugs of a JVM, in the order of the specification. A JVM that overlooks a fault is
 * played by repairing it, and one that rejects too much by spoiling the file.
 */
final class Bugs {
    static final Map<String, Consumer<Editable>> ALL = new LinkedHashMap<>();

    static {
        // 4.1
        bug("magic-unchecked", c -> c.magic = 0xcafebabe);
        bug("trailing-bytes-ignored", c -> c.trailing = new byte[0]);
        bug("version-44-accepted", c -> c.major = Math.max(c.major, 45));
        bug("next-version-accepted", c -> c.major -= c.major == latestMajorVersion() + 1 ? 1 : 0);
        rejects("newest-version-rejected", c -> c.major == latestMajorVersion());
        bug("minor-version-ignored", c -> c.minor = c.major > 45 ? 0 : c.minor);
        rejects("minor-version-checked-from-55", c -> c.major == 55 && c.minor != 0);
        bug("final-abstract-class-accepted", c -> c.flags &= has(c.flags, ACC_ABSTRACT) ? ~ACC_FINAL : -1);
        bug("annotation-flag-ignored", c -> c.flags &= ~ACC_ANNOTATION);
        bug("interface-super-flag-checked-from-52", c -> c.flags &= c.major < 52 ? ~ACC_SUPER : -1);
        bug("abstract-class-instantiable", c -> c.flags &= has(c.flags, ACC_INTERFACE) ? -1 : ~ACC_ABSTRACT);
        bug("final-class-extensible", c -> c.flags &= ~ACC_FINAL);
        bug("every-class-public", c -> c.flags |= ACC_PUBLIC);
        rejects("reserved-class-flags-rejected", c -> (c.flags & 0x09ce) != 0);
        bug("superinterfaces-reversed", c -> Collections.reverse(c.interfaces));
        bug("repeated-superinterface-accepted", c -> dropRepeats(c.interfaces, index -> index));
        bug("interface-abstract-checked-from-51", c -> c.flags |= c.major == 50 && has(c.flags, ACC_INTERFACE) ? ACC_ABSTRACT : 0);
        bug("enum-interface-accepted-at-49", c -> c.flags &= c.major == 49 && has(c.flags, ACC_INTERFACE) ? ~ACC_ENUM : -1);
        bug("minor-version-checked-from-57", c -> c.minor = c.major == 56 ? 0 : c.minor);
        bug("own-preview-accepted", c -> c.minor = c.major == latestMajorVersion() && c.minor == 0xffff ? 0 : c.minor);
        rejects("version-45.0-rejected", c -> c.major == 45 && c.minor == 0);
        rejects("version-57-rejected", c -> c.major == 57);
        rejects("255-superinterfaces-at-most", c -> c.interfaces.size() > 255);
        rejects("255-fields-at-most", c -> c.fields.size() > 255);
        rejects("255-methods-at-most", c -> c.methods.size() > 255);
        rejects("255-attributes-at-most", c -> c.tables().anyMatch(table -> table.size() > 255));
        bug("only-first-two-superinterfaces", c -> c.interfaces.subList(Math.min(2, c.interfaces.size()), c.interfaces.size()).clear());

        // 4.2 to 4.4
        rejects("name-length-read-as-byte", c -> c.methods.stream().anyMatch(m -> m.name.length() > 255));
        rejects("utf8-length-read-as-signed", c -> c.constants(Editable.UTF8).anyMatch(u -> u.body().length > Short.MAX_VALUE));
        rejects("space-in-method-name-rejected", c -> c.methods.stream().anyMatch(m -> m.name.contains(" ")));
        rejects("field-named-clinit-rejected", c -> c.fields.stream().anyMatch(f -> f.name.equals("<clinit>")));
        rejects("parenthesis-in-descriptor-name-rejected", c -> c.methods.stream().anyMatch(m -> m.descriptor.matches("\\(.*L[^;]*\\).*;.*\\).*")));
        bug("semicolon-in-method-name-accepted", c -> c.methods.removeIf(m -> m.name.contains(";")));
        bug("closing-angle-in-method-name-accepted", c -> c.methods.removeIf(m -> m.name.contains(">") && !m.name.contains("<")));
        bug("void-field-accepted", c -> c.fields.removeIf(f -> f.descriptor.equals("V")));
        bug("void-array-field-accepted", c -> c.fields.removeIf(f -> f.descriptor.equals("[V")));
        bug("long-parameter-counted-once", c -> c.methods.removeIf(m -> slots(m.descriptor) > 254 && slots(m.descriptor.replaceAll("[JD]", "I")) < 255));
        bug("interface-handle-from-51", c -> c.major += c.major == 51 && c.constants(Editable.METHOD_HANDLE).count() > 0 ? 1 : 0);
        bug("dynamic-constant-from-54", c -> c.major += c.major == 54 && c.constants(Editable.DYNAMIC).count() > 0 ? 1 : 0);
        bug("negative-zero-float-lost", c -> c.constants(4).filter(k -> ByteBuffer.wrap(k.body()).getInt() == 1 << 31).forEach(k -> k.body()[0] = 0));
        bug("long-low-word-sign-extended", c -> c.constants(Editable.LONG).filter(k -> k.body()[4] < 0).forEach(k -> k.body()[3]--));
        rejects("angle-bracket-in-field-name-rejected", c -> c.fields.stream().anyMatch(f -> f.name.contains("<")));
        bug("bracket-in-field-name-accepted", c -> c.fields.removeIf(f -> f.name.contains("[")));
        bug("empty-method-name-accepted", c -> c.methods.removeIf(m -> m.name.isEmpty()));
        rejects("254-dimensions-at-most", c -> c.constants(Editable.UTF8).anyMatch(u -> u.text().contains("[".repeat(255))));
        bug("this-not-counted-as-parameter", c -> c.methods.removeIf(m -> !m.has(ACC_STATIC) && slots(m.descriptor) == 255));
        rejects("254-parameter-slots-at-most", c -> c.methods.stream().anyMatch(m -> slots(m.descriptor) == 255));
        bug("method-type-constant-from-50", c -> c.major += c.major == 50 && c.constants(Editable.METHOD_TYPE).count() > 0 ? 1 : 0);
        rejects("dynamic-constant-from-56", c -> c.major == 55 && c.constants(Editable.DYNAMIC).count() > 0);
        rejects("long-as-last-constant-rejected", c -> c.pool.getLast() == null);
        rejects("encoded-nul-rejected", c -> c.constants(Editable.UTF8).anyMatch(u -> u.text().contains("\u00c0\u0080")));
        bug("zero-byte-in-utf8-accepted", c -> c.constants(Editable.UTF8).forEach(u -> {
            for (int at = u.text().indexOf(0); at >= 0; at = u.text().indexOf(0)) {
                u.body()[at] = '_';
            }
        }));
        rejects("pool-index-read-as-signed", c -> c.pool.size() > Short.MAX_VALUE);

        // 4.5
        fields("final-volatile-field-accepted", ACC_FINAL, ACC_VOLATILE, 0);
        fields("final-field-writable", ACC_FINAL, ACC_FINAL, 0);
        fields("private-field-has-package-access", ACC_PRIVATE, ACC_PRIVATE, 0);
        fields("protected-field-is-public", ACC_PROTECTED, ACC_PROTECTED, ACC_PUBLIC);
        bug("transient-interface-field-accepted", c -> c.fields.forEach(f -> f.flags &= ~ACC_TRANSIENT));
        bug("repeated-field-accepted", c -> dropRepeats(c.fields, f -> List.of(f.name, f.descriptor)));
        rejects("fields-told-apart-by-name-alone", c -> dropRepeats(c.fields, f -> f.name));
        bug("package-field-is-public", c -> c.fields.forEach(f -> f.flags |= (f.flags & 7) == 0 && !has(c.flags, ACC_INTERFACE) ? ACC_PUBLIC : 0));
        bug("protected-static-field-is-public", c -> c.fields.forEach(f -> f.flags ^= (f.flags & 15) == (ACC_PROTECTED | ACC_STATIC) ? ACC_PROTECTED | ACC_PUBLIC : 0));
        bug("enum-interface-field-accepted", c -> c.fields.forEach(f -> f.flags &= ~ACC_ENUM));
        bug("private-protected-field-accepted", c -> c.fields.forEach(f -> f.flags &= f.has(ACC_PRIVATE) ? ~ACC_PROTECTED : -1));
        bug("final-instance-field-writable", c -> c.fields.forEach(f -> f.flags &= f.has(ACC_STATIC) ? -1 : ~ACC_FINAL));
        bug("final-field-checked-from-54", c -> c.major -= c.major == 53 ? 1 : 0);
        rejects("synthetic-interface-field-rejected", c -> has(c.flags, ACC_INTERFACE) && c.fields.stream().anyMatch(f -> f.has(ACC_SYNTHETIC)));

        // 4.6
        bug("protected-constructor-is-public", c -> c.methods.forEach(m -> m.flags ^= m.name.equals("<init>") && (m.flags & 7) == ACC_PROTECTED ? ACC_PROTECTED | ACC_PUBLIC : 0));
        bug("private-constructor-has-package-access", c -> c.methods.forEach(m -> m.flags &= m.name.equals("<init>") && (m.flags & 7) == ACC_PRIVATE ? ~ACC_PRIVATE : -1));
        bug("static-synchronized-ignored", c -> c.methods.forEach(m -> m.flags &= m.has(ACC_STATIC) && !has(c.flags, ACC_INTERFACE) ? ~ACC_SYNCHRONIZED : -1));
        bug("varargs-ignored", c -> c.methods.forEach(m -> m.flags &= ~ACC_VARARGS));
        bug("final-interface-method-accepted", c -> c.methods.forEach(m -> m.flags &= has(c.flags, ACC_INTERFACE) ? ~ACC_FINAL : -1));
        bug("abstract-strict-accepted-at-60", c -> c.methods.forEach(m -> m.flags &= c.major == 60 ? ~ACC_STRICT : -1));
        bug("abstract-synchronized-accepted-at-49", c -> c.methods.forEach(m -> m.flags &= c.major == 49 && m.has(ACC_ABSTRACT) ? ~ACC_SYNCHRONIZED : -1));
        bug("code-on-native-method-ignored", c -> c.methods.forEach(m -> m.attributes.removeIf(a -> m.has(ACC_NATIVE) && !m.name.startsWith("<") && a.code != null)));
        rejects("varargs-constructor-rejected", c -> c.methods.stream().anyMatch(m -> m.name.equals("<init>") && m.has(ACC_VARARGS)));
        rejects("abstract-method-in-concrete-class-rejected", c -> !has(c.flags, ACC_ABSTRACT) && c.methods.stream().anyMatch(m -> m.has(ACC_ABSTRACT) && !m.name.startsWith("<")));
        rejects("private-final-method-rejected", c -> c.methods.stream().anyMatch(m -> m.has(ACC_PRIVATE | ACC_FINAL) && !m.name.startsWith("<")));
        methods("synchronized-ignored", ACC_SYNCHRONIZED, ACC_SYNCHRONIZED, 0);
        methods("final-method-overridable", ACC_FINAL, ACC_FINAL, 0);
        methods("protected-method-is-public", ACC_PROTECTED, ACC_PROTECTED, ACC_PUBLIC);
        methods("private-method-has-package-access", ACC_PRIVATE, ACC_PRIVATE, 0);
        methods("abstract-native-method-accepted", ACC_ABSTRACT, ACC_NATIVE, 0);
        bug("package-method-is-public", c -> c.methods.forEach(m -> m.flags |= (m.flags & 7) == 0 ? ACC_PUBLIC : 0));
        bug("bridge-constructor-accepted", c -> c.methods.forEach(m -> m.flags &= ~ACC_BRIDGE));
        rejects("abstract-strict-checked-at-61", c -> c.major == 61 && c.methods.stream().anyMatch(m -> m.has(ACC_ABSTRACT | ACC_STRICT)));
        rejects("private-interface-method-from-53", c -> c.major == 52 && has(c.flags, ACC_INTERFACE) && c.methods.stream().anyMatch(m -> m.has(ACC_PRIVATE)));
        bug("repeated-method-accepted", c -> dropRepeats(c.methods, m -> List.of(m.name, m.descriptor)));
        rejects("return-type-not-part-of-signature", c -> dropRepeats(c.methods, m -> m.name + m.descriptor.replaceFirst("\\).*", "")));
        bug("old-instance-clinit-not-run", c -> c.methods.removeIf(m -> c.major < 51 && m.name.equals("<clinit>") && !m.has(ACC_STATIC)));
        bug("instance-clinit-checked-from-52", c -> c.methods.forEach(m -> m.flags |= c.major == 51 && m.name.equals("<clinit>") ? ACC_STATIC : 0));

        // 4.7
        bug("constant-value-needs-final", c -> c.fields.forEach(f -> f.attributes.removeIf(a -> !f.has(ACC_FINAL) && a.name.equals("ConstantValue"))));
        rejects("instance-constant-value-rejected", c -> c.fields.stream().anyMatch(f -> !f.has(ACC_STATIC) && holds(f.attributes, "ConstantValue")));
        code("max-stack-off-by-one", code -> code.maxStack = Math.min(code.maxStack + 1, 0xffff));
        code("max-locals-off-by-one", code -> code.maxLocals = Math.min(code.maxLocals + 1, 0xffff));
        rejects("65534-bytes-of-code-at-most", c -> c.codes().anyMatch(code -> code.bytes.limit() == 65535));
        code("handlers-searched-backwards", code -> Collections.reverse(code.handlers));
        code("handler-range-inclusive", code -> code.handlers.forEach(h -> h[1] = h[1] < code.bytes.limit() ? code.next(h[1]) : h[1]));
        code("empty-handler-range-accepted", code -> code.handlers.removeIf(h -> h[0] == h[1]));
        rejects("handler-to-end-of-code-rejected", c -> c.codes().anyMatch(code -> code.handlers.stream().anyMatch(h -> h[1] == code.bytes.limit())));
        rejects("misplaced-code-attribute-rejected", c -> c.fields.stream().anyMatch(f -> holds(f.attributes, "Code")));
        rejects("repeated-line-table-rejected", c -> c.codes().anyMatch(code -> code.attributes.stream().filter(a -> a.name.equals("LineNumberTable")).count() > 1));
        rejects("signature-checked-before-49", c -> c.major < 49 && c.tables().flatMap(List::stream).anyMatch(a -> a.name.equals("Signature") && a.info.length != 2));
        bug("repeated-source-file-accepted", c -> dropRepeats(c.attributes, a -> a.name.equals("SourceFile") ? a.name : a));
        bug("repeated-field-signature-accepted", c -> c.fields.forEach(f -> dropRepeats(f.attributes, a -> a.name.equals("Signature") ? a.name : a)));
        for (String name : List.of("Exceptions", "InnerClasses", "EnclosingMethod", "Synthetic", "Deprecated", "LineNumberTable",
                "LocalVariableTypeTable", "MethodParameters", "NestHost", "Record", "PermittedSubclasses")) {
            bug(name + "-ignored", c -> c.tables().forEach(table -> table.removeIf(a -> a.name.equals(name))));
        }
        bug("nest-members-from-56", c -> c.attributes.removeIf(a -> c.major == 55 && a.name.equals("NestMembers")));
        bug("sealed-from-60", c -> c.major += c.major == 60 && holds(c.attributes, "PermittedSubclasses") ? 1 : 0);
        bug("bootstrap-arguments-reversed", c -> c.attributes.stream().filter(a -> a.name.equals("BootstrapMethods")).forEach(a -> reverseArguments(a.info)));
        for (String name : List.of("ConstantValue", "Code", "StackMapTable", "BootstrapMethods", "NestMembers", "SourceDebugExtension",
                "AnnotationDefault", "RuntimeInvisibleParameterAnnotations", "RuntimeVisibleTypeAnnotations")) {
            bug("repeated-" + name + "-accepted", c -> c.tables().forEach(table -> dropRepeats(table, a -> a.name.equals(name) ? name : a)));
        }
        for (String name : List.of("Synthetic", "Deprecated", "LocalVariableTable", "x.Unknown")) {
            rejects("repeated-" + name + "-rejected", c -> c.tables().anyMatch(table -> table.stream().filter(a -> a.name.equals(name)).count() > 1));
        }
        bug("repeated-method-annotations-accepted-at-49", c -> c.methods.forEach(m -> dropRepeats(m.attributes, a -> c.major == 49 && a.name.equals("RuntimeVisibleAnnotations") ? a.name : a)));
        bug("enclosing-method-from-50", c -> c.attributes.removeIf(a -> c.major == 49 && a.name.equals("EnclosingMethod")));
        bug("record-from-61", c -> c.attributes.removeIf(a -> c.major == 60 && a.name.equals("Record")));
        bug("record-from-59", c -> c.major += c.major == 59 && holds(c.attributes, "Record") ? 1 : 0);
        bug("nests-from-54", c -> c.major += c.major == 54 && holds(c.attributes, "NestHost") ? 1 : 0);
        bug("field-deprecated-length-unchecked", c -> c.fields.forEach(f -> f.attributes.removeIf(a -> a.name.equals("Deprecated"))));
        bug("string-constant-value-ignored", c -> c.fields.forEach(f -> f.attributes.removeIf(a -> f.descriptor.startsWith("L") && a.name.equals("ConstantValue"))));
        bug("sealed-interfaces-unchecked", c -> c.attributes.removeIf(a -> has(c.flags, ACC_INTERFACE) && a.name.equals("PermittedSubclasses")));
        bug("empty-permitted-list-ignored", c -> c.attributes.removeIf(a -> a.name.equals("PermittedSubclasses") && a.info.length == 2));
        rejects("malformed-signature-rejected", c -> c.major >= 49 && c.attributes.stream().anyMatch(a -> a.name.equals("Signature") && a.info.length == 2 && !c.text(ByteBuffer.wrap(a.info).getChar()).endsWith(";")));
        rejects("short-annotations-rejected", c -> c.major >= 49 && c.attributes.stream().anyMatch(a -> a.name.equals("RuntimeVisibleAnnotations") && a.info.length < 2));
        rejects("attribute-length-read-as-short", c -> c.attributes.stream().anyMatch(a -> a.info.length > 0xffff));
        rejects("255-handlers-at-most", c -> c.codes().anyMatch(code -> code.handlers.size() > 255));
        rejects("max-locals-read-as-signed", c -> c.codes().anyMatch(code -> code.maxLocals > Short.MAX_VALUE));
        rejects("handler-covering-itself-rejected", c -> c.codes().anyMatch(code -> code.handlers.stream().anyMatch(h -> h[0] <= h[2] && h[2] < h[1])));
        rejects("handler-before-its-range-rejected", c -> c.codes().anyMatch(code -> code.handlers.stream().anyMatch(h -> h[2] < h[0])));
        code("catch-type-ignored", code -> code.handlers.forEach(h -> h[3] = 0));
        code("handler-start-exclusive", code -> code.handlers.forEach(h -> h[0] = code.next(h[0]) < h[1] ? code.next(h[0]) : h[0]));
        code("surplus-after-code-ignored", code -> code.surplus = new byte[0]);

        // 4.9 and 4.10
        rejects("switch-padding-checked", c -> c.major > 50 && c.codes().anyMatch(code -> code.has(0xaa, at -> at % 4 != 3 && code.opcode(at + 1) != 0)));
        rejects("empty-lookupswitch-rejected", c -> c.codes().anyMatch(code -> code.has(0xab, at -> code.bytes.getInt((at + 8) & ~3) == 0)));
        rejects("jsr-w-unknown", c -> c.codes().anyMatch(code -> code.has(0xc9, at -> true)));
        rejects("wide-ret-unknown", c -> c.codes().anyMatch(code -> code.has(0xc4, at -> code.opcode(at + 1) == 0xa9)));
        rejects("branch-to-itself-rejected", c -> c.codes().anyMatch(code -> code.has(0xa7, at -> code.bytes.getShort(at + 1) == 0)));
        confuses("baload-is-saload", 0x33, 0x35);
        bug("fail-over-at-51", c -> c.major -= c.major == 51 && c.pool.stream().allMatch(k -> k == null || k.tag() < Editable.METHOD_HANDLE) ? 1 : 0);
        bug("class-literals-from-48", c -> c.major += c.major == 48 && c.codes().anyMatch(code -> code.has(0x12, at -> c.pool.get(code.opcode(at + 1)).tag() == 7)) ? 1 : 0);
        code("invokeinterface-zero-unchecked", code -> code.each(0xb9, at -> code.bytes.put(at + 4, (byte) 0)));
        code("invokedynamic-zeros-unchecked", code -> code.each(0xba, at -> code.bytes.putShort(at + 3, (short) 0)));
        code("zero-dimensions-taken-as-one", code -> code.each(0xc5, at -> code.bytes.put(at + 3, (byte) Math.max(1, code.opcode(at + 3)))));
        code("newarray-type-unchecked", code -> code.each(0xbc, at -> code.bytes.put(at + 1, (byte) Math.clamp(code.opcode(at + 1), 4, 11))));

        // 5.5
        bug("interfaces-not-initialized", c -> c.methods.removeIf(m -> has(c.flags, ACC_INTERFACE) && m.name.equals("<clinit>")));
        bug("private-method-does-not-make-interface-initialize", c -> c.methods.removeIf(m -> has(c.flags, ACC_INTERFACE) && (m.flags & (ACC_PRIVATE | ACC_STATIC)) == ACC_PRIVATE));

        // 6.5
        confuses("fcmpg-is-fcmpl", 0x96, 0x95);
        confuses("dcmpl-is-dcmpg", 0x97, 0x98);
        confuses("iushr-is-ishr", 0x7c, 0x7a);
        confuses("lushr-is-lshr", 0x7d, 0x7b);
        confuses("i2c-is-i2s", 0x92, 0x93);
        confuses("if-icmple-is-if-icmplt", 0xa4, 0xa1);
        confuses("frem-is-fdiv", 0x72, 0x6e);
        confuses("i2b-is-i2s", 0x91, 0x93);
        confuses("lrem-is-ldiv", 0x71, 0x6d);
        confuses("ifge-is-ifgt", 0x9c, 0x9d);
        confuses("if-acmpne-is-if-acmpeq", 0xa6, 0xa5);
        confuses("dup2-x2-is-dup2-x1", 0x5e, 0x5d);
        code("checkcast-does-nothing", code -> code.each(0xc0, at -> code.bytes.put(at, new byte[3])));
        code("dneg-does-nothing", code -> code.each(0x77, at -> code.bytes.put(at, (byte) 0)));
        confuses("monitorexit-does-nothing", 0xc3, 0x57);
        code("wide-iinc-takes-one-byte", code -> code.each(0xc4, at -> {
            if (code.opcode(at + 1) == 0x84) {
                code.bytes.putShort(at + 4, code.bytes.get(at + 5));
            }
        }));
    }

    private static void bug(String name, Consumer<Editable> edit) {
        ALL.put(name, edit);
    }

    private static void rejects(String name, Predicate<Editable> when) {
        bug(name, c -> c.magic = when.test(c) ? 0 : c.magic);
    }

    private static void code(String name, Consumer<Editable.Code> edit) {
        bug(name, c -> c.codes().forEach(edit));
    }

    private static void confuses(String name, int opcode, int with) {
        code(name, code -> code.each(opcode, at -> code.bytes.put(at, (byte) with)));
    }

    private static void fields(String name, int when, int clear, int set) {
        bug(name, c -> reflag(c, c.fields, when, clear, set));
    }

    private static void methods(String name, int when, int clear, int set) {
        bug(name, c -> reflag(c, c.methods, when, clear, set));
    }

    /** Leaves interfaces alone, where the edit would merely make the flags illegal. */
    private static void reflag(Editable c, List<Editable.Member> members, int when, int clear, int set) {
        if (!has(c.flags, ACC_INTERFACE)) {
            members.stream().filter(m -> m.has(when)).forEach(m -> m.flags = m.flags & ~clear | set);
        }
    }

    private static boolean has(int flags, int flag) {
        return (flags & flag) != 0;
    }

    private static boolean holds(List<Editable.Attribute> table, String name) {
        return table.stream().anyMatch(attribute -> attribute.name.equals(name));
    }

    private static <T> boolean dropRepeats(List<T> list, Function<T, Object> key) {
        Set<Object> seen = new HashSet<>();
        return list.removeIf(element -> !seen.add(key.apply(element)));
    }

    private static int slots(String descriptor) {
        String parameters = descriptor.replaceAll("L[^;]*;", "I").replaceFirst("\\).*", "");
        return parameters.replaceAll("\\[+.", "I").replaceAll("[JD]", "II").length() - 1;
    }

    private static void reverseArguments(byte[] info) {
        var items = ByteBuffer.wrap(info).asCharBuffer();
        for (int left = items.get(); left > 0; left--) {
            items.get();
            char[] arguments = new char[items.get()];
            items.get(items.position(), arguments);
            for (int at = arguments.length - 1; at >= 0; at--) {
                items.put(arguments[at]);
            }
        }
    }
}
