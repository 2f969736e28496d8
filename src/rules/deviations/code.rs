//! HotSpot's deviations in verification.

deviations! {
    FAIL_OVER_AT_ANY_MINOR "fail-over-at-any-minor" "4.10.1" [8 but 11]
        "Type inference takes over at version 50 whatever the minor version.";
    SWITCH_PADDING_CHECKED "switch-padding-checked" "6.5" [8]
        "Before version 51, the padding of a switch must be zero.";
    PRIVATE_OPCODES_DECODED "private-opcodes-decoded" "4.9.1" [8]
        "The type checker steps over HotSpot's own opcodes, from 0xcb, with their operands. So a handler or table that names one of those bytes fails first.";
    HANDLER_BOUNDARY_FORMAT_ERROR "handler-boundary-format-error" "4.10.1.5" [8]
        "A handler offset inside an instruction gives ClassFormatError when the class is linked.";
    HANDLER_AT_START_REJECTED "handler-at-start-rejected" "4.7.3" [8]
        "Type inference gives ClassFormatError for a handler whose code starts at offset 0.";
    FRAME_ENCODING_FORMAT_ERROR "frame-encoding-format-error" "4.10.1" [8]
        "A StackMapTable that cannot be decoded gives ClassFormatError when the class is linked, with no fail-over.";
    FRAME_SHAPE_FORMAT_ERROR "frame-shape-format-error" "4.10.1" [8]
        "A frame that is too large, chops too much or names no `new` gives ClassFormatError when the class is linked.";
    EMPTY_STACK_MAP_ACCEPTED "empty-stack-map-accepted" "4.7.4" [8]
        "A StackMapTable of length 0 is taken to have no frames.";
    FRAMELESS_SURPLUS_ACCEPTED "frameless-surplus-accepted" "4.7.4" [25]
        "Bytes after the count of a StackMapTable with no frames are ignored.";

    ARRAY_IS_ANY_INTERFACE "array-is-any-interface" "4.10.1.2" [8 to 8]
        "The type checker lets any array be assigned to any interface.";
    PRIMITIVE_ARRAY_IS_ANY_INTERFACE "primitive-array-is-any-interface" "4.9.2" [8]
        "Type inference lets a one-dimensional array of primitives be assigned to any interface.";
    BOOLEAN_ARRAY_IS_BYTE_ARRAY "boolean-array-is-byte-array" "4.9.2" [8 to 8]
        "Type inference does not tell `boolean[]` from `byte[]`.";
    INT_ARRAY_IS_NARROW_ARRAY "int-array-is-narrow-array" "4.10.1.2" [8 to 8]
        "The type checker lets an array of int be assigned to an array of boolean, byte, char or short.";
    TOP_IS_AN_OPERAND "top-is-an-operand" "4.10.1.4" [8 to 8]
        "`pop`, `dup` and `swap` accept an operand of type top.";
    ANEWARRAY_DIMENSIONS_UNCHECKED "anewarray-dimensions-unchecked" "4.9.1" [8 to 8]
        "The type checker lets `anewarray` make an array of 256 dimensions.";
    REPEATED_NEW_ACCEPTED "repeated-new-accepted" "4.10.1.9" [8]
        "The type checker lets `new` run while the frame holds an uninitialized object that it made, and leaves that usable.";
    UNINITIALIZED_ACROSS_JSR "uninitialized-across-jsr" "4.9.2" [8]
        "`jsr` may run with uninitialized objects in the frame. `this` stays usable, and the others do not.";

    ARRAY_FIELD_REJECTED "array-field-rejected" "4.10.1.9" [8]
        "The type checker rejects `getfield` and `putfield` of a field whose class is an array type.";
    ARRAY_STATIC_FIELD_REJECTED "array-static-field-rejected" "4.10.1.9" [8 to 8]
        "The type checker rejects `getstatic` and `putstatic` of a field whose class is an array type.";
    ARRAY_CLONE_IS_PUBLIC "array-clone-is-public" "4.10.1.8" [8]
        "`Object.clone` may be called on an array.";
    UNINITIALIZED_THIS_STORED "uninitialized-this-stored" "4.10.2.4" [8]
        "Type inference lets `putfield` store the uninitialized `this` in a field that the class declares.";
    PROTECTED_CONSTRUCTOR_UNCHECKED "protected-constructor-unchecked" "4.10.1.8" [8 to 8]
        "Type inference lets `new` use the protected constructor of a superclass in another package.";
    PROTECTED_OBJECT_IN_INTERFACE "protected-object-in-interface" "4.10.1.8" [8]
        "The type checker does not let an interface call a protected method of Object on a value of type Object.";
    SPECIAL_ANY_INTERFACE "special-any-interface" "4.9.2" [8 to 21]
        "The type checker lets `invokespecial` name any interface through a Methodref.";
    SPECIAL_INTERFACE_REF_TO_CLASS "special-interface-ref-to-class" "4.10.1.9" [8 to 21]
        "The type checker rejects `invokespecial` of an InterfaceMethodref that names an indirect superclass.";
    OLD_SPECIAL_INTERFACE_REJECTED "old-special-interface-rejected" "4.9.2" [8]
        "Type inference rejects `invokespecial` of a method of a direct superinterface, and in an interface of a method of Object.";
}
