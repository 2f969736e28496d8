// The receiver's class chooses among overriders; declared types choose overloads, fields and statics.
public class Overriding {
    static class Animal {
        String name = "animal";
        static String kind() { return "Animal.kind"; }
        private String secret() { return "Animal.secret"; }
        String meet(Animal other) { return "animal meets animal"; }
        String meet(Dog other) { return "animal meets dog"; }
        String reveal() { return secret(); }
    }

    static class Dog extends Animal {
        String name = "dog";
        static String kind() { return "Dog.kind"; }
        String secret() { return "Dog.secret"; }
        @Override String meet(Animal other) { return "dog meets animal"; }
        @Override String meet(Dog other) { return "dog meets dog, as " + super.meet(other); }
    }

    @SuppressWarnings("static")
    public static void main(String[] args) {
        Dog dog = new Dog();
        Animal animal = dog, nobody = null;
        System.out.println(animal.meet(animal) + "\n" + animal.meet(dog));
        System.out.println(animal.name + " " + dog.name);
        System.out.println(nobody.kind() + " " + dog.kind());
        System.out.println(animal.reveal());
    }
}
