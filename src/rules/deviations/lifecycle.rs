//! HotSpot's deviations in loading, resolution, selection and initialization.

deviations! {
    DUPLICATE_CHECKED_LAST "duplicate-checked-last" "5.3.5" [8]
        "A second definition of a name is derived before it is refused, so that its own errors win.";
    LINK_FAILURE_FORGOTTEN "link-failure-forgotten" "5.4.1" [8]
        "A class that failed verification is verified afresh on the next attempt.";
    ERRONEOUS_SUPERTYPE "erroneous-supertype" "5.4" [8 to 8]
        "A class cannot be linked if the initialization of a direct supertype has failed.";
    UNCALLABLE_UNCONSTRAINED "uncallable-unconstrained" "5.4.2" [8]
        "No loading constraint ties an interface method to a method that `invokeinterface` could not run: one that is abstract or not public, or any while an interface is prepared.";
    STUB_OVERRIDDEN "stub-overridden" "5.4.2" [8]
        "Where a superclass has no single default for an interface method, a method that implements it gets loading constraints with that superclass.";
    STUB_CONSTRAINED "stub-constrained" "5.4.2" [8 to 8]
        "A class that has no single default for an interface method gets loading constraints with the interface.";

    COMPILED_FAILURE_FORGOTTEN "compiled-failure-forgotten" "5.4.3" [8]
        "In compiled code, a reference to a class that once failed succeeds if the loader has the class by then. Release 8 does not check access again.";
    FIELD_CONSTRAINED_LAST "field-constrained-last" "5.4.3.2" [8]
        "The loading constraints of a field are imposed after the instruction's own checks, and after it has initialized the field's class.";
    METHOD_KIND_IGNORED "method-kind-ignored" "5.4.3.3" [8 to 8]
        "`invokestatic` and `invokespecial` accept a Methodref to an interface, and an InterfaceMethodref to a class.";
    FINAL_FIELD_ANY_METHOD "final-field-any-method" "6.5" [8]
        "Below version 53, any method of a class may assign the class's own final fields.";

    HANDLE_LOOKED_UP "handle-looked-up" "5.4.3.5" [8 to 8]
        "A method handle's type is resolved before its member, and any error in linking the member but its absence becomes IllegalAccessError.";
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
    HANDLE_ARITY_ACCESS "handle-arity-access" "5.4.3.5" [8]
        "A handle for a method of variable arity that takes no array last gives IllegalAccessError.";
    HANDLE_SPECIAL_SELECTED "handle-special-selected" "5.4.3.5" [8]
        "An `invokespecial` handle fails to resolve if the method that it would run is abstract or inaccessible.";
    HANDLE_ABSTRACT_NEW "handle-abstract-new" "5.4.3.5" [8]
        "A handle for the constructor of an abstract class throws InstantiationException, not InstantiationError.";

    LOOKUP_CHECKED_LAST "lookup-checked-last" "5.4.3.6" [11]
        "A dynamic constant's type and arguments are resolved before its bootstrap method is required to take a Lookup.";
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
    DEFAULT_CONFLICT_ABSTRACT "default-conflict-abstract" "6.5" [9 to 24]
        "`invokeinterface` throws AbstractMethodError where default methods conflict.";
    PRIVATE_HIDES_DEFAULT "private-hides-default" "5.4.6" [11]
        "`invokeinterface` throws AbstractMethodError if a private method stands between the receiver's class and a default method that it inherits only through its superclass.";
    STUB_OR_NAMESAKE "stub-or-namesake" "6.5" [8 to 8]
        "Where there is no single default, a private or static method of the same name may change the error of `invokeinterface` to AbstractMethodError or IncompatibleClassChangeError.";
    PRIVATE_INTERFACE_NULL_FIRST "private-interface-null-first" "6.5" [8 to 8]
        "`invokeinterface` of a private method throws NullPointerException if the receiver is null.";
    COMPILED_RECEIVER_UNCHECKED "compiled-receiver-unchecked" "6.5" [8]
        "In compiled code, `invokeinterface` may accept a receiver that implements only the superinterface that declares the method.";
    SPECIAL_ABSTRACT_FIRST "special-abstract-first" "6.5" [8]
        "`invokespecial` of an abstract method throws AbstractMethodError even if the receiver is null.";
    SPECIAL_RECEIVER_CHECKED "special-receiver-checked" "6.5" [8]
        "`invokespecial` in an interface throws IllegalAccessError if the receiver does not implement that interface.";
}
