import java.lang.reflect.*;
import java.util.*;

// Erasure leaves the type arguments of declarations in Signature attributes.
public class Signatures {
    static class Cache<K extends Number & Comparable<K>, V> extends ArrayList<String> {
        Map<K, List<? extends V>[]> entries;
        <T> List<? super T> copy(T[] from, Set<?> to, int count) { return null; }
    }

    public static void main(String[] args) throws Exception {
        ParameterizedType superclass = (ParameterizedType) Cache.class.getGenericSuperclass();
        System.out.println(superclass + " " + superclass.getRawType() + " " + superclass.getActualTypeArguments()[0]);
        for (TypeVariable<?> each : Cache.class.getTypeParameters()) {
            System.out.println(each + " " + Arrays.toString(each.getBounds()));
        }
        Field entries = Cache.class.getDeclaredField("entries");
        System.out.println(entries.getType() + " " + entries.getGenericType().getTypeName());
        Method copy = Cache.class.getDeclaredMethod("copy", Object[].class, Set.class, int.class);
        System.out.println(copy + "\n" + copy.toGenericString());
    }
}
