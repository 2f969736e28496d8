//! The one source of every decision that the generator makes.

use std::ops::{Range, RangeInclusive};

/// The choices that made one case. Replaying them makes it again; the shrinker edits them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Each choice, in order. Zero is always the simplest.
    pub(super) values: Vec<u32>,
    /// Runs of choices that made one element, inner ones before those that enclose them.
    pub(super) spans: Vec<Range<usize>>,
}

enum Feed<'a> {
    /// With a point in `0..1` for the [scheduled](Choices::scheduled) choices.
    Random(fastrand::Rng, f64),
    Bytes(&'a [u8]),
    Replay(&'a [u32]),
}

/// A recorded stream of choices, fed by a seed, a fuzzer's bytes or an earlier record. Once a
/// finite feed runs out, every choice is zero.
pub struct Choices<'a> {
    feed: Feed<'a>,
    record: Record,
}

impl<'a> Choices<'a> {
    fn new(feed: Feed<'a>) -> Choices<'a> {
        let record = Record { values: Vec::with_capacity(1024), spans: Vec::with_capacity(256) };
        Choices { feed, record }
    }

    /// The choices of case `number` of a seed, which depend on nothing else.
    pub fn seeded(seed: u64, number: u64) -> Choices<'a> {
        // Mixed one after the other, so that neighbouring seeds share no cases.
        let base = fastrand::Rng::with_seed(seed).u64(..);
        // Steps of the golden ratio leave the smallest gaps in any run of numbers.
        let turn = base.wrapping_add(number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let turn = (turn >> 11) as f64 / (1u64 << 53) as f64;
        Choices::new(Feed::Random(fastrand::Rng::with_seed(base ^ number).fork(), turn))
    }

    /// Choices read from a fuzzer's input, a byte for most of them.
    pub fn from_bytes(bytes: &'a [u8]) -> Choices<'a> {
        Choices::new(Feed::Bytes(bytes))
    }

    /// The choices of a [`Record`], edited or not.
    pub(super) fn replay(values: &'a [u32]) -> Choices<'a> {
        Choices::new(Feed::Replay(values))
    }

    /// What has been chosen.
    pub fn into_record(self) -> Record {
        self.record
    }

    /// A choice from `0..=max`. `skew` maps an even draw from `0..=spread` onto it.
    fn draw(&mut self, max: u32, spread: u32, skew: impl FnOnce(u32) -> u32) -> u32 {
        let value = match &mut self.feed {
            Feed::Random(rng, _) => skew(rng.u32(..=spread)),
            Feed::Bytes(bytes) => {
                let width = (32 - spread.leading_zeros()).div_ceil(8) as usize;
                let (taken, rest) = bytes.split_at(width.min(bytes.len()));
                *bytes = rest;
                let raw = taken.iter().fold(0, |raw, &byte| raw << 8 | u64::from(byte));
                skew((raw % (u64::from(spread) + 1)) as u32)
            }
            Feed::Replay(values) => values.split_off_first().map_or(0, |&value| value.min(max)),
        };
        self.record.values.push(value);
        value
    }

    /// A number in a range; the start is the simplest.
    pub(super) fn range(&mut self, range: RangeInclusive<u32>) -> u32 {
        let max = range.end().saturating_sub(*range.start());
        range.start() + self.draw(max, max, |value| value)
    }

    /// A position in a list of `length` elements, or 0 if it is empty.
    pub(super) fn index(&mut self, length: usize) -> usize {
        self.range(0..=length.saturating_sub(1) as u32) as usize
    }

    /// True `numerator` times in `denominator`. False is the simpler.
    pub(super) fn chance(&mut self, numerator: u32, denominator: u32) -> bool {
        let first_true = denominator.saturating_sub(numerator).max(1);
        self.draw(1, denominator.saturating_sub(1), |value| u32::from(value >= first_true)) == 1
    }

    /// One element of a list that is not empty; the first is the simplest.
    pub fn pick<'t, T>(&mut self, options: &'t [T]) -> &'t T {
        &options[self.index(options.len())]
    }

    /// One of `options`, if there are any; the first is the simplest.
    pub(super) fn choose<T>(&mut self, mut options: impl Iterator<Item = T> + Clone) -> Option<T> {
        options.nth(self.index(options.clone().count()))
    }

    /// Any subset of the bits of `mask`; none is the simplest.
    pub(super) fn bits(&mut self, mask: u16) -> u16 {
        self.range(0..=0xffff) as u16 & mask
    }

    /// Puts an element anywhere in a list, and gives its position. The end is the simplest.
    pub(super) fn insert<T>(&mut self, list: &mut Vec<T>, element: T) -> usize {
        let at = list.len() - self.index(list.len() + 1);
        list.insert(at, element);
        at
    }

    /// A position in `weights`, chosen in proportion to them. A zero weight is never chosen,
    /// unless all are zero.
    pub(super) fn weighted(&mut self, weights: &[u32]) -> usize {
        let total: u32 = weights.iter().sum();
        let last = weights.len().saturating_sub(1) as u32;
        let chosen = self.draw(last, total.saturating_sub(1), |mut ticket| {
            let passed = weights.iter().take_while(|&&weight| {
                ticket.checked_sub(weight).map(|rest| ticket = rest).is_some()
            });
            (passed.count() as u32).min(last)
        }) as usize;
        // A replay may name an option that is not open now.
        (chosen..weights.len()).chain(0..chosen).find(|&at| weights[at] > 0).unwrap_or(0)
    }

    /// The same, for the first few choices of a case. The consecutive cases of a seed share these
    /// out evenly, so a combination whose odds are one in N comes up at least once in any 3 N.
    pub(super) fn scheduled(&mut self, weights: &[u32]) -> usize {
        let Feed::Random(rng, turn) = &mut self.feed else { return self.weighted(weights) };
        let mut ticket = *turn * f64::from(weights.iter().sum::<u32>());
        for (at, weight) in weights.iter().map(|&weight| f64::from(weight)).enumerate() {
            if ticket < weight {
                // The noise is for a case that has to draw again and again.
                *turn = (ticket / weight + rng.f64() * 1e-9).fract();
                self.record.values.push(at as u32);
                return at;
            }
            ticket -= weight;
        }
        self.weighted(weights)
    }

    /// Marks the choices that `make` draws as one element, which the shrinker may delete or zero.
    pub(super) fn span<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let made = make(self);
        self.close(mark);
        made
    }

    /// Starts a span, for code that cannot lend the stream to a closure.
    pub(super) fn mark(&self) -> usize {
        self.record.values.len()
    }

    /// The choices made since `mark`, from which [`Choices::replay`] makes the same thing again.
    pub(super) fn since(&self, mark: usize) -> &[u32] {
        &self.record.values[mark..]
    }

    /// Ends the span that started at `mark`.
    pub(super) fn close(&mut self, mark: usize) {
        self.record.spans.push(mark..self.mark());
    }

    /// Calls `element` up to `most` times, `mean` on average. It asks "one more?" before each, so
    /// that deleting an element's span leaves its neighbours as they were.
    pub(super) fn repeat(&mut self, mean: u32, most: usize, mut element: impl FnMut(&mut Self)) {
        for _ in 0..most {
            let mark = self.mark();
            if !self.chance(mean, mean + 1) {
                break;
            }
            element(self);
            self.close(mark);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(choices: &mut Choices) -> Vec<usize> {
        let mut drawn = vec![choices.weighted(&[0, 5, 0, 1])];
        choices.repeat(20, 50, |choices| drawn.push(choices.range(3..=70_000) as usize));
        drawn
    }

    #[test]
    fn a_record_replays_whatever_fed_it() {
        for mut choices in [Choices::seeded(1, 2), Choices::from_bytes(&[5, 9, 1, 2, 3, 7, 200])] {
            let drawn = sample(&mut choices);
            assert!(drawn.len() > 1);
            assert_eq!(sample(&mut Choices::replay(&choices.into_record().values)), drawn);
        }
    }

    #[test]
    fn scheduled_choices_leave_no_long_gap() {
        let is_rarest = |number| {
            let mut choices = Choices::seeded(9, number);
            (choices.scheduled(&[9, 1]), choices.scheduled(&[1, 0, 9])) == (1, 0)
        };
        let hits: Vec<_> = (0..30_000).filter(|&number| is_rarest(number)).collect();
        assert!(hits.len().abs_diff(300) < 5, "{}", hits.len());
        assert!(hits.windows(2).all(|pair| pair[1] - pair[0] <= 300));
    }

    #[test]
    fn an_empty_feed_gives_the_simplest_open_choices() {
        assert_eq!(sample(&mut Choices::from_bytes(&[])), [1]);
        assert_eq!(sample(&mut Choices::replay(&[])), [1]);
    }
}
