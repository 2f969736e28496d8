// Needs Java 25. The launcher initializes the class, makes an instance, and calls its main.
static int count = say("static field");
int own = say("instance field");

static int say(String what) {
    IO.println(what);
    return ++count;
}

static class Early {
    final int checked;

    Early(int value) {
        checked = say("before super");
        super();
    }
}

void main() {
    IO.println(getClass() + " " + own + " " + new Early(1).checked + " " + List.of(1, 2).reversed());
}
