//! Math.

use super::prelude::*;
use super::services::order;

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(FINAL, "Math"), t, c;
        PUBLIC | STATIC => {
            "max({I,J,F,D}%)% min({I,J,F,D}%)%" () => combine(t, c)?;
            "abs(I)I" (x: i32) => x.wrapping_abs();
            "abs(J)J" (x: i64) => x.wrapping_abs();
            "abs({F,D})%" (x: Any) => real(c, x.real().abs());
            "signum({F,D})%" (x: Any) => real(c, if x.real() == 0.0 { x.real() } else { x.real().signum() });
            "copySign({F,D}%)%" (x: Any, sign: Any) => real(c, x.real().copysign(sign.real()));
            "ulp(D)D" (x: f64) => if x.abs() == f64::MAX {
                x.abs() - x.abs().next_down()
            } else {
                x.abs().next_up() - x.abs()
            };
            "nextUp(D)D" (x: f64) => x.next_up();
            "nextDown(D)D" (x: f64) => x.next_down();
            "fma(DDD)D" (x: f64, y: f64, z: f64) => x.mul_add(y, z);
            "round(F)I" (x: Any) => half_up(x.real()) as i32;
            "round(D)J" (x: f64) => half_up(x) as i64;
            "floor(D)D" (x: f64) => x.floor();
            "ceil(D)D" (x: f64) => x.ceil();
            "rint(D)D" (x: f64) => x.round_ties_even();
            "sqrt(D)D" (x: f64) => x.sqrt();
            "cbrt(D)D" (x: f64) => x.cbrt();
            "pow(DD)D" (x: f64, y: f64) => if x.abs() == 1.0 && !y.is_finite() { f64::NAN } else { x.powf(y) };
            "hypot(DD)D" (x: f64, y: f64) => x.hypot(y);
            "exp(D)D" (x: f64) => x.exp();
            "expm1(D)D" (x: f64) => x.exp_m1();
            "log(D)D" (x: f64) => x.ln();
            "log10(D)D" (x: f64) => x.log10();
            "log1p(D)D" (x: f64) => x.ln_1p();
            "sin(D)D" (x: f64) => x.sin();
            "cos(D)D" (x: f64) => x.cos();
            "tan(D)D" (x: f64) => x.tan();
            "asin(D)D" (x: f64) => x.asin();
            "acos(D)D" (x: f64) => x.acos();
            "atan(D)D" (x: f64) => x.atan();
            "atan2(DD)D" (y: f64, x: f64) => y.atan2(x);
            "sinh(D)D" (x: f64) => x.sinh();
            "cosh(D)D" (x: f64) => x.cosh();
            "tanh(D)D" (x: f64) => x.tanh();
            "toRadians(D)D" (x: f64) => x.to_radians();
            "toDegrees(D)D" (x: f64) => x.to_degrees();
            "random()D" () => t.machine.process()?.random.borrow_mut().f64();
            "addExact({I,J}%)%" (x: Any, y: Any) => exact(t, c, x.whole().checked_add(y.whole()))?;
            "subtractExact({I,J}%)%" (x: Any, y: Any) => exact(t, c, x.whole().checked_sub(y.whole()))?;
            "multiplyExact({I,J}%)% multiplyExact(JI)J" (x: Any, y: Any) =>
                exact(t, c, x.whole().checked_mul(y.whole()))?;
            "incrementExact({I,J})%" (x: Any) => exact(t, c, x.whole().checked_add(1))?;
            "decrementExact({I,J})%" (x: Any) => exact(t, c, x.whole().checked_sub(1))?;
            "negateExact({I,J})%" (x: Any) => exact(t, c, x.whole().checked_neg())?;
            "toIntExact(J)I" (x: i64) => exact(t, c, Some(x))?;
            "floorDiv({I,J}%)% floorDiv(JI)J" (x: Any, y: Any) => whole(c, floor_divide(t, x.whole(), y.whole())?.0);
            "floorMod({I,J}%)% floorMod(JI)I" (x: Any, y: Any) => whole(c, floor_divide(t, x.whole(), y.whole())?.1);
            "clamp(DDD)D" (x: f64, low: f64, high: f64) => if low < high {
                x.clamp(low, high)
            } else {
                return Err(c.unsupported("for an empty range"));
            };
            "absExact({I,J})%" (x: Any) =>
                exact(t, c, x.whole().checked_abs()).map_err(|_| t.unworded("ArithmeticException"))?;
            "ceilDiv({I,J}%)%" (x: Any, y: Any) => {
                let (quotient, rest) = floor_divide(t, x.whole(), y.whole())?;
                whole(c, quotient + i64::from(rest != 0))
            };
            "clamp(J{I,J}%)%" (x: i64, low: Any, high: Any) => match (low.whole(), high.whole()) {
                (low, high) if low <= high => x.clamp(low, high),
                (low, high) => return Err(t.error(ILLEGAL, format_args!("{low} > {high}"))),
            };
        }
    }
}

/// `max`, `min` and `sum`
pub(super) fn combine<'w>(_: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    let (x, y) = (Any(c.get(0), c.result()), Any(c.get(c.arguments.len() / 2), c.result()));
    let is_real = matches!(x.1, b"F" | b"D");
    Ok(match c.method.name {
        b"sum" if !is_real => whole(c, x.whole().wrapping_add(y.whole())),
        name if name == b"sum" || x.real().is_nan() || y.real().is_nan() => {
            real(c, x.real() + y.real())
        }
        name if order(x, y.0).is_gt() == (name == b"max") => x.0,
        _ => y.0,
    })
}

/// A value of the method's return type.
pub(super) fn whole<'w>(c: &Call, value: i64) -> Value<'w> {
    if c.result() == b"I" { (value as i32).into() } else { value.into() }
}

fn real<'w>(c: &Call, value: f64) -> Value<'w> {
    if c.result() == b"F" { (value as f32).into() } else { value.into() }
}

fn half_up(x: f64) -> f64 {
    if x - x.floor() >= 0.5 { x.ceil() } else { x.floor() }
}

fn exact<'w>(t: &Thread<'_, 'w>, c: &Call<'_, 'w>, value: Option<i64>) -> Exec<'w, i64> {
    let is_int = c.result() == b"I";
    let overflow = || {
        t.error("ArithmeticException", if is_int { "integer overflow" } else { "long overflow" })
    };
    value.filter(|&it| !is_int || i32::try_from(it).is_ok()).ok_or_else(overflow)
}

fn floor_divide<'w>(t: &Thread<'_, 'w>, x: i64, y: i64) -> Exec<'w, (i64, i64)> {
    if y == 0 {
        return Err(t.error("ArithmeticException", "/ by zero"));
    }
    let (quotient, rest) = (x.wrapping_div(y), x.wrapping_rem(y));
    Ok(if rest != 0 && (rest < 0) != (y < 0) { (quotient - 1, rest + y) } else { (quotient, rest) })
}
