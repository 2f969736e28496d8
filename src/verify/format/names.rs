//! The grammar of names and descriptors (JVMS 4.2, 4.3).

use unicode_properties::{GeneralCategory as Category, UnicodeGeneralCategory};

use super::Format;
use crate::classfile::{Escaped, Text, descriptor};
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

const RESERVED: u8 = 1;
const SLASH: u8 = 2;
const ANGLE: u8 = 4;

static CHARACTERS: [u8; 256] = {
    let mut table = [0; 256];
    table[b'.' as usize] = RESERVED;
    table[b';' as usize] = RESERVED;
    table[b'[' as usize] = RESERVED;
    table[b'/' as usize] = SLASH;
    table[b'<' as usize] = ANGLE;
    table[b'>' as usize] = ANGLE;
    table
};

fn lacks(name: &[u8], forbidden: u8) -> bool {
    name.iter().fold(0, |seen, &byte| seen | CHARACTERS[usize::from(byte)]) & forbidden == 0
}

/// 4.2.1
pub(super) fn is_binary_name(name: &[u8]) -> bool {
    let (mut previous, mut flaws) = (SLASH, 0);
    for &byte in name {
        let class = CHARACTERS[usize::from(byte)];
        flaws |= class & (RESERVED | previous & SLASH);
        previous = class;
    }
    flaws == 0 && previous != SLASH
}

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

impl<'a> Format<'a> {
    /// The Utf8 constant at `index`, if it has the form. Otherwise it breaks `rule`.
    #[inline]
    pub(super) fn spelled(
        &mut self,
        index: u16,
        form: Form,
        rule: Rule,
    ) -> Result<&'a [u8], Fault> {
        let Some(text) = self.file.utf8(index) else {
            return Err(Fault::new(rule, format_args!("#{index} is not a Utf8 constant")));
        };
        let bit = 1 << form as u8;
        if self.known[usize::from(index)] & bit == 0 {
            self.check_form(text, form, rule)?;
            self.known[usize::from(index)] |= bit;
        }
        Ok(text)
    }

    fn check_form(&mut self, text: &[u8], form: Form, rule: Rule) -> Result<(), Fault> {
        let legal = |legal: bool| if legal { Ok(()) } else { Err(Flaw::Syntax) };
        let checked = match form {
            Form::Class if text.starts_with(b"[") => self.whole_type(text),
            Form::Class => legal(self.class_name(text, Deviation::OLD_TRAILING_SLASH)),
            Form::Field => legal(self.member_name(text, RESERVED | SLASH)),
            Form::Method if matches!(text, b"<init>" | b"<clinit>") => Ok(()),
            Form::Method => legal(self.member_name(text, RESERVED | SLASH | ANGLE)),
            Form::FieldDescriptor => self.whole_type(text),
            Form::MethodDescriptor => self.parameters(text).and_then(|result| match result {
                b"V" => Ok(()),
                _ => self.whole_type(result),
            }),
        };
        checked.map_err(|flaw| match flaw {
            Flaw::Syntax => Fault::new(
                rule,
                format_args!("\"{}\" is not a valid {}", Escaped(text), form.noun()),
            ),
            Flaw::Dimensions => Fault::new(
                Rule::POOL_ARRAY_DIMENSIONS,
                "an array type has more than 255 dimensions",
            ),
        })
    }

    fn whole_type(&mut self, text: &[u8]) -> Result<(), Flaw> {
        if self.field_type(text)?.is_empty() { Ok(()) } else { Err(Flaw::Syntax) }
    }

    /// Skips a method descriptor's parameters, and gives what follows them.
    fn parameters<'t>(&mut self, text: &'t [u8]) -> Result<&'t [u8], Flaw> {
        let mut rest = text.strip_prefix(b"(").ok_or(Flaw::Syntax)?;
        loop {
            match rest {
                [b')', result @ ..] => return Ok(result),
                _ => rest = self.field_type(rest)?,
            }
        }
    }

    /// Skips one field type (4.3.2), and gives what follows it.
    fn field_type<'t>(&mut self, text: &'t [u8]) -> Result<&'t [u8], Flaw> {
        let dimensions = descriptor::dimensions(text);
        match &text[dimensions..] {
            _ if dimensions > 255 => Err(Flaw::Dimensions),
            [b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z', rest @ ..] => Ok(rest),
            [b'L', rest @ ..] => {
                let end = memchr::memchr(b';', rest).ok_or(Flaw::Syntax)?;
                let name = &rest[..end];
                if !self.class_name(name, Deviation::OLD_TRAILING_SLASH_IN_DESCRIPTOR) {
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

    #[inline]
    fn class_name(&self, name: &[u8], trailing_slash: Deviation) -> bool {
        let legal = is_binary_name(name);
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
                && lacks(name, RESERVED)
                && self.deviates(Deviation::EMPTY_SEGMENTS))
    }

    fn member_name(&self, name: &[u8], forbidden: u8) -> bool {
        !name.is_empty()
            && lacks(name, forbidden)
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
