//! Resolving method types (JVMS 5.4.3.5).

use std::cell::Cell;
use std::fmt;

use super::Linker;
use crate::classfile::descriptor;
use crate::runtime::class::Class;
use crate::runtime::failure::Failure;

/// What a `java.lang.invoke.MethodType` stands for.
#[derive(Clone, PartialEq)]
pub(in crate::runtime) struct MethodType<'w> {
    pub parameters: Vec<&'w Class<'w>>,
    pub result: &'w Class<'w>,
}

impl<'w> MethodType<'w> {
    /// The types of a method descriptor, or of a field descriptor as a result.
    pub fn of<E>(
        text: &[u8],
        resolve: impl Fn(&[u8]) -> Result<&'w Class<'w>, E>,
    ) -> Result<Self, E> {
        if !text.starts_with(b"(") {
            return Ok(MethodType { parameters: Vec::new(), result: resolve(text)? });
        }
        let mut types = descriptor::parameters(text);
        let parameters = types.by_ref().map(&resolve).collect::<Result<_, _>>()?;
        Ok(MethodType { parameters, result: resolve(types.result())? })
    }

    pub fn classes(&self) -> impl Iterator<Item = &'w Class<'w>> {
        self.parameters.iter().copied().chain([self.result])
    }
}

impl fmt::Display for MethodType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(|it| it.name.to_string()).collect();
        write!(f, "({}){}", parameters.join(", "), self.result.name)
    }
}

impl<'w> Linker<'w> {
    /// Resolves the classes of a method descriptor, or of a field descriptor as a result.
    pub fn resolve_method_type(
        &self,
        from: &'w Class<'w>,
        text: &[u8],
    ) -> Result<MethodType<'w>, Failure> {
        // A program's loader can see that HotSpot asks for no class until one is not of these.
        let is_basic = Cell::new(from.loader.ordinal().is_some());
        MethodType::of(text, |of| {
            let package = || descriptor::mentioned(of).map(descriptor::package);
            is_basic.update(|it| {
                it && matches!(package(), None | Some(b"java/lang" | b"java/lang/invoke"))
            });
            if is_basic.get() {
                self.load_type(self.bootstrap, of)
            } else {
                self.resolve_type(from, of)
            }
        })
    }
}
