import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

// A weak reference is cleared when no variable of any frame, and no field, leads to its object.
public class WeakReferences {
    static boolean survives(WeakReference<?> reference) {
        System.gc();
        return reference.get() != null;
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object[] holder = {new Object()};
        WeakReference<Object> weak = new WeakReference<>(holder[0], queue);
        SoftReference<Object> soft = new SoftReference<>(new StringBuilder("soft"));
        System.out.println(survives(weak) + " " + queue.poll());
        holder[0] = null;
        System.out.println(survives(weak) + " " + (queue.remove() == weak) + " " + soft.get());
        System.out.println(survives(new WeakReference<>("a literal")) + " " + survives(new WeakReference<>(int.class)));
    }
}
