//! The grammar of names and descriptors (JVMS 4.2, 4.3).

use unicode_properties::{GeneralCategory as Category, UnicodeGeneralCategory};

use super::Format;
use crate::classfile::{Block, Escaped, Text, descriptor};
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::require;

/// What a Utf8 constant is required to spell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A binary name in internal form, or an array descriptor.
    Class,
    /// An unqualified name.
    Field,
    /// An unqualified name without angle brackets, or a special method name.
    Method,
    FieldDescriptor,
    MethodDescriptor,
}

impl Form {
    fn noun(self) -> &'static str {
        match self {
            Form::Class => "class name",
            Form::Field => "name",
            Form::Method => "method name",
            Form::FieldDescriptor => "field descriptor",
            Form::MethodDescriptor => "method descriptor",
        }
    }
}

enum Flaw {
    Syntax,
    Dimensions,
}

impl Flaw {
    #[cold]
    fn fault(self, text: &[u8], form: Form, rule: Rule) -> Fault {
        let (text, noun) = (Escaped(text), form.noun());
        match self {
            Flaw::Syntax => Fault::new(rule, format_args!("\"{text}\" is not a valid {noun}")),
            Flaw::Dimensions => Fault::new(
                Rule::POOL_ARRAY_DIMENSIONS,
                "an array type has more than 255 dimensions",
            ),
        }
    }
}

/// What no name holds (4.2.2).
const RESERVED: &[u8; 3] = b".;[";

/// Whether HotSpot takes the text for a Java identifier, or for several joined by slashes.
fn is_identifier(name: &[u8], slashes: bool) -> bool {
    let legal = |(at, c): (usize, char)| match c {
        'a'..='z' | 'A'..='Z' | '_' | '$' => true,
        '0'..='9' | '\0' => at > 0,
        '/' => slashes,
        _ => !c.is_ascii() && is_identifier_letter(c, at == 0),
    };
    let decoded = (!name.is_ascii()).then(|| Text::from(name).to_string_lossy());
    let name = decoded.as_deref().or(str::from_utf8(name).ok()).unwrap_or_default();
    !name.is_empty() && !name.contains("//") && name.char_indices().all(legal)
}

/// `Character.isJavaIdentifierStart` and `isJavaIdentifierPart`, outside ASCII.
fn is_identifier_letter(c: char, first: bool) -> bool {
    match c.general_category() {
        Category::UppercaseLetter
        | Category::LowercaseLetter
        | Category::TitlecaseLetter
        | Category::ModifierLetter
        | Category::OtherLetter
        | Category::LetterNumber
        | Category::CurrencySymbol
        | Category::ConnectorPunctuation => true,
        Category::DecimalNumber
        | Category::NonspacingMark
        | Category::SpacingMark
        | Category::Format
        | Category::Control => !first,
        _ => false,
    }
}

#[cold]
fn not_utf8(index: u16, rule: Rule) -> Fault {
    Fault::new(rule, format_args!("#{index} is not a Utf8 constant"))
}

impl<'a> Format<'a> {
    /// The Utf8 constant at `index`, if it has the form. Otherwise it breaks `rule`.
    #[inline(always)]
    pub(super) fn spelled(
        &mut self,
        index: u16,
        form: Form,
        rule: Rule,
    ) -> Result<&'a [u8], Fault> {
        let Some(text) = self.file.utf8(index) else {
            return Err(not_utf8(index, rule));
        };
        let bit = 1 << form as u8;
        if self.known[usize::from(index)].forms & bit == 0 {
            self.check_form(index, text, form, rule)?;
            self.known[usize::from(index)].forms |= bit;
        }
        Ok(text)
    }

    /// The slots of the parameters in a method descriptor that has been [`Self::spelled`].
    pub(super) fn parameter_slots(&self, index: u16) -> usize {
        self.known[usize::from(index)].slots as usize
    }

    #[inline(always)]
    fn check_form(&mut self, index: u16, text: &[u8], form: Form, rule: Rule) -> Result<(), Fault> {
        let legal = |legal: bool| if legal { Ok(()) } else { Err(Flaw::Syntax) };
        let checked = match form {
            Form::Class if text.starts_with(b"[") => self.whole_type(text),
            Form::Class => legal(self.class_name(
                text,
                self.is_binary_name(text),
                Deviation::OLD_TRAILING_SLASH,
            )),
            Form::Field => legal(self.member_name(text, b".;[/")),
            Form::Method if matches!(text, b"<init>" | b"<clinit>") => Ok(()),
            Form::Method => legal(self.member_name(text, b".;[/<>")),
            Form::FieldDescriptor => self.whole_type(text),
            Form::MethodDescriptor => {
                self.parameters(index, text).and_then(|result| match result {
                    b"V" => Ok(()),
                    _ => self.whole_type(result),
                })
            }
        };
        checked.map_err(|flaw| flaw.fault(text, form, rule))
    }

    fn whole_type(&mut self, text: &[u8]) -> Result<(), Flaw> {
        if self.field_type(text)?.is_empty() { Ok(()) } else { Err(Flaw::Syntax) }
    }

    /// Skips a method descriptor's parameters, and gives what follows them.
    fn parameters<'t>(&mut self, index: u16, text: &'t [u8]) -> Result<&'t [u8], Flaw> {
        let (mut rest, mut slots) = (text.strip_prefix(b"(").ok_or(Flaw::Syntax)?, 0);
        loop {
            if let [b')', result @ ..] = rest {
                self.known[usize::from(index)].slots = slots;
                return Ok(result);
            }
            slots += descriptor::slots(rest.get(..1).unwrap_or_default()) as u32;
            rest = self.field_type(rest)?;
        }
    }

    /// Skips one field type (4.3.2), and gives what follows it.
    #[inline(always)]
    fn field_type<'t>(&mut self, text: &'t [u8]) -> Result<&'t [u8], Flaw> {
        let dimensions = descriptor::dimensions(text);
        match &text[dimensions..] {
            _ if dimensions > 255 => Err(Flaw::Dimensions),
            [b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z', rest @ ..] => Ok(rest),
            [b'L', rest @ ..] => {
                let (end, legal) = match self.binary_name(rest) {
                    (end, legal) if rest.get(end) == Some(&b';') => (end, legal),
                    _ => (memchr::memchr(b';', rest).ok_or(Flaw::Syntax)?, false),
                };
                let name = &rest[..end];
                if !self.class_name(name, legal, Deviation::OLD_TRAILING_SLASH_IN_DESCRIPTOR) {
                    let lax = self.major >= 49
                        && !name.contains(&b'.')
                        && self.deviates(Deviation::DESCRIPTOR_NAMES_UNCHECKED);
                    self.late.lax_descriptors = true;
                    if !lax {
                        return Err(Flaw::Syntax);
                    }
                }
                Ok(&rest[end + 1..])
            }
            _ => Err(Flaw::Syntax),
        }
    }

    /// Where a name ends that starts the text, at a reserved character or with the text, and
    /// whether it has no empty part (4.2.1).
    #[inline(always)]
    fn binary_name(&self, text: &[u8]) -> (usize, bool) {
        // The bytes at which a part starts, and the slashes among them.
        let (mut at, mut starts, mut empty) = (0, 1, 0);
        loop {
            let block = self.file.block(&text[at..]);
            let length = (block.among(RESERVED).trailing_zeros() as usize).min(text.len() - at);
            let (slashes, end) = (block.among(b"/"), 1u64.unbounded_shl(length as u32));
            starts |= slashes << 1;
            empty |= starts & (slashes & end.wrapping_sub(1) | end);
            if length < Block::SIZE {
                return (at + length, empty == 0);
            }
            (at, starts) = (at + Block::SIZE, slashes >> (Block::SIZE - 1));
        }
    }

    pub(super) fn is_binary_name(&self, name: &[u8]) -> bool {
        self.binary_name(name) == (name.len(), true)
    }

    /// Whether the dialect takes a name, which the specification finds `legal` or not.
    #[inline(always)]
    fn class_name(&self, name: &[u8], legal: bool, trailing_slash: Deviation) -> bool {
        legal && self.major >= 49 || self.odd_class_name(name, legal, trailing_slash)
    }

    fn odd_class_name(&self, name: &[u8], legal: bool, trailing_slash: Deviation) -> bool {
        if self.wants_identifiers() {
            return match (legal, is_identifier(name, true)) {
                (true, false) => !self.deviates(Deviation::OLD_NAMES_ARE_IDENTIFIERS),
                (false, true) if name.ends_with(b"/") => self.deviates(trailing_slash),
                (false, true) => self.deviates(Deviation::OLD_NAMES_ARE_IDENTIFIERS),
                _ => legal,
            };
        }
        legal
            || (!name.is_empty()
                && self.lacks(name, RESERVED)
                && self.deviates(Deviation::EMPTY_SEGMENTS))
    }

    #[inline(always)]
    fn lacks<const N: usize>(&self, name: &[u8], forbidden: &[u8; N]) -> bool {
        self.file.position(name, |block| block.among(forbidden)).is_none()
    }

    #[inline(always)]
    fn member_name<const N: usize>(&self, name: &[u8], forbidden: &[u8; N]) -> bool {
        !name.is_empty()
            && self.lacks(name, forbidden)
            && !(self.wants_identifiers()
                && !is_identifier(name, false)
                && self.deviates(Deviation::OLD_NAMES_ARE_IDENTIFIERS))
    }

    fn wants_identifiers(&self) -> bool {
        self.major < 49 && self.arbiter.dialect.has(Deviation::OLD_NAMES_ARE_IDENTIFIERS)
    }
}

/// 4.2.3
pub(super) fn check_module_name(name: &[u8]) -> Result<(), Fault> {
    let text = Text::from(name);
    let mut units = text.units().map(|unit| u8::try_from(unit).unwrap_or(u8::MAX));
    while let Some(unit) = units.next() {
        let legal = match unit {
            b'\\' => matches!(units.next(), Some(b'\\' | b':' | b'@')),
            _ => !matches!(unit, ..0x20 | b':' | b'@'),
        };
        require!(legal, MODULE_NAME, "\"{text}\" is not a valid module name");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::classfile::text;
    use crate::rules::{Arbiter, Dialect};
    use crate::verify::Parsed;

    #[test]
    fn a_flaw_is_found_wherever_it_lies_in_a_block() {
        let passes = |item: String| {
            let class = text::parse(&format!("class A {{ {item} }}")).unwrap().to_bytes().unwrap();
            Parsed::new(class, None, &Arbiter::new(Dialect::default())).is_ok()
        };
        for (before, after) in (0..132).flat_map(|n| [(n, 0), (n, 1), (n, 70)]) {
            for middle in ["", "/", "//", ".", ";", "é", r"\xff"] {
                let name = format!("{}{middle}{}", "a".repeat(before), "b".repeat(after));
                let is_simple = matches!(middle, "" | "é") && !name.is_empty();
                let is_binary = is_simple || middle == "/" && before > 0 && after > 0;
                assert_eq!(passes(format!("field \"{name}\" I")), is_simple, "{name}");
                assert_eq!(passes(format!("field x \"L{name};\"")), is_binary, "{name}");
                let nested = format!("attribute EnclosingMethod class \"{name}\" none");
                assert_eq!(passes(nested), is_binary, "{name}");
            }
        }
    }
}
