import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** A class file that can be edited. Nothing is checked, so that malformed ones can be too. */
final class Editable {
    static final int UTF8 = 1, LONG = 5, DOUBLE = 6, METHOD_HANDLE = 15, METHOD_TYPE = 16, DYNAMIC = 17;

    /** The size of each kind of constant, by tag. */
    private static final int[] SIZES = {-1, 0, -1, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, -1, -1, 3, 2, 4, 4, 2, 2};

    /** The length of each opcode's instruction; 0 where it varies. */
    private static final String LENGTHS = "1".repeat(16) + "23233" + "22222" + "1".repeat(28) + "22222"
            + "1".repeat(73) + "3" + "1".repeat(20) + "3".repeat(16) + "200" + "111111" + "3333333"
            + "55323113311043355";

    int magic, minor, major, flags, thisClass, superClass;
    /** Index 0 and the second half of a long or double are null. */
    final List<Constant> pool = new ArrayList<>();
    final List<Integer> interfaces = new ArrayList<>();
    final List<Member> fields, methods;
    final List<Attribute> attributes;
    byte[] trailing;

    record Constant(int tag, byte[] body) {
        String text() {
            return tag == UTF8 ? new String(body, StandardCharsets.ISO_8859_1) : "";
        }
    }

    final class Attribute {
        final int index;
        final String name;
        final byte[] info;
        /** Stands for the contents of a method's Code attribute. */
        Code code;

        Attribute(ByteBuffer in) {
            index = in.getChar();
            name = text(index);
            info = take(in, in.getInt());
        }
    }

    final class Member {
        int flags;
        final int nameIndex, descriptorIndex;
        final String name, descriptor;
        final List<Attribute> attributes;

        Member(ByteBuffer in) {
            flags = in.getChar();
            name = text(nameIndex = in.getChar());
            descriptor = text(descriptorIndex = in.getChar());
            attributes = readAttributes(in);
        }

        boolean has(int all) {
            return (flags & all) == all;
        }
    }

    final class Code {
        int maxStack, maxLocals;
        final ByteBuffer bytes;
        /** Rows of start, end, handler and catch type. */
        final List<int[]> handlers = new ArrayList<>();
        final List<Attribute> attributes;
        byte[] surplus;

        Code(ByteBuffer in) {
            maxStack = in.getChar();
            maxLocals = in.getChar();
            bytes = ByteBuffer.wrap(take(in, in.getInt()));
            for (int left = in.getChar(); left > 0; left--) {
                handlers.add(new int[] {in.getChar(), in.getChar(), in.getChar(), in.getChar()});
            }
            attributes = readAttributes(in);
            surplus = take(in, in.remaining());
        }

        int opcode(int offset) {
            return bytes.get(offset) & 0xff;
        }

        int next(int offset) {
            int table = (offset + 4) & ~3;
            return switch (opcode(offset)) {
                case 0xaa -> table + 12 + 4 * Math.max(0, bytes.getInt(table + 8) - bytes.getInt(table + 4) + 1);
                case 0xab -> table + 8 + 8 * Math.max(0, bytes.getInt(table + 4));
                case 0xc4 -> offset + (opcode(offset + 1) == 0x84 ? 6 : 4);
                default -> offset + LENGTHS.charAt(opcode(offset)) - '0';
            };
        }

        boolean has(int opcode, IntPredicate test) {
            boolean[] found = {false};
            each(opcode, offset -> found[0] |= test.test(offset));
            return found[0];
        }

        /** Gives the offset of each instruction with this opcode. */
        void each(int opcode, IntConsumer action) {
            for (int offset = 0; offset < bytes.limit(); offset = Math.max(offset + 1, next(offset))) {
                if (opcode(offset) == opcode) {
                    action.accept(offset);
                }
            }
        }
    }

    /** Throws a RuntimeException if the bytes have not even the outline of a class file. */
    Editable(byte[] file) {
        ByteBuffer in = ByteBuffer.wrap(file);
        magic = in.getInt();
        minor = in.getChar();
        major = in.getChar();
        pool.add(null);
        for (int count = in.getChar(); pool.size() != count; ) {
            int tag = in.get();
            pool.add(new Constant(tag, take(in, tag == UTF8 ? in.getChar() : SIZES[tag])));
            if (tag == LONG || tag == DOUBLE) {
                pool.add(null);
            }
        }
        flags = in.getChar();
        thisClass = in.getChar();
        superClass = in.getChar();
        for (int left = in.getChar(); left > 0; left--) {
            interfaces.add((int) in.getChar());
        }
        fields = readMembers(in);
        methods = readMembers(in);
        attributes = readAttributes(in);
        trailing = take(in, in.remaining());
        methods.stream().flatMap(method -> method.attributes.stream())
                .filter(attribute -> attribute.name.equals("Code"))
                .forEach(attribute -> attribute.code = new Code(ByteBuffer.wrap(attribute.info)));
    }

    String text(int index) {
        return index < pool.size() && pool.get(index) != null ? pool.get(index).text() : "";
    }

    Stream<Constant> constants(int tag) {
        return pool.stream().filter(constant -> constant != null && constant.tag == tag);
    }

    Stream<Code> codes() {
        return methods.stream().flatMap(method -> method.attributes.stream())
                .map(attribute -> attribute.code).filter(code -> code != null);
    }

    /** The attributes tables of the class, its members and their code. */
    Stream<List<Attribute>> tables() {
        Stream<Member> members = Stream.concat(fields.stream(), methods.stream());
        return Stream.concat(Stream.of(attributes),
                Stream.concat(members.map(member -> member.attributes), codes().map(code -> code.attributes)));
    }

    private static byte[] take(ByteBuffer in, int length) {
        ByteBuffer part = in.slice(in.position(), length);
        byte[] bytes = new byte[length];
        part.get(bytes);
        in.position(in.position() + length);
        return bytes;
    }

    private List<Member> readMembers(ByteBuffer in) {
        return new ArrayList<>(Stream.generate(() -> new Member(in)).limit(in.getChar()).toList());
    }

    private List<Attribute> readAttributes(ByteBuffer in) {
        return new ArrayList<>(Stream.generate(() -> new Attribute(in)).limit(in.getChar()).toList());
    }

    byte[] toBytes() throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.writeInt(magic);
        shorts(out, minor, major, pool.size());
        for (Constant constant : pool) {
            if (constant != null) {
                out.write(constant.tag);
                if (constant.tag == UTF8) {
                    out.writeShort(constant.body.length);
                }
                out.write(constant.body);
            }
        }
        shorts(out, flags, thisClass, superClass, interfaces.size());
        shorts(out, interfaces.stream().mapToInt(index -> index).toArray());
        for (List<Member> members : List.of(fields, methods)) {
            out.writeShort(members.size());
            for (Member member : members) {
                shorts(out, member.flags, member.nameIndex, member.descriptorIndex);
                write(out, member.attributes);
            }
        }
        write(out, attributes);
        out.write(trailing);
        return bytes.toByteArray();
    }

    private static void write(DataOutputStream out, List<Attribute> attributes) throws IOException {
        out.writeShort(attributes.size());
        for (Attribute attribute : attributes) {
            byte[] info = attribute.code == null ? attribute.info : toBytes(attribute.code);
            out.writeShort(attribute.index);
            out.writeInt(info.length);
            out.write(info);
        }
    }

    private static byte[] toBytes(Code code) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        shorts(out, code.maxStack, code.maxLocals);
        out.writeInt(code.bytes.limit());
        out.write(code.bytes.array());
        out.writeShort(code.handlers.size());
        for (int[] handler : code.handlers) {
            shorts(out, handler);
        }
        write(out, code.attributes);
        out.write(code.surplus);
        return bytes.toByteArray();
    }

    private static void shorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) {
            out.writeShort(value);
        }
    }
}
