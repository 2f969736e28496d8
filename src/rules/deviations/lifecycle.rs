//! HotSpot's deviations in loading, resolution, selection and initialization.

deviations! {
    DUPLICATE_CHECKED_LAST "duplicate-checked-last" "5.3.5" [8]
        "A second definition of a name is derived before it is refused, so that its own errors win.";
    CIRCULAR_BY_NAME "circular-by-name" "5.3.5" [8]
        "A supertype with the name of a class that the loader is deriving gives ClassCircularityError, even if the loader would answer with another class.";
    LINK_FAILURE_FORGOTTEN "link-failure-forgotten" "5.4.1" [8]
        "A class that failed verification is verified afresh on the next attempt.";
    ERRONEOUS_SUPERTYPE "erroneous-supertype" "5.4" [8 to 8]
        "A class cannot be linked if the initialization of a direct supertype has failed.";
    UNCALLABLE_UNCONSTRAINED "uncallable-unconstrained" "5.4.2" [8]
        "No loading constraint ties an interface method to a method that `invokeinterface` could not run: one that is abstract or not public, or any while an interface is prepared.";
    STUB_OVERRIDDEN "stub-overridden" "5.4.2" [11]
        "Where a superclass has no single default for an interface method, a method that implements it gets loading constraints with that superclass.";
    STUB_CONSTRAINED "stub-constrained" "5.4.2" [8 to 8]
        "A class that has no single default for an interface method gets loading constraints with the interface.";
    INTERFACE_STUB_CONSTRAINED "interface-stub-constrained" "5.4.2" [8]
        "Where an interface has no single default for a method that it inherits, a method that implements it gets loading constraints with that interface.";
    PRIVATE_INTERFACE_CONSTRAINED "private-interface-constrained" "5.4.2" [8 to 8]
        "A private method of an interface gets loading constraints with a namesake in an implementing class.";
    TABLE_OVERFLOWS "table-overflows" "5.4.5" [8]
        "Linking a class below version 51 may corrupt memory, if a method of it overrides another, or on release 8 an interface's, only past a package-private method of another package.";
    TABLE_HAS_HOLE "table-has-hole" "5.4.5" [8]
        "Linking a class may crash HotSpot, if a superclass has a method that overrides an interface's past a package-private method of another package or, from release 11 and below version 51, any method past a private or static one.";

    COMPILED_FAILURE_FORGOTTEN "compiled-failure-forgotten" "5.4.3" [8]
        "In compiled code, a reference to a class that once failed succeeds if the loader has the class by then. Release 8 does not check access again.";
    FIELD_CONSTRAINED_LAST "field-constrained-last" "5.4.3.2" [8]
        "The loading constraints of a field are imposed after the instruction's own checks, and after it has initialized the field's class.";
    METHOD_KIND_IGNORED "method-kind-ignored" "5.4.3.3" [8 to 8]
        "`invokestatic` and `invokespecial` accept a Methodref to an interface, and an InterfaceMethodref to a class.";
    INHERITED_CLONE_UNRESOLVED "inherited-clone-unresolved" "5.4.3.4" [8 to 8]
        "A default `clone` or `finalize` is not found through a subinterface.";
    STUB_RESOLVED "stub-resolved" "5.4.3.3" [8]
        "A reference to an interface method through a class that has no single default for it gets loading constraints with that class, and not with the interface.";
    FINAL_FIELD_ANY_METHOD "final-field-any-method" "6.5" [8]
        "Below version 53, any method of a class may assign the class's own final fields.";

    HANDLE_LOOKED_UP "handle-looked-up" "5.4.3.5" [8 to 8]
        "A method handle's type is resolved before its member, and any error in linking the member but its absence becomes IllegalAccessError.";
    HANDLE_ACCESS_LAST "handle-access-last" "5.4.3.5" [11]
        "Before a handle is refused by step 2, or for access to a field, its type is resolved and its loading constraints are imposed.";
    HANDLE_FIELD_TYPE_UNCHECKED "handle-field-type-unchecked" "5.4.3.5" [8]
        "A handle for a field resolves even if the field's type is inaccessible.";
    HANDLE_TYPE_VISIBLE "handle-type-visible" "5.4.3.5" [8]
        "A handle gives IllegalAccessError unless the loader of its member can load the classes in the member's descriptor.";
    HANDLE_NARROWED "handle-narrowed" "5.4.3.5" [8]
        "A handle for a protected member or for `invokespecial` takes the current class as its receiver type, and so may name an inherited member through any class.";
    HANDLE_PROTECTED_STATIC "handle-protected-static" "5.4.3.5" [8]
        "A handle for a protected static member of another package must name it through a subclass or superclass of the current class.";
    HANDLE_STATIC_MISMATCH "handle-static-mismatch" "5.4.3.5" [9]
        "A handle for a method that is static when it should not be, or the reverse, gives IncompatibleClassChangeError.";
    HANDLE_INDIRECT_INTERFACE "handle-indirect-interface" "5.4.3.5" [9]
        "An `invokespecial` handle that names an interface other than a direct superinterface gives IncompatibleClassChangeError.";
    HANDLE_INHERITED_CONSTRUCTOR "handle-inherited-constructor" "5.4.3.5" [8]
        "A handle for a constructor that only a superclass declares gives NoSuchMethodError.";
    HANDLE_INHERITED_CLONE "handle-inherited-clone" "5.4.3.5" [8]
        "A handle for a `clone` or `finalize` that an interface inherits from another gives IllegalAccessError.";
    HANDLE_CLINIT_FIELD "handle-clinit-field" "5.4.3.5" [8]
        "A handle for a field named `<clinit>` gives NoSuchFieldError.";
    HANDLE_ARITY_ACCESS "handle-arity-access" "5.4.3.5" [8]
        "A handle for a method of variable arity that takes no array last gives IllegalAccessError.";
    HANDLE_SPECIAL_SELECTED "handle-special-selected" "5.4.3.5" [8]
        "An `invokespecial` handle fails to resolve if the method that it would run is abstract or inaccessible, and has that method's arity.";
    HANDLE_ABSTRACT_NEW "handle-abstract-new" "5.4.3.5" [8]
        "A handle for the constructor of an abstract class throws InstantiationException, not InstantiationError.";
    HANDLE_SPECIAL_OBJECT "handle-special-object" "5.4.3.5" [8 to 8]
        "An `invokespecial` handle for an interface's method runs the public method of Object that has the same name and descriptor.";
    HANDLE_SPECIAL_RECEIVER "handle-special-receiver" "5.4.3.5" [11]
        "An interface's `invokespecial` handle throws IncompatibleClassChangeError if the receiver does not implement that interface.";
    HANDLE_IGNORES_ERRONEOUS "handle-ignores-erroneous" "5.5" [8 to 17]
        "Handles for static members work on a class whose initialization failed, if one was invoked during that initialization.";

    LOOKUP_CHECKED_LAST "lookup-checked-last" "5.4.3.6" [11]
        "A dynamic constant's type is resolved before its bootstrap method is required to take a Lookup. So are its arguments, unless one is an unresolved dynamic constant.";
    SPECIFIER_TYPE_LAST "specifier-type-last" "5.4.3.6" [8 to 11]
        "The static arguments of a call site or dynamic constant are resolved before its type.";
    ARGUMENTS_COUNTED_FIRST "arguments-counted-first" "5.4.3.6" [11]
        "If a dynamic constant has more than six arguments, and one is an unresolved dynamic constant, they are counted before any is resolved.";
    SPECIFIER_EXCEPTION_WRAPPED "specifier-exception-wrapped" "5.4.3.6" [11]
        "An exception from a loader is wrapped in BootstrapMethodError if it comes while a bootstrap method, its type or its arguments are resolved.";
    SPECIFIER_EXCEPTION_UNWRAPPED "specifier-exception-unwrapped" "6.5" [8 to 8]
        "The same exception is not wrapped, though the edition of Java 8 has `invokedynamic` wrap everything.";
    SPECIFIER_FAILURE_FORGOTTEN "specifier-failure-forgotten" "5.4.3" [11 to 11]
        "A loader that threw for the class of a bootstrap method or of a static argument is asked again on the next attempt.";
    CALL_SITE_RETRIED "call-site-retried" "5.4.3" [8 to 8]
        "An `invokedynamic` instruction that failed to link is linked afresh when it is next executed.";
    BOOTSTRAP_ERROR_FORGOTTEN "bootstrap-error-forgotten" "5.4.3" [9]
        "A bootstrap method that threw an Error other than a LinkageError runs again on the next attempt.";
    REPEATED_ERROR_REMADE "repeated-error-remade" "5.4.3" [9]
        "A bootstrap method's LinkageError is repeated without its cause, and as NoClassDefFoundError unless the bootstrap loader has its class.";
    REPEATED_CAUSE_REFUSED "repeated-cause-refused" "5.4.3" [17]
        "A dynamic constant that failed with an ExceptionInInitializerError throws IllegalStateException from then on.";

    CLINIT_WITH_PARAMETERS_NOT_RUN "clinit-with-parameters-not-run" "2.9.2" [8]
        "Below version 51, a `<clinit>` that has parameters is not the initialization method.";

    OLD_OVERRIDE_NEAREST_ONLY "old-override-nearest-only" "5.4.5" [8]
        "Below version 51, a method does not override past a package-private method of another package.";
    FINAL_CALL_ABSTRACT "final-call-abstract" "5.4.6" [8]
        "A call of a final package-private method that overrides another may throw AbstractMethodError, if the receiver has an abstract namesake from another package.";
    OBJECT_METHOD_UNCHECKED "object-method-unchecked" "6.5" [8]
        "`invokeinterface` of a method that Object has may act as `invokevirtual`, and check neither the receiver nor the access of the selected method. A handle always does.";
    DEFAULT_CONFLICT_ABSTRACT "default-conflict-abstract" "6.5" [9 to 24]
        "`invokeinterface` throws AbstractMethodError where default methods conflict.";
    PRIVATE_HIDES_DEFAULT "private-hides-default" "5.4.6" [11]
        "A class that has or inherits a private method like a default method keeps its superclass's choice of default and its loading constraints, and `invokeinterface` throws AbstractMethodError. It chooses afresh only if it lists an interface with the method and no superclass failed to choose.";
    STATIC_HIDES_DEFAULT "static-hides-default" "5.4.6" [8]
        "`invokeinterface` fails if a superclass has no single default for the method, and its direct subclass has a static method of the same name.";
    STUB_OR_NAMESAKE "stub-or-namesake" "6.5" [8 to 8]
        "Where there is no single default, a private or static method of the same name may change the error of `invokeinterface` to AbstractMethodError or IncompatibleClassChangeError.";
    STUB_HIDES_PRIVATE "stub-hides-private" "6.5" [11]
        "`invokespecial` of a superclass's private method may fail, if the direct superclass has no single default for an interface method of the same name.";
    PRIVATE_INTERFACE_NULL_FIRST "private-interface-null-first" "6.5" [8 to 8]
        "`invokeinterface` of a private method throws NullPointerException if the receiver is null.";
    COMPILED_NULL_FIRST "compiled-null-first" "6.5" [8]
        "In compiled code, a call on null may throw NullPointerException in place of the error of resolving its method.";
    COMPILED_CONSTANT_CRASH "compiled-constant-crash" "5.4.3" [8 to 11]
        "Compiling a method may crash HotSpot once one of its method type, method handle or dynamic constants has failed to resolve.";
    COMPILED_CAST_CRASH "compiled-cast-crash" "5.4.3" [8 to 8]
        "Compiling `checkcast` may crash HotSpot once the reference has failed because its class is not accessible.";
    COMPILED_CLASS_CONSTRAINED "compiled-class-constrained" "5.4.3.1" [8 to 8]
        "In compiled code, a cast, a type test or a new array may take its class from a loading constraint, without asking the loader.";
    COMPILED_CONFLICT_IGNORED "compiled-conflict-ignored" "5.4.6" [11]
        "In compiled code, `invokeinterface` may run the default method that it names despite a conflict, if the receiver has or inherits a private method like it.";
    COMPILED_PRIVATE_SKIPPED "compiled-private-skipped" "6.5" [8 to 8]
        "In compiled code, `invokeinterface` may pass over a private method, as it does from Java 11 on.";
    COMPILED_FIELD_UNCONSTRAINED "compiled-field-unconstrained" "5.4.3.2" [8]
        "In compiled code, a field may be used though its type violates a loading constraint.";
    COMPILED_RECEIVER_UNCHECKED "compiled-receiver-unchecked" "6.5" [8]
        "In compiled code, `invokeinterface` may accept a receiver that implements only the superinterface that declares the method.";
    SPECIAL_ABSTRACT_FIRST "special-abstract-first" "6.5" [8]
        "`invokespecial` of an abstract method throws AbstractMethodError even if the receiver is null.";
    SPECIAL_RECEIVER_CHECKED "special-receiver-checked" "6.5" [8]
        "`invokespecial` in an interface throws IllegalAccessError if the receiver does not implement that interface.";
}
