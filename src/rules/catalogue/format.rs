//! The rules of format checking and derivation (JVMS 4.1 to 4.8, 5.3.5).

rules! {
    CLASS_MAGIC "class.magic" "4.1" Format ClassFormatError [45]
        "A class file starts with the bytes CA FE BA BE.";
    CLASS_TRUNCATED "class.truncated" "4.8" Format ClassFormatError [45]
        "A class file holds every byte that its counts and lengths promise.";
    CLASS_TRAILING_BYTES "class.trailing-bytes" "4.8" Format ClassFormatError [45]
        "Nothing follows the last attribute of a class file.";
    VERSION_MAJOR "version.major" "4.1" Format UnsupportedClassVersionError [45]
        "The major version is between 45 and that of the JVM's own release.";
    VERSION_MINOR "version.minor" "4.1" Format UnsupportedClassVersionError [56]
        "From major version 56, the minor version is 0 or 65535.";
    VERSION_PREVIEW "version.preview" "4.1" Format UnsupportedClassVersionError [56]
        "A class that depends on preview features loads only on its own release, with previews enabled.";

    POOL_COUNT "pool.count" "4.1" Format ClassFormatError [45]
        "`constant_pool_count` is one more than the number of entries, so it is not zero.";
    POOL_TAG "pool.tag" "4.4" Format ClassFormatError [45]
        "Every constant starts with one of the 17 defined tags.";
    POOL_TAG_VERSION "pool.tag-version" "4.4" Format ClassFormatError [45 to 54]
        "A kind of constant appears only from the version that defines it.";
    POOL_MODULE_TAG "pool.module-tag" "4.4.11" Format ClassFormatError [53]
        "Module and Package constants appear only in a module declaration.";
    POOL_WIDE_ENTRY "pool.wide-entry" "4.4.5" Format ClassFormatError [45]
        "A long or double takes two indexes, and both lie inside the pool.";
    POOL_INDEX "pool.index" "4.4" Format ClassFormatError [45]
        "An index inside a constant names an entry of the kind that the constant requires.";
    POOL_UTF8 "pool.utf8" "4.4.7" Format ClassFormatError [45]
        "A Utf8 constant is modified UTF-8: no zero byte, no four-byte form, no broken sequence.";
    POOL_UTF8_OVERLONG "pool.utf8-overlong" "4.4.7" Format ClassFormatError [45]
        "Each character but NUL has one encoding, the shortest.";
    POOL_CLASS_NAME "pool.class-name" "4.4.1" Format ClassFormatError [45]
        "A Class constant holds a binary name in internal form, or an array descriptor.";
    POOL_ARRAY_DIMENSIONS "pool.array-dimensions" "4.4.1" Format ClassFormatError [45]
        "An array type has at most 255 dimensions.";
    POOL_MEMBER_NAME "pool.member-name" "4.4.6" Format ClassFormatError [45]
        "A NameAndType constant holds a valid field or method name.";
    POOL_DESCRIPTOR "pool.descriptor" "4.4.6" Format ClassFormatError [45]
        "NameAndType and MethodType constants hold valid descriptors.";
    POOL_DESCRIPTOR_KIND "pool.descriptor-kind" "4.4.2" Format ClassFormatError [45]
        "A field reference or dynamic constant has a field descriptor; a method reference or call site has a method descriptor.";
    POOL_SPECIAL_NAME "pool.special-name" "4.4.2" Format ClassFormatError [45]
        "No method reference names `<clinit>`.";
    POOL_INIT_DESCRIPTOR "pool.init-descriptor" "4.4.2" Format ClassFormatError [45]
        "A reference to `<init>` returns void.";
    POOL_PARAMETER_SLOTS "pool.parameter-slots" "4.3.3" Format ClassFormatError [45]
        "A method descriptor in the pool has at most 255 parameter slots.";
    POOL_HANDLE_KIND "pool.handle-kind" "4.4.8" Format ClassFormatError [51]
        "The kind of a method handle is between 1 and 9.";
    POOL_HANDLE_TARGET "pool.handle-target" "4.4.8" Format ClassFormatError [51]
        "A method handle refers to the sort of member that its kind requires.";
    POOL_HANDLE_NAME "pool.handle-name" "4.4.8" Format ClassFormatError [51]
        "A `newInvokeSpecial` handle names `<init>`, and no other handle names `<init>` or `<clinit>`.";
    POOL_BOOTSTRAP_MISSING "pool.bootstrap-missing" "4.7.23" Format ClassFormatError [51]
        "A class with a dynamic constant or call site has a BootstrapMethods attribute.";
    POOL_BOOTSTRAP_INDEX "pool.bootstrap-index" "4.4.10" Format ClassFormatError [51]
        "A dynamic constant or call site names an entry of the BootstrapMethods attribute.";

    CLASS_FLAGS_INTERFACE "class.flags-interface" "4.1" Format ClassFormatError [45]
        "An interface is abstract, and has none of the flags final, super and enum.";
    CLASS_FLAGS_FINAL_ABSTRACT "class.flags-final-abstract" "4.1" Format ClassFormatError [45]
        "A class is not both final and abstract.";
    CLASS_FLAGS_ANNOTATION "class.flags-annotation" "4.1" Format ClassFormatError [45]
        "Only an interface has the annotation flag.";
    CLASS_THIS "class.this" "4.1" Format ClassFormatError [45]
        "`this_class` names a class or interface.";
    CLASS_SUPER "class.super" "4.1" Format ClassFormatError [45]
        "`super_class` names a class. Only Object has none.";
    CLASS_INTERFACE_SUPER "class.interface-super" "4.1" Format ClassFormatError [45]
        "The superclass of an interface is Object.";
    CLASS_INTERFACES "class.interfaces" "4.1" Format ClassFormatError [45]
        "Each entry of `interfaces` names a class or interface.";
    CLASS_DUPLICATE_INTERFACE "class.duplicate-interface" "4.1" Format ClassFormatError [45]
        "A direct superinterface is listed once.";

    FIELD_FLAGS_ACCESS "field.flags-access" "4.5" Format ClassFormatError [45]
        "A field has at most one of the flags public, private and protected.";
    FIELD_FLAGS_FINAL_VOLATILE "field.flags-final-volatile" "4.5" Format ClassFormatError [45]
        "A field is not both final and volatile.";
    FIELD_FLAGS_INTERFACE "field.flags-interface" "4.5" Format ClassFormatError [45]
        "A field of an interface is public, static and final, and may also be synthetic.";
    FIELD_NAME "field.name" "4.5" Format ClassFormatError [45]
        "A field has a valid unqualified name.";
    FIELD_DESCRIPTOR "field.descriptor" "4.5" Format ClassFormatError [45]
        "A field has a valid field descriptor.";
    FIELD_DUPLICATE "field.duplicate" "4.5" Format ClassFormatError [45]
        "No two fields of a class have the same name and descriptor.";

    METHOD_FLAGS_ACCESS "method.flags-access" "4.6" Format ClassFormatError [45]
        "A method has at most one of the flags public, private and protected.";
    METHOD_FLAGS_ABSTRACT "method.flags-abstract" "4.6" Format ClassFormatError [45]
        "An abstract method is not private, static, final, synchronized, native or strict.";
    METHOD_FLAGS_INTERFACE "method.flags-interface" "4.6" Format ClassFormatError [45]
        "A method of an interface is not protected, final, synchronized or native. It is public and abstract before version 52, and public or private from then on.";
    METHOD_FLAGS_INIT "method.flags-init" "4.6" Format ClassFormatError [45]
        "`<init>` is not static, final, synchronized, a bridge, native or abstract.";
    METHOD_NAME "method.name" "4.6" Format ClassFormatError [45]
        "A method has a valid unqualified name, with angle brackets only in `<init>` and `<clinit>`.";
    METHOD_DESCRIPTOR "method.descriptor" "4.6" Format ClassFormatError [45]
        "A method has a valid method descriptor.";
    METHOD_PARAMETER_SLOTS "method.parameter-slots" "4.3.3" Format ClassFormatError [45]
        "A method has at most 255 parameter slots, counting `this`.";
    METHOD_SPECIAL_VOID "method.special-void" "4.6" Format ClassFormatError [45]
        "`<init>` and `<clinit>` return void.";
    METHOD_INTERFACE_INIT "method.interface-init" "4.6" Format ClassFormatError [45]
        "An interface has no `<init>`.";
    METHOD_CLINIT_STATIC "method.clinit-static" "4.6" Format ClassFormatError [51]
        "From version 51, `<clinit>` is static.";
    METHOD_CLINIT_ARGUMENTS "method.clinit-arguments" "4.6" Format ClassFormatError [51]
        "From version 51, `<clinit>` takes no arguments.";
    METHOD_DUPLICATE "method.duplicate" "4.6" Format ClassFormatError [45]
        "No two methods of a class have the same name and descriptor.";
    METHOD_CODE_MISSING "method.code-missing" "4.7.3" Format ClassFormatError [45]
        "`<clinit>`, and every method that is neither native nor abstract, has a Code attribute.";
    METHOD_CODE_FORBIDDEN "method.code-forbidden" "4.7.3" Format ClassFormatError [45]
        "A native or abstract method has no Code attribute.";

    ATTRIBUTE_NAME "attribute.name" "4.7" Format ClassFormatError [45]
        "The name of an attribute is a Utf8 constant.";
    ATTRIBUTE_LENGTH "attribute.length" "4.8" Format ClassFormatError [45]
        "A predefined attribute is exactly as long as its contents. StackMapTable and the annotation attributes are exempt.";
    ATTRIBUTE_DUPLICATE "attribute.duplicate" "4.7" Format ClassFormatError [45]
        "An attribute that may appear at most once in a table is not repeated.";
    ATTRIBUTE_INDEX "attribute.index" "4.7" Format ClassFormatError [45]
        "An index inside a predefined attribute names a constant of the kind that the attribute requires.";
    ATTRIBUTE_CONSTANT_VALUE "attribute.constant-value" "4.7.2" Format ClassFormatError [45]
        "The ConstantValue of a static field suits the field's type.";
    CODE_LENGTH "code.length" "4.7.3" Format ClassFormatError [45]
        "A method has between 1 and 65,535 bytes of code.";
    CODE_ARGUMENTS_FIT "code.arguments-fit" "4.7.3" Format ClassFormatError [45]
        "`max_locals` has room for the arguments.";
    HANDLER_RANGE "handler.range" "4.7.3" Format ClassFormatError [45]
        "A handler covers a range of the code that is not empty.";
    HANDLER_TARGET "handler.target" "4.7.3" Format ClassFormatError [45]
        "A handler starts inside the code.";
    INNER_CLASSES_SELF "inner-classes.self" "4.7.6" Format ClassFormatError [45]
        "A class is not its own outer class.";
    INNER_CLASSES_ARRAY "inner-classes.array" "4.7.6" Format ClassFormatError [45]
        "An outer class is not an array type.";
    INNER_CLASSES_NAMELESS "inner-classes.nameless" "4.7.6" Format ClassFormatError [51]
        "From version 51, an inner class without a name has no outer class.";
    INNER_CLASSES_FLAGS "inner-classes.flags" "4.7.6" Format ClassFormatError [45]
        "The flags of an inner class are those that a class or interface may have.";
    INNER_CLASSES_DUPLICATE "inner-classes.duplicate" "4.7.6" Format ClassFormatError [45]
        "An inner class has one entry.";
    LINE_NUMBERS_START "line-numbers.start" "4.7.12" Format ClassFormatError [45]
        "A line starts inside the code.";
    LOCAL_VARIABLES_RANGE "local-variables.range" "4.7.13" Format ClassFormatError [45]
        "The range of a local variable lies inside the code.";
    LOCAL_VARIABLES_BOUNDARY "local-variables.boundary" "4.7.13" Format ClassFormatError [45]
        "The range of a local variable starts and ends between instructions.";
    LOCAL_VARIABLES_NAME "local-variables.name" "4.7.13" Format ClassFormatError [45]
        "A local variable has a valid unqualified name.";
    LOCAL_VARIABLES_DESCRIPTOR "local-variables.descriptor" "4.7.13" Format ClassFormatError [45]
        "A local variable has a valid field descriptor.";
    LOCAL_VARIABLES_SLOT "local-variables.slot" "4.7.13" Format ClassFormatError [45]
        "A local variable lies below `max_locals`.";
    LOCAL_VARIABLES_DUPLICATE "local-variables.duplicate" "4.7.13" Format ClassFormatError [45]
        "A local variable is described once in each kind of table.";
    LOCAL_VARIABLES_UNPAIRED "local-variables.unpaired" "4.7.14" Format ClassFormatError [49]
        "A variable in a LocalVariableTypeTable is also in the LocalVariableTable.";
    NEST_HOST_AND_MEMBERS "nest.host-and-members" "4.7.29" Format ClassFormatError [55]
        "A class does not have both NestHost and NestMembers.";
    RECORD_COMPONENT_NAME "record.component-name" "4.7.30" Format ClassFormatError [60]
        "A record component has a valid unqualified name.";
    RECORD_COMPONENT_DESCRIPTOR "record.component-descriptor" "4.7.30" Format ClassFormatError [60]
        "A record component has a valid field descriptor.";
    SEALED_FINAL "sealed.final" "4.7.31" Format ClassFormatError [61]
        "A final class has no PermittedSubclasses attribute.";

    MODULE_SHAPE "module.shape" "4.1" Format ClassFormatError [53]
        "A module declaration is named `module-info`, and has no other flag, no supertypes and no members.";
    MODULE_ATTRIBUTES "module.attributes" "4.1" Format ClassFormatError [53]
        "A module declaration has a Module attribute, and none of the attributes that describe a class.";
    MODULE_NAME "module.name" "4.2.3" Format ClassFormatError [53]
        "Module and package names are well formed.";

    DERIVE_MODULE "derive.module" "5.3.5" Loading NoClassDefFoundError [53]
        "A module declaration cannot be loaded as a class.";
    DERIVE_WRONG_NAME "derive.wrong-name" "5.3.5" Loading NoClassDefFoundError [45]
        "A class file defines the class that was asked for.";
    DERIVE_CIRCULAR "derive.circular" "5.3.5" Loading ClassCircularityError [45]
        "A class is not its own supertype.";
    DERIVE_INACCESSIBLE_SUPERTYPE "derive.inaccessible-supertype" "5.3.5" Loading IllegalAccessError [45]
        "A class has access to its direct supertypes.";
    DERIVE_SUPERCLASS_IS_INTERFACE "derive.superclass-is-interface" "5.3.5" Loading IncompatibleClassChangeError [45]
        "A superclass is not an interface.";
    DERIVE_SUPERINTERFACE_IS_CLASS "derive.superinterface-is-class" "5.3.5" Loading IncompatibleClassChangeError [45]
        "A superinterface is an interface.";
    DERIVE_FINAL_SUPERCLASS "derive.final-superclass" "5.3.5" Loading IncompatibleClassChangeError [45]
        "A superclass is not final.";
    DERIVE_FINAL_METHOD "derive.final-method" "5.3.5" Loading IncompatibleClassChangeError [45]
        "A class does not override a final method.";
    DERIVE_SEALED "derive.sealed" "5.3.5" Loading IncompatibleClassChangeError [45]
        "A sealed supertype lists the class, shares its module, and shares its package unless the class is public.";
    LOAD_NOT_FOUND "load.not-found" "5.3.2" Loading NoClassDefFoundError [45]
        "A class that is needed can be found by the loader of the class that needs it.";
    LOAD_PROHIBITED_PACKAGE "load.prohibited-package" "5.3.2" Loading SecurityException [45]
        "Only the platform's own loaders define classes in `java.*` (ClassLoader.defineClass).";
}
