//! HotSpot's deviations in loading, resolution, selection and initialization.

deviations! {
    DUPLICATE_CHECKED_LAST "duplicate-checked-last" "5.3.5" [8]
        "A second definition of a name is derived before it is refused, so that its own errors win.";
    LINK_FAILURE_FORGOTTEN "link-failure-forgotten" "5.4.1" [8]
        "A class that failed verification is verified afresh on the next attempt.";
    METHOD_KIND_IGNORED "method-kind-ignored" "5.4.3.3" [8 to 8]
        "`invokestatic` and `invokespecial` accept a Methodref to an interface, and an InterfaceMethodref to a class.";
    CALL_SITE_RETRIED "call-site-retried" "5.4.3" [8 to 8]
        "An `invokedynamic` instruction that failed to link is linked afresh when it is next executed.";
    BOOTSTRAP_ERROR_FORGOTTEN "bootstrap-error-forgotten" "5.4.3" [9]
        "A bootstrap method that threw an Error other than a LinkageError runs again on the next attempt.";
    CLINIT_WITH_PARAMETERS_NOT_RUN "clinit-with-parameters-not-run" "2.9.2" [8]
        "Below version 51, a `<clinit>` that has parameters is not the initialization method.";
    FINAL_FIELD_ANY_METHOD "final-field-any-method" "6.5" [8]
        "Below version 53, any method of a class may assign the class's own final fields.";
    DEFAULT_CONFLICT_ABSTRACT "default-conflict-abstract" "6.5" [9 to 24]
        "`invokeinterface` throws AbstractMethodError where default methods conflict.";
    SPECIAL_RECEIVER_CHECKED "special-receiver-checked" "6.5" [8]
        "`invokespecial` in an interface throws IllegalAccessError if the receiver does not implement that interface.";
}
