//! Charset, and text as bytes.

use super::prelude::*;

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(ABSTRACT, "java/nio/charset/Charset").slots("name").bodiless(PUBLIC, &["hashCode()I"]), t, c;
        PUBLIC => { "{name,toString}()LString;" (this: Obj) => this.slot(0); }
        PUBLIC | STATIC => {
            "forName(LString;)LCharset;" (name: Option<Obj>) =>
                t.static_value("StandardCharsets", Charset::of(c, name)? as usize)?;
        }
    }
    library.add(INTERNAL, "StandardCharset < Charset");
    let class = library.add(FINAL, "java/nio/charset/StandardCharsets");
    methods! { class.fields(CONSTANT, "UTF_8 ISO_8859_1 US_ASCII", "LCharset;"), t, c;
        STATIC => {
            "<clinit>()V" () => for (name, _) in CHARSETS {
                c.assign_statics([t.make("StandardCharset", &[t.string(name)?])?.into()]);
            };
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Charset {
    Utf8,
    Latin1,
    Ascii,
}

const CHARSETS: [(&str, Charset); 3] =
    [("UTF-8", Charset::Utf8), ("ISO-8859-1", Charset::Latin1), ("US-ASCII", Charset::Ascii)];

impl Charset {
    /// The charset that a String names or a Charset stands for. The default is UTF-8.
    pub fn of<'w>(c: &Call<'_, 'w>, charset: Option<Obj<'w>>) -> Exec<'w, Charset> {
        let Some(charset) = charset else { return Ok(Charset::Utf8) };
        let name =
            if charset.units().is_ok() { charset } else { non_null(charset.slot(0))? }.text()?;
        let known = CHARSETS.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(&name));
        known.map(|it| it.1).ok_or_else(|| c.unsupported(format_args!("for the charset {name}")))
    }

    pub fn encode(self, units: &[u16]) -> Vec<u8> {
        let chars = char::decode_utf16(units.iter().copied()).map(|it| it.unwrap_or('?'));
        match self {
            Charset::Utf8 => chars.collect::<String>().into(),
            Charset::Latin1 => chars.map(|it| u8::try_from(it).unwrap_or(b'?')).collect(),
            Charset::Ascii => chars.map(|it| if it.is_ascii() { it as u8 } else { b'?' }).collect(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<u16> {
        match self {
            Charset::Utf8 => utf16(&String::from_utf8_lossy(bytes)),
            Charset::Latin1 => bytes.iter().map(|&it| it.into()).collect(),
            Charset::Ascii => {
                bytes.iter().map(|&it| if it.is_ascii() { it.into() } else { 0xfffd }).collect()
            }
        }
    }
}

/// The contents of a `byte[]`.
pub(super) fn bytes_of(array: Obj) -> Vec<u8> {
    array.slots.iter().map(|it| it.get().get::<i32>() as u8).collect()
}
