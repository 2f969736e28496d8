// A singleton that is made first sees, and changes, fields that are not yet initialized.
public class EarlyRead {
    static class Singleton {
        static final Singleton INSTANCE = new Singleton();
        static int unassigned;
        static int assigned = 0;
        static final int CONSTANT = 5;
        static final Integer BOXED = 6;
        static int counted;
        static { counted++; }

        Singleton() {
            unassigned++;
            assigned++;
            System.out.println(CONSTANT + " " + BOXED);
        }
    }

    public static void main(String[] args) {
        System.out.println(Singleton.unassigned + " " + Singleton.assigned + " " + Singleton.counted);
    }
}
