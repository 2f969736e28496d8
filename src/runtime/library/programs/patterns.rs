//! The methods of String that take a regular expression.

use regex_lite::{Captures, Regex};

use super::prelude::*;
use super::strings::changed;

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("String"), t, c;
        PUBLIC => {
            "matches(LString;)Z" (s: Str, pattern: Str) =>
                compile(t, c, pattern, [r"\A(?:", r")\z"])?.is_match(&subject(t, c, s)?);
            "split(LString;{,I})[LString;" (s: Str, pattern: Str, limit: Option<i32>) => {
                let (regex, text) = (compile(t, c, pattern, ["", ""])?, subject(t, c, s)?);
                Array(split(t, &regex, &text, limit.unwrap_or(0))?).returned(t, c)?
            };
            "replace{All,First}(LString;LString;)LString;" (s: Str, pattern: Str, template: String) => {
                let (text, mut result, mut end) = (subject(t, c, s)?, String::new(), 0);
                let regex = compile(t, c, pattern, ["", ""])?;
                for found in matches(&regex, &text).take(if c.is("replaceAll") { usize::MAX } else { 1 }) {
                    let whole = found.get(0).map_or(0..0, |it| it.range());
                    t.room_for(template.matches('$').count() * whole.len())?;
                    let replacement = expand(&template, &found).ok_or_else(|| c.unsupported("with this replacement"))?;
                    t.afford(replacement.len())?;
                    result.extend([&text[end..whole.start], &replacement]);
                    end = whole.end;
                }
                changed(t, c, &utf16(&(result + &text[end..])))?
            };
        }
    }
}

fn subject<'w>(t: &Thread<'_, 'w>, c: &Call<'_, 'w>, text: &[u16]) -> Exec<'w, String> {
    t.machine.spend(text.len())?;
    String::from_utf16(text).map_err(|_| c.unsupported("for a lone surrogate"))
}

/// Compiles a pattern, unless the two dialects could read it differently.
fn compile<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    pattern: &[u16],
    [open, close]: [&str; 2],
) -> Exec<'w, Regex> {
    let refusal = || {
        c.unsupported(format_args!(
            "for the pattern {:?}",
            Text::from_units(pattern.iter().copied())
        ))
    };
    let text = subject(t, c, pattern)?;
    t.machine.spend(500)?;
    let (mut own, mut chars, mut in_class) = (String::new(), text.chars().peekable(), false);
    while let Some(next) = chars.next() {
        match next {
            '\\' => match chars.next().ok_or_else(refusal)? {
                escaped @ ('d' | 'D' | 's' | 'S' | 'w' | 'W' | 'b' | 'B' | 't' | 'n' | 'r'
                | 'f') => own.extend([next, escaped]),
                escaped if !escaped.is_alphanumeric() => {
                    own += &format!("\\x{{{:x}}}", u32::from(escaped))
                }
                _ => return Err(refusal()),
            },
            '.' if !in_class => own += r"[^\n\r\x{85}\x{2028}\x{2029}]",
            // Java's also matches before a last line terminator.
            '$' if !in_class
                && c.object(0)?.units()?.last().is_some_and(|it| matches!(it, 10 | 13)) =>
            {
                return Err(refusal());
            }
            '*' | '+' | '?' | '}' if !in_class && chars.peek() == Some(&'+') => {
                return Err(refusal());
            }
            '[' if in_class => return Err(refusal()),
            _ => {
                in_class = next == '[' || in_class && next != ']';
                own.push(next);
            }
        }
    }
    Regex::new(&[open, &own, close].concat()).map_err(|_| refusal())
}

/// As `Matcher.find` gives them: an empty match may follow another match directly.
fn matches<'a>(regex: &'a Regex, text: &'a str) -> impl Iterator<Item = Captures<'a>> {
    let mut start = Some(0);
    std::iter::from_fn(move || {
        let found = regex.captures_at(text, start?)?;
        let whole = found.get(0)?;
        let step = || text[whole.end()..].chars().next().map(|it| whole.end() + it.len_utf8());
        start = if whole.is_empty() { step() } else { Some(whole.end()) };
        Some(found)
    })
}

fn split<'a, 'w>(
    t: &Thread<'_, 'w>,
    regex: &'a Regex,
    text: &'a str,
    limit: i32,
) -> Exec<'w, Vec<&'a str>> {
    let (mut parts, mut end) = (Vec::new(), 0);
    let found = matches(regex, text).filter_map(|it| it.get(0)).filter(|it| it.end() > 0);
    for separator in found.take(if limit > 0 { limit as usize - 1 } else { usize::MAX }) {
        t.machine.check_room(parts.len())?;
        parts.push(&text[end..separator.start()]);
        end = separator.end();
    }
    parts.push(&text[end..]);
    while limit == 0 && end > 0 && parts.pop_if(|it| it.is_empty()).is_some() {}
    Ok(parts)
}

/// A replacement, in which `$1` is a group and a backslash takes the next character as it is.
fn expand(template: &str, found: &Captures) -> Option<String> {
    let (mut result, mut chars) = (String::new(), template.chars());
    while let Some(next) = chars.next() {
        match next {
            '\\' => result.push(chars.next()?),
            '$' => {
                let group = Some(chars.next()?.to_digit(10)? as usize)
                    .filter(|&it| it < found.len() && found.len() <= 10)?;
                result += found.get(group).map_or("", |it| it.as_str());
            }
            _ => result.push(next),
        }
    }
    Some(result)
}
