import java.io.Serializable;

// The overload for a char, as the better ones are taken away one by one (JLS 15.12.2).
public class Overloads {
    static class Varargs { String f(char... c) { return "char..."; } }
    static class Anything extends Varargs { String f(Object o) { return "Object " + o; } }
    static class Serial extends Anything { String f(Serializable s) { return "Serializable " + s; } }
    static class Boxed extends Serial { String f(Character c) { return "Character " + c; } }
    static class Doubles extends Boxed { String f(double d) { return "double " + d; } }
    static class Floats extends Doubles { String f(float f) { return "float " + f; } }
    static class Longs extends Floats { String f(long l) { return "long " + l; } }
    static class Ints extends Longs { String f(int i) { return "int " + i; } }
    static class Chars extends Ints { String f(char c) { return "char " + c; } }

    public static void main(String[] args) {
        Chars all = new Chars();
        System.out.println(all.f('a'));
        System.out.println(((Ints) all).f('a'));
        System.out.println(((Longs) all).f('a'));
        System.out.println(((Floats) all).f('a'));
        System.out.println(((Doubles) all).f('a'));
        System.out.println(((Boxed) all).f('a'));
        System.out.println(((Serial) all).f('a'));
        System.out.println(((Anything) all).f('a'));
        System.out.println(((Varargs) all).f('a'));
    }
}
