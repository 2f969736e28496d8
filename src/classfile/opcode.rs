//! The opcode table (JVMS 6.5), which feeds the decoder, writer, text form and verifier.

use std::fmt;

/// What follows an opcode in the code array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// Nothing.
    None,
    /// Nothing: the opcode itself names this local variable.
    Implicit(u8),
    /// A local variable index, of two bytes under `wide`.
    Local,
    /// A local variable index and a signed amount, of two bytes each under `wide`.
    Increment,
    /// A signed byte.
    Byte,
    /// A signed short.
    Short,
    /// The type code of `newarray`.
    ArrayType,
    /// A one-byte constant pool index.
    NarrowConstant,
    /// A two-byte constant pool index.
    Constant,
    /// A constant pool index, a count and a zero byte.
    Interface,
    /// A constant pool index and two zero bytes.
    Dynamic,
    /// A constant pool index and a number of dimensions.
    Dimensions,
    /// A two-byte branch offset.
    Branch,
    /// A four-byte branch offset.
    WideBranch,
    /// Padding, a default, bounds and a jump table.
    TableSwitch,
    /// Padding, a default, a count and match-offset pairs.
    LookupSwitch,
    /// Another opcode, with widened operands.
    Wide,
}

/// What an instruction does to a frame, where its opcode alone tells.
///
/// Types are letters. `I`, `J`, `F` and `D` are as in descriptors. `N` is null, `O` an initialized
/// reference, `R` any reference, `T` a Throwable, and `[` any array. A small letter is the array
/// that the instruction with that prefix uses, so `b` is an array of byte or boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Replaces operands with a result.
    Stack {
        /// The operands, deepest first.
        pops: &'static [u8],
        /// The result, if there is one.
        push: Option<u8>,
    },
    /// Pushes a local variable of this type.
    Load(u8),
    /// Pops a value of this type into a local variable.
    Store(u8),
    /// Depends on the operands or on the frame.
    Other,
}

impl Effect {
    const fn parse(text: &'static str) -> Effect {
        match text.as_bytes() {
            [b'<', kind] => Effect::Load(*kind),
            [b'>', kind] => Effect::Store(*kind),
            [pops @ .., b':'] => Effect::Stack { pops, push: None },
            [pops @ .., b':', push] => Effect::Stack { pops, push: Some(*push) },
            _ => Effect::Other,
        }
    }
}

macro_rules! opcodes {
    ($($byte:literal $name:ident $mnemonic:literal $operands:ident $(($n:literal))?, $effect:literal;)*) => {
        /// An opcode. `op as u8` is its byte.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Op {$(
            #[doc = concat!("`", $mnemonic, "`")]
            $name = $byte,
        )*}

        impl Op {
            /// Every opcode, in the order of their bytes.
            pub const ALL: &[Op] = &[$(Op::$name),*];

            /// The opcode with this mnemonic.
            pub fn from_mnemonic(mnemonic: &str) -> Option<Op> {
                match mnemonic {
                    $($mnemonic => Some(Op::$name),)*
                    _ => None,
                }
            }
        }

        static MNEMONICS: &[&str] = &[$($mnemonic),*];
        const OPERANDS: &[Operands; Op::ALL.len()] = &[$(Operands::$operands $(($n))?),*];
        const EFFECTS: &[Effect; Op::ALL.len()] = &[$(Effect::parse($effect)),*];
    };
}

impl Op {
    /// The opcode with this byte. Reserved and undefined bytes have none.
    #[inline]
    pub fn from_byte(byte: u8) -> Option<Op> {
        Op::ALL.get(usize::from(byte)).copied()
    }

    /// The name that chapter 6 gives it.
    pub fn mnemonic(self) -> &'static str {
        MNEMONICS[self as usize]
    }

    /// What follows it in the code array.
    #[inline]
    pub const fn operands(self) -> Operands {
        OPERANDS[self as usize]
    }

    /// What it does to a frame.
    #[inline]
    pub const fn effect(self) -> &'static Effect {
        &EFFECTS[self as usize]
    }

    /// Whether it has a branch offset: a conditional branch, `goto`, `jsr` or a switch.
    #[inline]
    pub fn jumps(self) -> bool {
        matches!(
            self.operands(),
            Operands::Branch
                | Operands::WideBranch
                | Operands::TableSwitch
                | Operands::LookupSwitch
        )
    }

    /// Whether the next instruction can follow it directly. After `jsr` it cannot.
    #[inline]
    pub fn falls_through(self) -> bool {
        // From `goto` to `return` lie the jumps, the switches and the returns.
        !(Op::Goto..=Op::Return).contains(&self)
            && !matches!(self, Op::Athrow | Op::GotoW | Op::JsrW)
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.mnemonic())
    }
}

opcodes! {
    0x00 Nop "nop" None, ":";
    0x01 AconstNull "aconst_null" None, ":N";
    0x02 IconstM1 "iconst_m1" None, ":I";
    0x03 Iconst0 "iconst_0" None, ":I";
    0x04 Iconst1 "iconst_1" None, ":I";
    0x05 Iconst2 "iconst_2" None, ":I";
    0x06 Iconst3 "iconst_3" None, ":I";
    0x07 Iconst4 "iconst_4" None, ":I";
    0x08 Iconst5 "iconst_5" None, ":I";
    0x09 Lconst0 "lconst_0" None, ":J";
    0x0a Lconst1 "lconst_1" None, ":J";
    0x0b Fconst0 "fconst_0" None, ":F";
    0x0c Fconst1 "fconst_1" None, ":F";
    0x0d Fconst2 "fconst_2" None, ":F";
    0x0e Dconst0 "dconst_0" None, ":D";
    0x0f Dconst1 "dconst_1" None, ":D";
    0x10 Bipush "bipush" Byte, ":I";
    0x11 Sipush "sipush" Short, ":I";
    0x12 Ldc "ldc" NarrowConstant, "*";
    0x13 LdcW "ldc_w" Constant, "*";
    0x14 Ldc2W "ldc2_w" Constant, "*";
    0x15 Iload "iload" Local, "<I";
    0x16 Lload "lload" Local, "<J";
    0x17 Fload "fload" Local, "<F";
    0x18 Dload "dload" Local, "<D";
    0x19 Aload "aload" Local, "<R";
    0x1a Iload0 "iload_0" Implicit(0), "<I";
    0x1b Iload1 "iload_1" Implicit(1), "<I";
    0x1c Iload2 "iload_2" Implicit(2), "<I";
    0x1d Iload3 "iload_3" Implicit(3), "<I";
    0x1e Lload0 "lload_0" Implicit(0), "<J";
    0x1f Lload1 "lload_1" Implicit(1), "<J";
    0x20 Lload2 "lload_2" Implicit(2), "<J";
    0x21 Lload3 "lload_3" Implicit(3), "<J";
    0x22 Fload0 "fload_0" Implicit(0), "<F";
    0x23 Fload1 "fload_1" Implicit(1), "<F";
    0x24 Fload2 "fload_2" Implicit(2), "<F";
    0x25 Fload3 "fload_3" Implicit(3), "<F";
    0x26 Dload0 "dload_0" Implicit(0), "<D";
    0x27 Dload1 "dload_1" Implicit(1), "<D";
    0x28 Dload2 "dload_2" Implicit(2), "<D";
    0x29 Dload3 "dload_3" Implicit(3), "<D";
    0x2a Aload0 "aload_0" Implicit(0), "<R";
    0x2b Aload1 "aload_1" Implicit(1), "<R";
    0x2c Aload2 "aload_2" Implicit(2), "<R";
    0x2d Aload3 "aload_3" Implicit(3), "<R";
    0x2e Iaload "iaload" None, "iI:I";
    0x2f Laload "laload" None, "lI:J";
    0x30 Faload "faload" None, "fI:F";
    0x31 Daload "daload" None, "dI:D";
    0x32 Aaload "aaload" None, "*";
    0x33 Baload "baload" None, "bI:I";
    0x34 Caload "caload" None, "cI:I";
    0x35 Saload "saload" None, "sI:I";
    0x36 Istore "istore" Local, ">I";
    0x37 Lstore "lstore" Local, ">J";
    0x38 Fstore "fstore" Local, ">F";
    0x39 Dstore "dstore" Local, ">D";
    0x3a Astore "astore" Local, ">R";
    0x3b Istore0 "istore_0" Implicit(0), ">I";
    0x3c Istore1 "istore_1" Implicit(1), ">I";
    0x3d Istore2 "istore_2" Implicit(2), ">I";
    0x3e Istore3 "istore_3" Implicit(3), ">I";
    0x3f Lstore0 "lstore_0" Implicit(0), ">J";
    0x40 Lstore1 "lstore_1" Implicit(1), ">J";
    0x41 Lstore2 "lstore_2" Implicit(2), ">J";
    0x42 Lstore3 "lstore_3" Implicit(3), ">J";
    0x43 Fstore0 "fstore_0" Implicit(0), ">F";
    0x44 Fstore1 "fstore_1" Implicit(1), ">F";
    0x45 Fstore2 "fstore_2" Implicit(2), ">F";
    0x46 Fstore3 "fstore_3" Implicit(3), ">F";
    0x47 Dstore0 "dstore_0" Implicit(0), ">D";
    0x48 Dstore1 "dstore_1" Implicit(1), ">D";
    0x49 Dstore2 "dstore_2" Implicit(2), ">D";
    0x4a Dstore3 "dstore_3" Implicit(3), ">D";
    0x4b Astore0 "astore_0" Implicit(0), ">R";
    0x4c Astore1 "astore_1" Implicit(1), ">R";
    0x4d Astore2 "astore_2" Implicit(2), ">R";
    0x4e Astore3 "astore_3" Implicit(3), ">R";
    0x4f Iastore "iastore" None, "iII:";
    0x50 Lastore "lastore" None, "lIJ:";
    0x51 Fastore "fastore" None, "fIF:";
    0x52 Dastore "dastore" None, "dID:";
    0x53 Aastore "aastore" None, "aIO:";
    0x54 Bastore "bastore" None, "bII:";
    0x55 Castore "castore" None, "cII:";
    0x56 Sastore "sastore" None, "sII:";
    0x57 Pop "pop" None, "*";
    0x58 Pop2 "pop2" None, "*";
    0x59 Dup "dup" None, "*";
    0x5a DupX1 "dup_x1" None, "*";
    0x5b DupX2 "dup_x2" None, "*";
    0x5c Dup2 "dup2" None, "*";
    0x5d Dup2X1 "dup2_x1" None, "*";
    0x5e Dup2X2 "dup2_x2" None, "*";
    0x5f Swap "swap" None, "*";
    0x60 Iadd "iadd" None, "II:I";
    0x61 Ladd "ladd" None, "JJ:J";
    0x62 Fadd "fadd" None, "FF:F";
    0x63 Dadd "dadd" None, "DD:D";
    0x64 Isub "isub" None, "II:I";
    0x65 Lsub "lsub" None, "JJ:J";
    0x66 Fsub "fsub" None, "FF:F";
    0x67 Dsub "dsub" None, "DD:D";
    0x68 Imul "imul" None, "II:I";
    0x69 Lmul "lmul" None, "JJ:J";
    0x6a Fmul "fmul" None, "FF:F";
    0x6b Dmul "dmul" None, "DD:D";
    0x6c Idiv "idiv" None, "II:I";
    0x6d Ldiv "ldiv" None, "JJ:J";
    0x6e Fdiv "fdiv" None, "FF:F";
    0x6f Ddiv "ddiv" None, "DD:D";
    0x70 Irem "irem" None, "II:I";
    0x71 Lrem "lrem" None, "JJ:J";
    0x72 Frem "frem" None, "FF:F";
    0x73 Drem "drem" None, "DD:D";
    0x74 Ineg "ineg" None, "I:I";
    0x75 Lneg "lneg" None, "J:J";
    0x76 Fneg "fneg" None, "F:F";
    0x77 Dneg "dneg" None, "D:D";
    0x78 Ishl "ishl" None, "II:I";
    0x79 Lshl "lshl" None, "JI:J";
    0x7a Ishr "ishr" None, "II:I";
    0x7b Lshr "lshr" None, "JI:J";
    0x7c Iushr "iushr" None, "II:I";
    0x7d Lushr "lushr" None, "JI:J";
    0x7e Iand "iand" None, "II:I";
    0x7f Land "land" None, "JJ:J";
    0x80 Ior "ior" None, "II:I";
    0x81 Lor "lor" None, "JJ:J";
    0x82 Ixor "ixor" None, "II:I";
    0x83 Lxor "lxor" None, "JJ:J";
    0x84 Iinc "iinc" Increment, "*";
    0x85 I2l "i2l" None, "I:J";
    0x86 I2f "i2f" None, "I:F";
    0x87 I2d "i2d" None, "I:D";
    0x88 L2i "l2i" None, "J:I";
    0x89 L2f "l2f" None, "J:F";
    0x8a L2d "l2d" None, "J:D";
    0x8b F2i "f2i" None, "F:I";
    0x8c F2l "f2l" None, "F:J";
    0x8d F2d "f2d" None, "F:D";
    0x8e D2i "d2i" None, "D:I";
    0x8f D2l "d2l" None, "D:J";
    0x90 D2f "d2f" None, "D:F";
    0x91 I2b "i2b" None, "I:I";
    0x92 I2c "i2c" None, "I:I";
    0x93 I2s "i2s" None, "I:I";
    0x94 Lcmp "lcmp" None, "JJ:I";
    0x95 Fcmpl "fcmpl" None, "FF:I";
    0x96 Fcmpg "fcmpg" None, "FF:I";
    0x97 Dcmpl "dcmpl" None, "DD:I";
    0x98 Dcmpg "dcmpg" None, "DD:I";
    0x99 Ifeq "ifeq" Branch, "I:";
    0x9a Ifne "ifne" Branch, "I:";
    0x9b Iflt "iflt" Branch, "I:";
    0x9c Ifge "ifge" Branch, "I:";
    0x9d Ifgt "ifgt" Branch, "I:";
    0x9e Ifle "ifle" Branch, "I:";
    0x9f IfIcmpeq "if_icmpeq" Branch, "II:";
    0xa0 IfIcmpne "if_icmpne" Branch, "II:";
    0xa1 IfIcmplt "if_icmplt" Branch, "II:";
    0xa2 IfIcmpge "if_icmpge" Branch, "II:";
    0xa3 IfIcmpgt "if_icmpgt" Branch, "II:";
    0xa4 IfIcmple "if_icmple" Branch, "II:";
    0xa5 IfAcmpeq "if_acmpeq" Branch, "RR:";
    0xa6 IfAcmpne "if_acmpne" Branch, "RR:";
    0xa7 Goto "goto" Branch, ":";
    0xa8 Jsr "jsr" Branch, "*";
    0xa9 Ret "ret" Local, "*";
    0xaa Tableswitch "tableswitch" TableSwitch, "I:";
    0xab Lookupswitch "lookupswitch" LookupSwitch, "I:";
    0xac Ireturn "ireturn" None, "*";
    0xad Lreturn "lreturn" None, "*";
    0xae Freturn "freturn" None, "*";
    0xaf Dreturn "dreturn" None, "*";
    0xb0 Areturn "areturn" None, "*";
    0xb1 Return "return" None, "*";
    0xb2 Getstatic "getstatic" Constant, "*";
    0xb3 Putstatic "putstatic" Constant, "*";
    0xb4 Getfield "getfield" Constant, "*";
    0xb5 Putfield "putfield" Constant, "*";
    0xb6 Invokevirtual "invokevirtual" Constant, "*";
    0xb7 Invokespecial "invokespecial" Constant, "*";
    0xb8 Invokestatic "invokestatic" Constant, "*";
    0xb9 Invokeinterface "invokeinterface" Interface, "*";
    0xba Invokedynamic "invokedynamic" Dynamic, "*";
    0xbb New "new" Constant, "*";
    0xbc Newarray "newarray" ArrayType, "*";
    0xbd Anewarray "anewarray" Constant, "*";
    0xbe Arraylength "arraylength" None, "[:I";
    0xbf Athrow "athrow" None, "T:";
    0xc0 Checkcast "checkcast" Constant, "*";
    0xc1 Instanceof "instanceof" Constant, "O:I";
    0xc2 Monitorenter "monitorenter" None, "R:";
    0xc3 Monitorexit "monitorexit" None, "R:";
    0xc4 Wide "wide" Wide, "*";
    0xc5 Multianewarray "multianewarray" Dimensions, "*";
    0xc6 Ifnull "ifnull" Branch, "R:";
    0xc7 Ifnonnull "ifnonnull" Branch, "R:";
    0xc8 GotoW "goto_w" WideBranch, ":";
    0xc9 JsrW "jsr_w" WideBranch, "*";
}
