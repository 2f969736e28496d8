import java.util.ArrayList;
import java.util.List;

// Type arguments are gone at run time, and javac's casts fail where a value is used.
public class Erasure {
    @SuppressWarnings("unchecked")
    static <T> T pretend(Object value) { return (T) value; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        List<String> strings = new ArrayList<>();
        System.out.println(strings.getClass() == new ArrayList<Integer>().getClass());
        ((List) strings).add(42);
        Object unchecked = strings.get(0);
        System.out.println(strings + " holds " + unchecked);
        try {
            System.out.println(strings.get(0).length());
        } catch (ClassCastException e) {
            System.out.println(e.getClass() + " in " + e.getStackTrace()[0].getMethodName());
        }
        try {
            long wide = Erasure.<Long>pretend(1);
            System.out.println(wide);
        } catch (ClassCastException e) {
            System.out.println("an Integer is no Long");
        }
    }
}
