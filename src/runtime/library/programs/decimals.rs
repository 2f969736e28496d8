//! The decimal digits of a float or a double.

use std::fmt::LowerExp;

/// The magnitude of a finite number, as digits of which the first stands before the point.
pub(super) struct Decimal {
    digits: Vec<u8>,
    pub exponent: i32,
}

impl Decimal {
    /// The shortest digits that tell a value from its neighbours; of two, the nearest.
    pub fn of(value: impl LowerExp) -> Decimal {
        let shortest = format!("{value:e}");
        let text = if shortest.contains('.') { shortest } else { format!("{value:.1e}") };
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        Decimal {
            digits: digits.bytes().filter(u8::is_ascii_digit).collect(),
            exponent: exponent.parse().unwrap_or(0),
        }
    }

    /// Rounds half up to so many digits.
    pub fn rounded(mut self, count: i32) -> Decimal {
        let is_up = usize::try_from(count)
            .is_ok_and(|at| self.digits.get(at).is_some_and(|&it| it >= b'5'));
        self.digits.truncate(count.max(0) as usize);
        if is_up {
            while self.digits.pop_if(|it| *it == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(digit) => *digit += 1,
                None => self = Decimal { digits: vec![b'1'], exponent: self.exponent + 1 },
            }
        }
        self
    }

    pub fn fixed(self, decimals: usize) -> String {
        let count = self.exponent + 1 + decimals as i32;
        let Decimal { digits, exponent } = self.rounded(count);
        let digit =
            |power: i32| digits.get((exponent - power) as usize).map_or('0', |&it| it.into());
        let whole = (0..=exponent.max(0)).rev().map(digit);
        whole
            .chain((decimals > 0).then_some('.'))
            .chain((1..=decimals as i32).map(|it| digit(-it)))
            .collect()
    }

    pub fn scientific(self, decimals: usize) -> String {
        let Decimal { digits, exponent } = self.rounded(decimals as i32 + 1);
        format!("{}e{exponent:+03}", Decimal { digits, exponent: 0 }.fixed(decimals))
    }

    /// As `Double.toString` documents it.
    fn text(mut self) -> String {
        while self.digits.pop_if(|it| *it == b'0').is_some() {}
        let (count, exponent) = (self.digits.len() as i32, self.exponent);
        match exponent {
            -3..7 => self.fixed((count - 1 - exponent).max(1) as usize),
            _ => format!(
                "{}E{exponent}",
                Decimal { exponent: 0, ..self }.fixed((count - 1).max(1) as usize)
            ),
        }
    }
}

fn real_text(value: f64, decimal: impl FnOnce() -> Decimal) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value {
        _ if value.is_nan() => "NaN".into(),
        _ if value.is_infinite() => format!("{sign}Infinity"),
        _ => format!("{sign}{}", decimal().text()),
    }
}

pub(super) fn double_text(value: f64) -> String {
    real_text(value, || Decimal::of(value))
}

pub(super) fn float_text(value: f32) -> String {
    real_text(value.into(), || Decimal::of(value))
}
