//! The class through which a case's code adds to its trace. Every target supplies it.

use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Tag, Text};

/// The name of the probe class, which is public and which every loader can find.
pub const CLASS: &str = "classcheck/Probe";

/// How many objects [`Probe::Put`] can hold.
pub const SLOTS: usize = 8;

macro_rules! probes {
    ($($(#[$doc:meta])* $variant:ident $name:literal $descriptor:literal,)*) => {
        /// A public static method of the class `classcheck/Probe`, through which the code of a case adds
        /// to its trace. A target supplies that class to every loader.
        ///
        /// ```
        /// use classcheck::vm::Probe;
        ///
        /// let overloads = Probe::ALL.iter().filter(|method| method.signature().0 == "log");
        /// assert_eq!(overloads.count(), 5);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Probe {$($(#[$doc])* $variant,)*}

        impl Probe {
            /// Every method.
            pub const ALL: &[Probe] = &[$(Probe::$variant),*];

            /// Its name and descriptor.
            ///
            /// ```
            /// assert_eq!(classcheck::vm::Probe::Int.signature(), ("log", "(I)V"));
            /// ```
            pub fn signature(self) -> (&'static str, &'static str) {
                match self {$(Probe::$variant => ($name, $descriptor),)*}
            }
        }
    };
}

probes! {
    /// The initializer of the class with this name starts.
    Begin "begin" "(Ljava/lang/String;)V",
    /// The same, for a name that several loaders define.
    BeginClass "begin" "(Ljava/lang/Class;)V",
    /// The initializer that began last in this thread is about to return or throw.
    End "end" "()V",
    /// Records an int.
    Int "log" "(I)V",
    /// Records a long.
    Long "log" "(J)V",
    /// Records a float.
    Float "log" "(F)V",
    /// Records a double.
    Double "log" "(D)V",
    /// Records a reference; see [`Value`](super::Value).
    Object "log" "(Ljava/lang/Object;)V",
    /// Keeps an object in one of eight numbered slots, reachable until it is replaced or the case ends.
    Put "put" "(Ljava/lang/Object;I)V",
    /// Gives the object in a numbered slot, which starts as null.
    Get "get" "(I)Ljava/lang/Object;",
    /// Gives the other threads of the step a chance to run.
    Pause "pause" "()V",
}

impl Probe {
    /// The instruction that calls it.
    pub(crate) fn call(self) -> Insn {
        let (name, descriptor) = self.signature();
        let [class, name, descriptor] = [CLASS, name, descriptor].map(Text::literal);
        Insn::Const(Op::Invokestatic, Const::member(Tag::Methodref, class, name, descriptor))
    }
}
