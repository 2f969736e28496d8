//! Access and property flags (JVMS tables 4.1-B, 4.5-A, 4.6-A and 4.7.6-A).

macro_rules! flags {
    ($($name:ident = $value:literal,)*) => {$(
        #[doc = concat!("`ACC_", stringify!($name), "`")]
        pub const $name: u16 = $value;
    )*};
}

flags! {
    PUBLIC = 0x0001,
    PRIVATE = 0x0002,
    PROTECTED = 0x0004,
    STATIC = 0x0008,
    FINAL = 0x0010,
    SUPER = 0x0020,
    SYNCHRONIZED = 0x0020,
    VOLATILE = 0x0040,
    BRIDGE = 0x0040,
    TRANSIENT = 0x0080,
    VARARGS = 0x0080,
    NATIVE = 0x0100,
    INTERFACE = 0x0200,
    ABSTRACT = 0x0400,
    STRICT = 0x0800,
    SYNTHETIC = 0x1000,
    ANNOTATION = 0x2000,
    ENUM = 0x4000,
    MODULE = 0x8000,
}

/// The three flags that set a member's access. None of them means package access.
pub const ACCESS: u16 = PUBLIC | PRIVATE | PROTECTED;
