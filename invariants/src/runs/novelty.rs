//! Tells the states that show something new: two variables that stand together as they never have before.
//!
//! This is novelty of width two (Lipovetzky and Geffner, "Width and Serialization of Classical Planning Problems",
//! 2012). There are few such pairs, so the states that are kept do not crowd each other out.

use proof_manifest_kernel::Int;
use proof_manifest_model::Interval;

use crate::bits::Bits;
use crate::budget::Budget;
use crate::point::Point;
use crate::ranges::width;

/// A variable with fewer values stands in a way of its own at each.
const WAYS: usize = 8;
/// In a wider state, each variable is paired only with itself.
const MOST_PAIRED: usize = 200;

pub struct Novelty<'m> {
    start: &'m [Int],
    usual: &'m [Interval],
    /// For each way in which a variable can stand, those that it has been seen with.
    concurrency: Vec<Bits>,
}

/// From the most new to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    Single,
    Pair,
    None,
}

impl<'m> Novelty<'m> {
    pub fn new(start: &'m [Int], usual: &'m [Interval]) -> Self {
        Self { start, usual, concurrency: vec![Bits::default(); WAYS * start.len()] }
    }

    fn way(&self, position: usize, value: &Int) -> usize {
        let (first, usual) = (&self.start[position], &self.usual[position]);
        let way = match (&usual.low, width(usual)) {
            (Some(low), Some(..WAYS)) => usize::try_from(value - low).unwrap_or(0).min(WAYS - 1),
            _ if value == first => 0,
            (Some(low), _) if value == low => 1,
            _ if usual.high.as_ref() == Some(value) => 2,
            _ => 3 + usize::from(value > first),
        };
        WAYS * position + way
    }

    pub fn of(&mut self, point: &Point, budget: &Budget) -> News {
        let ways: Vec<usize> =
            point.0.iter().enumerate().map(|(position, value)| self.way(position, value)).collect();
        let (mut all, mut news) = (Bits::default(), News::None);
        ways.iter().filter(|_| ways.len() <= MOST_PAIRED).for_each(|way| all.insert(*way));
        budget.tick(ways.len() * (8 + ways.len().min(MOST_PAIRED) / 16));
        for way in ways {
            let concurrency = &mut self.concurrency[way];
            if concurrency.is_empty() {
                news = News::Single;
                concurrency.insert(0);
            }
            if concurrency.absorb(&all) {
                news = news.min(News::Pair);
            }
        }
        news
    }
}
