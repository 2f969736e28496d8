//! The predefined attributes (JVMS 4.7): where each may stand, and how its contents are laid out.

use super::Tag;

/// A structure that has an attributes table (table 4.7-C).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// `ClassFile`
    Class,
    /// `field_info`
    Field,
    /// `method_info`
    Method,
    /// `Code_attribute`
    Code,
    /// `record_component_info`
    Component,
}

/// One item in the contents of an attribute.
#[derive(Clone, Copy)]
pub enum Shape {
    /// A one-byte number.
    U1,
    /// A two-byte number or set of flags.
    U2,
    /// The index of a constant of one of these kinds.
    Index(&'static [Tag]),
    /// The same, or zero.
    Optional(&'static [Tag]),
    /// An offset in the code array.
    Pc,
    /// An offset in the code array, and a length.
    Span,
    /// A one-byte count, then that many rows.
    List1(&'static [Shape]),
    /// A two-byte count, then that many rows.
    List2(&'static [Shape]),
    /// A tag byte, then the items that the function gives for it; `None` for an undefined tag.
    Union(fn(u8) -> Option<&'static [Shape]>),
    /// The attributes table of a record component.
    Attributes,
    /// The contents of a Code attribute.
    Code,
    /// The contents of a StackMapTable attribute.
    Frames,
    /// Bytes, to the end of the attribute.
    Rest,
}

/// What the specification says of one predefined attribute.
pub struct Layout {
    /// Which attribute.
    pub kind: Kind,
    /// Its name.
    pub name: &'static str,
    /// The first class file major version in which it is recognized.
    pub since: u16,
    /// Where it is recognized.
    pub locations: &'static [Location],
    /// Whether a table may hold more than one.
    pub repeatable: bool,
    /// Whether format checking covers its length (4.8).
    pub length_checked: bool,
    /// Its contents.
    pub shape: &'static [Shape],
}

macro_rules! attributes {
    (@is once) => { false };
    (@is many) => { true };
    (@is exempt) => { false };
    (@is checked) => { true };
    ($($name:ident $section:literal $since:literal [$($location:ident)*]
       $count:ident $length:ident $shape:expr;)*) => {
        /// A predefined attribute.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {$(
            #[doc = concat!("JVMS ", $section)]
            $name,
        )*}

        /// Every predefined attribute, in the order of `Kind`.
        pub static LAYOUTS: &[Layout] = &[$(Layout {
            kind: Kind::$name,
            name: stringify!($name),
            since: $since,
            locations: &[$(Location::$location),*],
            repeatable: attributes!(@is $count),
            length_checked: attributes!(@is $length),
            shape: $shape,
        }),*];
    };
}

use Shape::{Index, List1, List2, Optional, Pc, Span, U1, U2, Union};

const UTF8: Shape = Index(&[Tag::Utf8]);
const CLASS: Shape = Index(&[Tag::Class]);
const MODULE: Shape = Index(&[Tag::Module]);
const PACKAGE: Shape = Index(&[Tag::Package]);
const OPTIONAL_UTF8: Shape = Optional(&[Tag::Utf8]);
const VARIABLES: &[Shape] = &[List2(&[Span, UTF8, UTF8, U2])];
const VALUE: Shape = Union(element_value);
const PAIRS: Shape = List2(&[UTF8, VALUE]);
const ANNOTATIONS: &[Shape] = &[List2(&[UTF8, PAIRS])];
const TYPE_ANNOTATIONS: &[Shape] = &[List2(&[Union(target_info), List1(&[U1, U1]), UTF8, PAIRS])];
const EXPORTS: Shape = List2(&[PACKAGE, U2, List2(&[MODULE])]);

attributes! {
    ConstantValue "4.7.2" 45 [Field] once checked
        &[Index(&[Tag::Integer, Tag::Float, Tag::Long, Tag::Double, Tag::String])];
    Code "4.7.3" 45 [Method] once checked &[Shape::Code];
    StackMapTable "4.7.4" 50 [Code] once exempt &[Shape::Frames];
    Exceptions "4.7.5" 45 [Method] once checked &[List2(&[CLASS])];
    InnerClasses "4.7.6" 45 [Class] once checked
        &[List2(&[CLASS, Optional(&[Tag::Class]), OPTIONAL_UTF8, U2])];
    EnclosingMethod "4.7.7" 49 [Class] once checked &[CLASS, Optional(&[Tag::NameAndType])];
    Synthetic "4.7.8" 45 [Class Field Method] many checked &[];
    Signature "4.7.9" 49 [Class Field Method Component] once checked &[UTF8];
    SourceFile "4.7.10" 45 [Class] once checked &[UTF8];
    SourceDebugExtension "4.7.11" 49 [Class] once checked &[Shape::Rest];
    LineNumberTable "4.7.12" 45 [Code] many checked &[List2(&[Pc, U2])];
    LocalVariableTable "4.7.13" 45 [Code] many checked VARIABLES;
    LocalVariableTypeTable "4.7.14" 49 [Code] many checked VARIABLES;
    Deprecated "4.7.15" 45 [Class Field Method] many checked &[];
    RuntimeVisibleAnnotations "4.7.16" 49 [Class Field Method Component] once exempt ANNOTATIONS;
    RuntimeInvisibleAnnotations "4.7.17" 49 [Class Field Method Component] once exempt ANNOTATIONS;
    RuntimeVisibleParameterAnnotations "4.7.18" 49 [Method] once exempt &[List1(ANNOTATIONS)];
    RuntimeInvisibleParameterAnnotations "4.7.19" 49 [Method] once exempt &[List1(ANNOTATIONS)];
    RuntimeVisibleTypeAnnotations "4.7.20" 52 [Class Field Method Code Component] once exempt
        TYPE_ANNOTATIONS;
    RuntimeInvisibleTypeAnnotations "4.7.21" 52 [Class Field Method Code Component] once exempt
        TYPE_ANNOTATIONS;
    AnnotationDefault "4.7.22" 49 [Method] once exempt &[VALUE];
    BootstrapMethods "4.7.23" 51 [Class] once checked
        &[List2(&[Index(&[Tag::MethodHandle]), List2(&[Index(Tag::LOADABLE)])])];
    MethodParameters "4.7.24" 52 [Method] once checked &[List1(&[OPTIONAL_UTF8, U2])];
    Module "4.7.25" 53 [Class] once checked &[
        MODULE, U2, OPTIONAL_UTF8,
        List2(&[MODULE, U2, OPTIONAL_UTF8]),
        EXPORTS,
        EXPORTS,
        List2(&[CLASS]),
        List2(&[CLASS, List2(&[CLASS])]),
    ];
    ModulePackages "4.7.26" 53 [Class] once checked &[List2(&[PACKAGE])];
    ModuleMainClass "4.7.27" 53 [Class] once checked &[CLASS];
    NestHost "4.7.28" 55 [Class] once checked &[CLASS];
    NestMembers "4.7.29" 55 [Class] once checked &[List2(&[CLASS])];
    Record "4.7.30" 60 [Class] once checked &[List2(&[UTF8, UTF8, Shape::Attributes])];
    PermittedSubclasses "4.7.31" 61 [Class] once checked &[List2(&[CLASS])];
}

impl Kind {
    /// What the specification says of it.
    pub fn layout(self) -> &'static Layout {
        &LAYOUTS[self as usize]
    }
}

impl Layout {
    /// The predefined attribute with this name.
    pub fn named(name: &[u8]) -> Option<&'static Layout> {
        LAYOUTS.iter().find(|layout| layout.name.as_bytes() == name)
    }

    /// Whether a JVM recognizes it in this place and version. Elsewhere it is ignored (4.7).
    pub fn recognized(&self, location: Location, major: u16) -> bool {
        major >= self.since && self.locations.contains(&location)
    }
}

/// 4.7.16.1
fn element_value(tag: u8) -> Option<&'static [Shape]> {
    Some(match tag {
        b'B' | b'C' | b'I' | b'S' | b'Z' => &[Index(&[Tag::Integer])],
        b'D' => &[Index(&[Tag::Double])],
        b'F' => &[Index(&[Tag::Float])],
        b'J' => &[Index(&[Tag::Long])],
        b's' | b'c' => &[UTF8],
        b'e' => &[UTF8, UTF8],
        b'@' => &[UTF8, PAIRS],
        b'[' => &[List2(&[VALUE])],
        _ => return None,
    })
}

/// 4.7.20.1
fn target_info(target_type: u8) -> Option<&'static [Shape]> {
    Some(match target_type {
        0x00 | 0x01 | 0x16 => &[U1],
        0x10 | 0x17 | 0x42 => &[U2],
        0x11 | 0x12 => &[U1, U1],
        0x13..=0x15 => &[],
        0x40 | 0x41 => &[List2(&[Span, U2])],
        0x43..=0x46 => &[Pc],
        0x47..=0x4b => &[Pc, U1],
        _ => return None,
    })
}
