//! The rules of verification (JVMS 4.9, 4.10).

rules! {
    CODE_OPCODE "code.opcode" "4.9.1" Verification VerifyError [45]
        "Only the instructions of chapter 6 appear in code.";
    CODE_WIDE_OPCODE "code.wide-opcode" "4.9.1" Verification VerifyError [45]
        "`wide` modifies a load, a store, `iinc` or `ret`.";
    CODE_TRUNCATED_INSTRUCTION "code.truncated-instruction" "4.9.1" Verification VerifyError [45]
        "The last instruction ends exactly where the code does.";
    CODE_SUBROUTINE_VERSION "code.subroutine-version" "4.9.1" Verification VerifyError [51]
        "From version 51, `jsr`, `jsr_w` and `ret` do not appear.";
    CODE_BRANCH_TARGET "code.branch-target" "4.9.1" Verification VerifyError [45]
        "A branch or switch leads to the start of an instruction of the same method.";
    CODE_SWITCH_RANGE "code.switch-range" "4.9.1" Verification VerifyError [45]
        "A `tableswitch` has low no greater than high, and a `lookupswitch` has no negative count.";
    CODE_SWITCH_ORDER "code.switch-order" "4.9.1" Verification VerifyError [45]
        "The keys of a `lookupswitch` increase.";
    CODE_CONSTANT_KIND "code.constant-kind" "4.9.1" Verification VerifyError [45]
        "A field, call or type instruction names a constant of the kind that it requires.";
    CODE_LDC_KIND "code.ldc-kind" "4.9.1" Verification VerifyError [45]
        "`ldc` and `ldc_w` name a loadable constant of one slot, and `ldc2_w` one of two.";
    CODE_INVOKEINTERFACE_COUNT "code.invokeinterface-count" "4.9.1" Verification VerifyError [45]
        "The count of `invokeinterface` is the number of slots of its arguments and receiver.";
    CODE_RESERVED_OPERAND "code.reserved-operand" "4.9.1" Verification VerifyError [45]
        "The unused operand bytes of `invokeinterface` and `invokedynamic` are zero.";
    CODE_SPECIAL_CALL "code.special-call" "4.9.1" Verification VerifyError [45]
        "Only `invokespecial` calls `<init>`, and nothing calls `<clinit>`.";
    CODE_NEW_ARRAY "code.new-array" "4.9.1" Verification VerifyError [45]
        "`new` does not name an array type.";
    CODE_ARRAY_DIMENSIONS "code.array-dimensions" "4.9.1" Verification VerifyError [45]
        "`anewarray` makes no array of more than 255 dimensions.";
    CODE_MULTIANEWARRAY_DIMENSIONS "code.multianewarray-dimensions" "4.9.1" Verification VerifyError [45]
        "`multianewarray` makes at least one dimension, and no more than its type has.";
    CODE_NEWARRAY_TYPE "code.newarray-type" "4.9.1" Verification VerifyError [45]
        "The type code of `newarray` is between 4 and 11.";
    CODE_LOCAL_INDEX "code.local-index" "4.9.1" Verification VerifyError [45]
        "An instruction uses only local variables below `max_locals`.";

    CODE_STACK_OVERFLOW "code.stack-overflow" "4.9.2" Verification VerifyError [45]
        "The operand stack never grows past `max_stack`.";
    CODE_STACK_UNDERFLOW "code.stack-underflow" "4.9.2" Verification VerifyError [45]
        "An instruction pops no more than the operand stack holds.";
    CODE_OPERAND_TYPE "code.operand-type" "4.10.1.9" Verification VerifyError [45]
        "Each operand is assignable to the type that its instruction requires.";
    CODE_OPERAND_CATEGORY "code.operand-category" "4.10.1.4" Verification VerifyError [45]
        "`pop`, `dup`, `swap` and their variants move whole values, never half of a long or double.";
    CODE_LOCAL_TYPE "code.local-type" "4.10.1.7" Verification VerifyError [45]
        "A local variable that is read holds a value of the instruction's type.";
    CODE_RETURN_TYPE "code.return-type" "4.9.2" Verification VerifyError [45]
        "A return instruction matches the method's return type.";
    CODE_FALLS_OFF_END "code.falls-off-end" "4.9.2" Verification VerifyError [45]
        "Execution never runs past the last instruction.";
    CODE_PROTECTED_ACCESS "code.protected-access" "4.10.1.8" Verification VerifyError [45]
        "A protected member of a superclass in another run-time package is used only on the current class or a subclass.";
    CODE_INVOKESPECIAL_CLASS "code.invokespecial-class" "4.9.2" Verification VerifyError [45]
        "`invokespecial` names a method of the current class, a superclass or a direct superinterface.";

    OBJECT_USE_BEFORE_INIT "object.use-before-init" "4.10.2.4" Verification VerifyError [45]
        "An object is not used before its constructor has been called.";
    OBJECT_ALREADY_INITIALIZED "object.already-initialized" "4.9.2" Verification VerifyError [45]
        "`<init>` is called only on an uninitialized object.";
    OBJECT_WRONG_CONSTRUCTOR "object.wrong-constructor" "4.10.1.9" Verification VerifyError [45]
        "An object made by `new` is initialized by a constructor of the same class.";
    OBJECT_WRONG_SUPER_CONSTRUCTOR "object.wrong-super-constructor" "4.10.1.9" Verification VerifyError [45]
        "A constructor initializes `this` by a constructor of its own class or its direct superclass.";
    OBJECT_RETURN_BEFORE_INIT "object.return-before-init" "4.10.1.9" Verification VerifyError [45]
        "A constructor returns only after it has initialized `this`.";
    OBJECT_PUTFIELD_BEFORE_INIT "object.putfield-before-init" "4.10.1.9" Verification VerifyError [45]
        "Before `this` is initialized, a constructor assigns only fields that its own class declares.";
    OBJECT_REPEATED_NEW "object.repeated-new" "4.10.1.9" Verification VerifyError [50]
        "`new` does not run while an uninitialized object that it made is on the operand stack.";

    HANDLER_BOUNDARY "handler.boundary" "4.10.1.5" Verification VerifyError [45]
        "A handler and its range start and end between instructions.";
    HANDLER_CATCH_TYPE "handler.catch-type" "4.10.1.5" Verification VerifyError [45]
        "A handler catches Throwable or a subclass.";

    FRAME_ENCODING "frame.encoding" "4.7.4" Verification VerifyError [50]
        "A StackMapTable is a whole number of frames, with defined tags and Class constants.";
    FRAME_OFFSET "frame.offset" "4.10.1.5" Verification VerifyError [50]
        "A stack map frame applies at the start of an instruction.";
    FRAME_LOCALS_SIZE "frame.locals-size" "4.7.4" Verification VerifyError [50]
        "A stack map frame has no more local variables than `max_locals`.";
    FRAME_STACK_SIZE "frame.stack-size" "4.7.4" Verification VerifyError [50]
        "A stack map frame has no more operands than `max_stack`.";
    FRAME_CHOP "frame.chop" "4.7.4" Verification VerifyError [50]
        "A chop frame removes no more local variables than there are.";
    FRAME_UNINITIALIZED_OFFSET "frame.uninitialized-offset" "4.7.4" Verification VerifyError [50]
        "An uninitialized type in a frame names the offset of a `new`.";
    FRAME_MISSING "frame.missing" "4.10.1.6" Verification VerifyError [50]
        "Every branch target, handler, and instruction after an unconditional branch has a stack map frame.";
    FRAME_STACK_DEPTH "frame.stack-depth" "4.10.1.4" Verification VerifyError [50]
        "Control reaches a stack map frame with as many operands as it declares.";
    FRAME_MISMATCH "frame.mismatch" "4.10.1.4" Verification VerifyError [50]
        "Control reaches a stack map frame with types assignable to those it declares.";
    FRAME_THIS_UNINITIALIZED "frame.this-uninitialized" "4.10.1.4" Verification VerifyError [50]
        "While `this` is uninitialized, control reaches only frames that hold `uninitializedThis` in a local variable.";

    MERGE_STACK_DEPTH "merge.stack-depth" "4.10.2.2" Verification VerifyError [45 to 50]
        "Paths that meet have operand stacks of the same depth.";
    MERGE_STACK_TYPE "merge.stack-type" "4.10.2.2" Verification VerifyError [45 to 50]
        "Paths that meet have operands of the same types, or references that can be merged.";
    SUBROUTINE_RETURN_ADDRESS "subroutine.return-address" "4.10.2.5" Verification VerifyError [45 to 50]
        "`ret` reads a return address.";
    SUBROUTINE_RECURSIVE "subroutine.recursive" "4.9.2" Verification VerifyError [45 to 50]
        "A subroutine does not call itself, directly or indirectly.";
    SUBROUTINE_SINGLE_RET "subroutine.single-ret" "4.9.2" Verification VerifyError [45 to 50]
        "Only one `ret` returns to the instruction after a `jsr`.";
    SUBROUTINE_INACTIVE "subroutine.inactive" "4.9.2" Verification VerifyError [45 to 50]
        "`ret` returns from a subroutine that is active on every path to it.";
    SUBROUTINE_UNINITIALIZED "subroutine.uninitialized" "4.9.2" Verification VerifyError [45 to 50]
        "No uninitialized object is in the frame when `jsr` runs.";
}
