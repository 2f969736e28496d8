//! Random.

use super::prelude::*;

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(0, "java/util/Random : Serializable").slots("seed"), t, c;
        PUBLIC => {
            "<init>({,J})V setSeed(J)V" (this: Obj, seed: Option<i64>) => {
                let process = t.machine.process()?;
                this.set(0, (seed.unwrap_or_else(|| process.random.borrow_mut().i64(..)) ^ MULTIPLIER).into())
            };
            "nextInt()I" (this: Obj) => next(this, 32);
            "nextInt(I)I" (this: Obj, bound: i32) => below(t, this, bound)?;
            "nextLong()J" (this: Obj) => (i64::from(next(this, 32)) << 32).wrapping_add(next(this, 32).into());
            "nextBoolean()Z" (this: Obj) => next(this, 1) != 0;
            "nextFloat()F" (this: Obj) => next(this, 24) as f32 / (1 << 24) as f32;
            "nextDouble()D" (this: Obj) =>
                ((i64::from(next(this, 26)) << 27) + i64::from(next(this, 27))) as f64 / (1u64 << 53) as f64;
        }
    }
}

/// Of the linear congruential generator that the specification of Random prescribes.
const MULTIPLIER: i64 = 0x5_deec_e66d;

fn next(random: Obj, bits: u32) -> i32 {
    let seed =
        random.slot(0).get::<i64>().wrapping_mul(MULTIPLIER).wrapping_add(11) & ((1 << 48) - 1);
    random.set(0, seed.into());
    (seed >> (48 - bits)) as i32
}

fn below<'w>(t: &Thread<'_, 'w>, random: Obj<'w>, bound: i32) -> Exec<'w, i32> {
    if bound <= 0 {
        return Err(t.error(ILLEGAL, "bound must be positive"));
    }
    if bound.count_ones() == 1 {
        return Ok(next(random, 31) >> (31 - bound.ilog2()));
    }
    // A draw from the last, incomplete run of values would favour the small ones.
    let is_fair = |drawn: &i32| (drawn - drawn % bound).checked_add(bound - 1).is_some();
    Ok(std::iter::repeat_with(|| next(random, 31)).find(is_fair).unwrap_or(0) % bound)
}
