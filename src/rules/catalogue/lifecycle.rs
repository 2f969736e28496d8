//! The rules of loading, linking, initialization and execution (JVMS 5, 6.5).

rules! {
    LOAD_DELEGATION "load.delegation" "5.3.2" Loading - [45]
        "A class is whatever its initiating loader answers, and keeps the loader that defined it.";
    LOAD_IDENTITY "load.identity" "5.3" Loading - [45]
        "Two classes are the same exactly when their names and defining loaders are.";
    LOAD_DUPLICATE_DEFINITION "load.duplicate-definition" "5.3.5" Loading LinkageError [45]
        "A loader does not define a name for which it is already an initiating loader.";
    LOAD_WRONG_ANSWER "load.wrong-answer" "5.3.2" Loading NoClassDefFoundError [45]
        "A loader answers with a class of the name that was asked for.";
    LOAD_LOADER_EXCEPTION "load.loader-exception" "5.3.2" Loading - [45]
        "An exception other than ClassNotFoundException passes from a loader unchanged.";
    LOAD_ARRAY_CLASS "load.array-class" "5.3.3" Loading - [45]
        "An array class has the defining loader and the accessibility of its element type.";
    CONSTRAINT_LOADING "constraint.loading" "5.3.4" Loading LinkageError [45]
        "Loading a class does not break a loading constraint.";
    LINK_FAILURE_REPEATS "link.failure-repeats" "5.4.1" Verification - [45]
        "A class that failed verification fails with the same error every time.";
    CONSTRAINT_PREPARATION "constraint.preparation" "5.4.2" Preparation LinkageError [45]
        "An overriding or selected method agrees with the method it stands for on the classes in their descriptor.";
    PREPARE_DEFAULT_VALUE "prepare.default-value" "5.4.2" Preparation - [45]
        "A static field holds its default value until it is assigned.";

    CONSTRAINT_RESOLUTION "constraint.resolution" "5.3.4" Resolution LinkageError [45]
        "A class agrees with the class whose member it uses on the classes in the member's descriptor.";
    RESOLVE_FAILURE_REPEATS "resolve.failure-repeats" "5.4.3" Resolution - [45]
        "A symbolic reference that failed to resolve fails with the same error every time.";
    RESOLVE_FIELD_LOOKUP "resolve.field-lookup" "5.4.3.2" Resolution - [45]
        "A field is looked up in the class, then its superinterfaces, then its superclass.";
    RESOLVE_NO_SUCH_FIELD "resolve.no-such-field" "5.4.3.2" Resolution NoSuchFieldError [45]
        "A field reference names a field that the class declares or inherits.";
    RESOLVE_NO_SUCH_METHOD "resolve.no-such-method" "5.4.3.3" Resolution NoSuchMethodError [45]
        "A method reference names a method that the class declares or inherits.";
    RESOLVE_METHOD_IN_INTERFACE "resolve.method-in-interface" "5.4.3.3" Resolution IncompatibleClassChangeError [45]
        "A Methodref names a class, not an interface.";
    RESOLVE_INTERFACE_METHOD_IN_CLASS "resolve.interface-method-in-class" "5.4.3.4" Resolution IncompatibleClassChangeError [45]
        "An InterfaceMethodref names an interface, not a class.";
    RESOLVE_STATIC_FIELD "resolve.static-field" "6.5" Resolution IncompatibleClassChangeError [45]
        "`getstatic` and `putstatic` use static fields; `getfield` and `putfield` use instance fields.";
    RESOLVE_STATIC_METHOD "resolve.static-method" "6.5" Resolution IncompatibleClassChangeError [45]
        "`invokestatic` calls static methods, and the other calls do not.";
    RESOLVE_INHERITED_CONSTRUCTOR "resolve.inherited-constructor" "6.5" Resolution NoSuchMethodError [45]
        "A constructor is declared by the class that the reference names.";
    RESOLVE_FINAL_FIELD "resolve.final-field" "6.5" Resolution IllegalAccessError [45]
        "A final field is assigned only by an initialization method of its own class.";
    RESOLVE_ABSTRACT_NEW "resolve.abstract-new" "6.5" Resolution InstantiationError [45]
        "`new` names neither an interface nor an abstract class.";
    RESOLVE_METHOD_TYPE "resolve.method-type" "5.4.3.5" Resolution - [45]
        "Resolving a method type resolves every class that its descriptor mentions.";
    RESOLVE_METHOD_HANDLE "resolve.method-handle" "5.4.3.5" Resolution IllegalAccessError [45]
        "A method handle resolves only where its bytecode behavior would be legal.";
    RESOLVE_CALL_SITE "resolve.call-site" "5.4.3.6" Resolution - [45]
        "Each `invokedynamic` instruction runs its bootstrap method once, on first execution.";
    RESOLVE_DYNAMIC_CONSTANT "resolve.dynamic-constant" "5.4.3.6" Resolution - [55]
        "A dynamic constant runs its bootstrap method once, on first use.";
    RESOLVE_BOOTSTRAP_EXCEPTION "resolve.bootstrap-exception" "5.4.3.6" Resolution BootstrapMethodError [51]
        "An exception from a bootstrap method is wrapped in BootstrapMethodError.";
    RESOLVE_BOOTSTRAP_ERROR "resolve.bootstrap-error" "5.4.3.6" Resolution - [51]
        "An Error from a bootstrap method passes unchanged.";
    RESOLVE_BOOTSTRAP_RESULT "resolve.bootstrap-result" "5.4.3.6" Resolution BootstrapMethodError [51]
        "A bootstrap method accepts its arguments, and returns a call site or value of the required type.";
    RESOLVE_DYNAMIC_CYCLE "resolve.dynamic-cycle" "5.4.3.6" Resolution StackOverflowError [55]
        "A dynamic constant does not depend on itself.";
    ACCESS_CLASS "access.class" "5.4.4" Resolution IllegalAccessError [45]
        "A class is used only in its own run-time package, unless it is public and its module exports it.";
    ACCESS_PRIVATE "access.private" "5.4.4" Resolution IllegalAccessError [45]
        "A private member is used only in its own nest.";
    ACCESS_PACKAGE "access.package" "5.4.4" Resolution IllegalAccessError [45]
        "A package-private member is used only in its own run-time package.";
    ACCESS_PROTECTED "access.protected" "5.4.4" Resolution IllegalAccessError [45]
        "A protected member is used only in its own run-time package, or by a subclass through a related class.";
    ACCESS_NEST "access.nest" "5.4.4" Resolution IllegalAccessError [55]
        "A class belongs to a nest only if the host loads, shares its run-time package and lists it.";

    INIT_ON_NEW "init.on-new" "5.5" Initialization - [45]
        "`new` initializes the class that it names.";
    INIT_ON_STATIC_FIELD "init.on-static-field" "5.5" Initialization - [45]
        "`getstatic` and `putstatic` initialize the class that declares the field.";
    INIT_ON_STATIC_CALL "init.on-static-call" "5.5" Initialization - [45]
        "`invokestatic` initializes the class that declares the method.";
    INIT_ON_METHOD_HANDLE "init.on-method-handle" "5.5" Initialization - [51]
        "A method handle initializes its class when it is first invoked, not when it is resolved.";
    INIT_ON_REFLECTION "init.on-reflection" "5.5" Initialization - [45]
        "Reflective use, and being the main class, initialize a class.";
    INIT_ONLY_WHEN_USED "init.only-when-used" "5.5" Initialization - [45]
        "Nothing else initializes a class: not loading, linking, arrays, casts, class literals, or a static member reached through it.";
    INIT_SUPERCLASS_FIRST "init.superclass-first" "5.5" Initialization - [45]
        "A class's superclass is initialized before it.";
    INIT_SUPERINTERFACE_ORDER "init.superinterface-order" "5.5" Initialization - [45]
        "After the superclass come the superinterfaces that declare a non-abstract instance method, depth first.";
    INIT_ONCE "init.once" "5.5" Initialization - [45]
        "An initializer runs at most once.";
    INIT_RECURSIVE "init.recursive" "5.5" Initialization - [45]
        "A thread that is initializing a class may use it at once.";
    INIT_CONSTANT_VALUE "init.constant-value" "5.5" Initialization - [45]
        "Static fields get their ConstantValue before any initializer of the class or its supertypes is run for it.";
    INIT_EXCEPTION "init.exception" "5.5" Initialization ExceptionInInitializerError [45]
        "An exception from an initializer is wrapped in ExceptionInInitializerError.";
    INIT_ERROR "init.error" "5.5" Initialization - [45]
        "An Error from an initializer passes unchanged.";
    INIT_ERRONEOUS "init.erroneous" "5.5" Initialization NoClassDefFoundError [45]
        "A class whose initialization failed cannot be initialized again.";
    INIT_LOCK "init.lock" "5.5" Initialization - [45]
        "A thread waits while another initializes the class.";

    SELECT_OVERRIDE "select.override" "5.4.6" Execution - [45]
        "A virtual call runs the nearest method that can override the resolved one.";
    SELECT_DEFAULT_METHOD "select.default-method" "5.4.6" Execution - [45]
        "Where no class declares the method, the one maximally specific default method runs.";
    SELECT_SPECIAL "select.special" "6.5" Execution - [45]
        "`invokespecial` of a superclass's method starts its search at the direct superclass.";
    SELECT_ABSTRACT "select.abstract" "6.5" Execution AbstractMethodError [45]
        "The selected method exists and is not abstract.";
    SELECT_CONFLICT "select.conflict" "6.5" Execution IncompatibleClassChangeError [45]
        "At most one maximally specific default method matches a call.";
    SELECT_NOT_IMPLEMENTED "select.not-implemented" "6.5" Execution IncompatibleClassChangeError [45]
        "The receiver of `invokeinterface` implements the interface.";
    SELECT_NOT_PUBLIC "select.not-public" "6.5" Execution IllegalAccessError [45]
        "`invokeinterface` selects a public or private method.";
    NATIVE_UNBOUND "native.unbound" "5.6" Execution UnsatisfiedLinkError [45]
        "A native method without an implementation links, and fails when it is called.";
    EXEC_RESULT "exec.result" "6.5" Execution - [45]
        "Each instruction computes the value that chapter 6 defines.";
    EXEC_HANDLER_ORDER "exec.handler-order" "2.10" Execution - [45]
        "An exception goes to the first handler that covers the instruction and catches its class.";
    EXEC_NULL "exec.null" "6.5" Execution NullPointerException [45]
        "An instruction that needs an object is not given null.";
    EXEC_DIVIDE_BY_ZERO "exec.divide-by-zero" "6.5" Execution ArithmeticException [45]
        "An integer is not divided by zero.";
    EXEC_ARRAY_INDEX "exec.array-index" "6.5" Execution ArrayIndexOutOfBoundsException [45]
        "An array index lies inside the array.";
    EXEC_ARRAY_SIZE "exec.array-size" "6.5" Execution NegativeArraySizeException [45]
        "An array's size is not negative.";
    EXEC_ARRAY_STORE "exec.array-store" "6.5" Execution ArrayStoreException [45]
        "`aastore` stores an instance of the array's component type.";
    EXEC_CAST "exec.cast" "6.5" Execution ClassCastException [45]
        "`checkcast` is given null or an instance of its type.";
    EXEC_MONITOR "exec.monitor" "6.5" Execution IllegalMonitorStateException [45]
        "A thread exits only monitors that it owns.";
    UNLOAD_REACHABLE "unload.reachable" "5.3" Unloading - [45]
        "A loader and its classes stay while any of them, or an instance, is reachable (JLS 12.7).";
}
