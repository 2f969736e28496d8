//! Taking apart names and descriptors (JVMS 4.2, 4.3). Malformed ones give arbitrary pieces.

/// The field descriptors of a method descriptor's parameters, then its return descriptor.
#[derive(Clone)]
pub struct Parameters<'a>(&'a [u8]);

/// Splits a method descriptor.
pub fn parameters(descriptor: &[u8]) -> Parameters<'_> {
    Parameters(descriptor.get(1..).unwrap_or_default())
}

impl<'a> Parameters<'a> {
    /// The return descriptor, `V` for void.
    #[inline]
    pub fn result(mut self) -> &'a [u8] {
        self.by_ref().for_each(drop);
        self.0.get(1..).unwrap_or_default()
    }

    /// The next parameter, given a way to find the first semicolon.
    #[inline(always)]
    pub(crate) fn next_by(
        &mut self,
        semicolon: impl Fn(&[u8]) -> Option<usize>,
    ) -> Option<&'a [u8]> {
        let element = dimensions(self.0);
        let last = match self.0.get(element)? {
            b')' => return None,
            b'L' => semicolon(self.0)?,
            _ => element,
        };
        self.0.split_off(..=last)
    }
}

impl<'a> Iterator for Parameters<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        self.next_by(|text| memchr::memchr(b';', text))
    }
}

/// How many local variables or operand stack entries a value of this type takes. Void takes none.
pub fn slots(descriptor: &[u8]) -> usize {
    match descriptor {
        b"V" => 0,
        b"J" | b"D" => 2,
        _ => 1,
    }
}

/// How many slots a method's parameters take, not counting `this`.
pub fn parameter_slots(descriptor: &[u8]) -> usize {
    parameters(descriptor).map(slots).sum()
}

/// The number of array dimensions of a field descriptor or class name.
pub fn dimensions(descriptor: &[u8]) -> usize {
    descriptor.iter().take_while(|&&byte| byte == b'[').count()
}

/// The class or interface name that a field descriptor mentions (4.3.2).
pub fn mentioned(descriptor: &[u8]) -> Option<&[u8]> {
    descriptor[dimensions(descriptor)..].strip_prefix(b"L")?.strip_suffix(b";")
}

/// The name of an array class's element class. Any other name, that of an array of primitives
/// included, stays as it is.
pub fn element(name: &[u8]) -> &[u8] {
    mentioned(name).filter(|_| name.starts_with(b"[")).unwrap_or(name)
}

/// The package of a binary name in internal form; empty for the unnamed package.
pub fn package(name: &[u8]) -> &[u8] {
    &name[..memchr::memrchr(b'/', name).unwrap_or(0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_name_may_hold_a_parenthesis() {
        let descriptor = b"(J[[La)b;[D)Lc;";
        assert_eq!(parameters(descriptor).collect::<Vec<_>>(), [&b"J"[..], b"[[La)b;", b"[D"]);
        assert_eq!(parameters(descriptor).result(), b"Lc;");
        assert_eq!(parameter_slots(descriptor), 4);
    }
}
