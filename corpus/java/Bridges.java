import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

// A bridge casts its argument and calls the method with the narrower types.
public class Bridges {
    static class Box<T> {
        void put(T value) { System.out.println("Box.put " + value); }
        Object copy() { return this; }
    }

    static class Numbers extends Box<Integer> {
        @Override void put(Integer value) { System.out.println("Numbers.put " + value); }
        @Override Numbers copy() { return this; }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        Box raw = new Numbers();
        raw.put(1);
        try {
            raw.put("one");
        } catch (ClassCastException e) {
            System.out.println("fails in " + e.getStackTrace()[0].getClassName() + "." + e.getStackTrace()[0].getMethodName());
        }
        List<String> methods = new ArrayList<>();
        for (Method method : Numbers.class.getDeclaredMethods()) {
            methods.add(method + (method.isBridge() && method.isSynthetic() ? " is a bridge" : ""));
        }
        Collections.sort(methods);
        methods.forEach(System.out::println);
    }
}
