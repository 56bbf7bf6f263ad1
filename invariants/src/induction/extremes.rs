//! The most that a term can be where a rule is taken.

use proof_manifest_kernel::{Inequality, Int, Polynomial};

use super::Question;
use super::questions::Reply;
use super::state::Induction;
use crate::budget::{Budget, Budgeted};
use crate::guess::Guesser;
use crate::point::Point;

/// What is known of a maximum.
#[derive(Default)]
pub struct Maximum {
    /// The best point that was found, and the term's value there.
    pub reached: Option<(Point, Int)>,
    /// The term is always below this.
    pub beyond: Option<Int>,
}

impl Induction<'_> {
    /// Looks only from `least` up, and asks at most so many `questions`.
    pub(super) fn maximum(
        &mut self,
        under: &Question,
        (term, least): (&Polynomial, &Int),
        questions: usize,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<Maximum> {
        let usual = self
            .background
            .usual
            .in_turn(self.translation, self.translation.turn_of_rule[under.rule])
            .of(term)
            .high;
        let (mut known, mut wanted, mut corner) = (Maximum::default(), least.clone(), usual);
        for asked in 0..questions {
            let mut assumed = under.assumed.clone();
            assumed.push(vec![Inequality::non_negative(term.clone().plus(-&wanted))]);
            let mut summit = None;
            match self.ask(&Question { assumed, ..*under }, guesser, budget)? {
                Reply::At(point) => {
                    let value = point.value(term).max(wanted.clone());
                    summit = self.questions.climb(under.rule, term, budget)?;
                    known.reached = Some((point, value));
                }
                Reply::Never(_) => known.beyond = Some(wanted.clone()),
            }
            let Some((_, reached)) = &known.reached else { break };
            let is_open =
                |value: &Int| value > reached && known.beyond.as_ref().is_none_or(|beyond| value < beyond);
            let next = reached + 1u8;
            if !is_open(&next) {
                break;
            }
            // With products, the summit is only that of a slice, and the top is mostly at the ends of the ranges.
            let at_a_corner = corner.take_if(|_| self.background.has_products).filter(is_open);
            wanted = at_a_corner.or(summit.filter(is_open)).unwrap_or_else(|| match &known.beyond {
                _ if wanted != next
                    && (asked < 4 || asked % 2 == 0)
                    && wanted <= *reached
                    && *reached > *least =>
                {
                    next
                }
                Some(beyond) => (reached + beyond) / 2u8,
                None if asked < 2 => next,
                None => reached + (reached - least + 1u8) * 4u8,
            });
        }
        Ok(known)
    }
}
