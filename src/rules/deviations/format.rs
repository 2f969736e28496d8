//! HotSpot's deviations in format checking and derivation.

deviations! {
    FORMAT_ORDER "format-order" "5.3.5" [8]
        "An unsupported version is reported before any fault of format, and a wrong name or ACC_MODULE before any fault that follows `this_class`.";
    DERIVATION_ORDER "derivation-order" "5.3.5" [8]
        "Superinterfaces are loaded before the fields are read and before the superclass is loaded, and access to the superclass is checked after its kind.";
    NEWEST_MINOR_REJECTED "newest-minor-rejected" "4.1" [8 to 8]
        "Version 52 with a minor version other than 0 is unsupported.";
    OLD_MINOR_REJECTED "old-minor-rejected" "4.1" [11 to 11]
        "From version 46 to 55, a minor version other than 0 is unsupported.";
    NARROW_CODE "narrow-code" "4.7.3" [8 to 13]
        "Before version 45.3, `max_stack` and `max_locals` are read as one byte each, and `code_length` as two.";

    OLD_OVERLONG_UTF8 "old-overlong-utf8" "4.4.7" [8]
        "Up to version 47, overlong modified UTF-8 is accepted.";
    OLD_NAMES_ARE_IDENTIFIERS "old-names-are-identifiers" "4.2" [8]
        "Before version 49, names must be Java identifiers, and a class name may start with a slash.";
    OLD_TRAILING_SLASH "old-trailing-slash" "4.2.1" [8 to 17]
        "Before version 49, the name in a Class constant may end with a slash.";
    OLD_TRAILING_SLASH_IN_DESCRIPTOR "old-trailing-slash-in-descriptor" "4.3.2" [8]
        "Before version 49, a class name inside a descriptor may end with a slash.";
    EMPTY_SEGMENTS "empty-segments" "4.2.1" [8 to 8]
        "From version 49, a class name may start or end with a slash, or have two in a row.";
    DESCRIPTOR_NAMES_UNCHECKED "descriptor-names-unchecked" "4.3.2" [8 to 8]
        "From version 49, a class name inside a descriptor may be empty or hold a bracket. The type checker gives ClassFormatError where it uses one with a bracket.";
    UNUSED_NAME_AND_TYPE_UNCHECKED "unused-name-and-type-unchecked" "4.4.6" [8 to 8]
        "The name of a NameAndType is checked only where another constant uses it, as is its descriptor before version 51.";
    CLINIT_NAME_AND_TYPE "clinit-name-and-type" "4.4.6" [8]
        "A NameAndType may name the method `<clinit>`, unless a Methodref uses it.";
    SPECIAL_NAME_AND_TYPE_CHECKED "special-name-and-type-checked" "4.4.6" [8 to 17]
        "A NameAndType for `<init>` must return void even where no Methodref uses it.";
    POOL_SLOTS_UNCHECKED "pool-slots-unchecked" "4.3.3" [8]
        "A method descriptor in the constant pool may have more than 255 parameter slots.";
    HANDLE_NAME_UNCHECKED "handle-name-unchecked" "4.4.8" [8]
        "A method handle may name an interface's `<clinit>`, and an `invokeInterface` handle may name `<init>`.";

    OLD_MODULE_FLAG_IGNORED "old-module-flag-ignored" "4.1" [8]
        "Before version 53, ACC_MODULE is ignored.";
    OLD_INTERFACE_NOT_ABSTRACT "old-interface-not-abstract" "4.1" [8]
        "Before version 50, an interface without ACC_ABSTRACT is taken to have it.";
    OLD_FLAGS_UNCHECKED "old-flags-unchecked" "4.1" [8]
        "Before version 49, some illegal flags pass: super, enum and annotation on a class; enum on a field; bridge on `<init>`; synchronized and strict on an abstract method; private and protected on an interface's method.";
    INTERFACE_METHOD_ACCESS_UNCHECKED "interface-method-access-unchecked" "4.6" [8 to 8]
        "From version 49 to 51, a public method of an interface may also be private or protected.";
    CONSTRUCTOR_ACCESS_UNCHECKED "constructor-access-unchecked" "4.6" [8 to 8]
        "`<init>` may have several access flags. Only type inference objects, with VerifyError, to a method that is public and more.";
    INTERFACE_INIT_ACCEPTED "interface-init-accepted" "4.6" [8 to 8]
        "An interface may declare `<init>`.";
    ODD_CLINIT_IGNORED "odd-clinit-ignored" "4.6" [8 to 8]
        "From version 51, a `<clinit>` that is not static or has parameters is accepted, and never run.";

    ATTRIBUTES_READ_EARLY "attributes-read-early" "4.7" [8]
        "MethodParameters and SourceDebugExtension are checked in every version, and type annotations from version 49.";
    METADATA_REPEATS "metadata-repeats" "4.7" [8 to 8]
        "Signature, SourceDebugExtension, AnnotationDefault and the declaration annotation attributes may be repeated.";
    CODE_ANNOTATIONS_REPEAT "code-annotations-repeat" "4.7.20" [8]
        "The type annotation attributes of a Code attribute may be repeated.";
    MODULE_ATTRIBUTES_IGNORED "module-attributes-ignored" "4.8" [11]
        "In a class, the three module attributes may be repeated or have any length.";
    OLD_INNER_CLASSES_LENGTH "old-inner-classes-length" "4.8" [8]
        "Before version 49, an InnerClasses attribute may have any length. Its entries are read from wherever its count leads.";
    ENCLOSING_METHOD_LENGTH_IGNORED "enclosing-method-length-ignored" "4.8" [8 to 8]
        "EnclosingMethod is taken to be four bytes long, whatever its length says.";
    NAMELESS_MEMBER_ACCEPTED "nameless-member-accepted" "4.7.6" [8]
        "An inner class without a name may have an outer class in any version.";
    INNER_CLASS_TWICE_ACCEPTED "inner-class-twice-accepted" "4.7.6" [8]
        "An inner class may have several entries if they differ, or before version 49.";
    INNER_SUPER_FLAG "inner-super-flag" "4.7.6" [8]
        "From version 49, an inner interface may not have the unassigned flag 0x0020.";
    INNER_MODULE_FLAG "inner-module-flag" "4.7.6" [11]
        "From version 53, an inner class with the unassigned flag 0x8000 gives NoClassDefFoundError.";
    VARIABLE_TWICE_ACCEPTED "variable-twice-accepted" "4.7.13" [8]
        "A local variable may be described twice before version 49, or in type tables where there is no LocalVariableTable.";
    VARIABLE_BOUNDARIES_LATE "variable-boundaries-late" "4.7.13" [8]
        "A local variable's range is held against instruction boundaries only by the type checker, when the class is linked.";

    INTERFACE_OVERRIDES_FINAL "interface-overrides-final" "5.3.5" [8]
        "An interface may not declare a final method of Object.";
}
