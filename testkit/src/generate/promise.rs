//! Random promises and claims, with limits near those that the guards keep.

use super::{Kind, Scope, Sort, Writer};

impl Writer {
    pub(super) fn promises(&mut self) {
        for _ in 0..self.random.u8(2..=5) {
            self.scope = Scope { has_now: self.features.deadlines && self.chance(50), ..Scope::default() };
            let is_of_each_id = self.features.keys && self.chance(45);
            let holder = is_of_each_id.then(|| self.bind("holder", Sort::Id));
            let (keyword, fold, condition) = match self.random.u8(..100) {
                ..30 => ("ceiling", "all", self.upper_bound()),
                30..50 => ("possible", "any", format!("({}) and ({})", self.state_test(), self.state_test())),
                50..70 => {
                    ("invariant", "all", format!("{} implies {}", self.state_test(), self.likely_claim()))
                }
                70..82 if self.features.is_extended => {
                    self.scope.has_old = true;
                    ("invariant", "all", self.likely_claim())
                }
                82..90 => ("invariant", "all", self.condition(2)),
                _ => ("invariant", "all", self.likely_claim()),
            };
            let filter = if is_of_each_id && self.chance(15) {
                format!(" where {}", self.comparison(0))
            } else {
                String::new()
            };
            let condition = holder.map_or(condition.clone(), |holder| {
                format!("{fold}({condition} for {holder} in Holder{filter})")
            });
            let (name, enforced) = (
                self.fresh("claim"),
                if keyword == "possible" || is_of_each_id && self.clauses.way_out {
                    ""
                } else {
                    self.enforcement()
                },
            );
            self.line(format!("{enforced}{keyword} {name}: {condition}"));
        }
    }

    fn state_test(&mut self) -> String {
        match self.read(Sort::Date) {
            Some(deadline) if self.scope.has_now && self.chance(60) => {
                format!("now {} {deadline}", self.pick(&[">", ">=", "=="]))
            }
            _ => self.comparison(0),
        }
    }

    fn holding(&mut self) -> String {
        let total = if self.chance(30) { self.sum_over_ids(Sort::Money) } else { None };
        total.or_else(|| self.read(Sort::Money)).unwrap_or_else(|| self.literal(Sort::Money))
    }

    fn upper_bound(&mut self) -> String {
        let (first, second, most) = (self.holding(), self.holding(), self.random.i32(0..=8));
        let most = self.steps(Sort::Money, most);
        match self.random.u8(..10) {
            _ if self.wants_product(15) => format!("{first} <= {} + {most}", self.product(Sort::Money)),
            _ if self.wants_product(15) => format!("{} <= {most}", self.product(Sort::Money)),
            0..=3 => format!("{first} <= {most}"),
            4..=6 => format!("{first} + {second} <= {most}"),
            7 => format!("{first} <= {second} + {most}"),
            8 => format!("2 * {first} - {second} <= {most}"),
            _ => format!("{} <= {most}", self.value(Sort::Money, 2)),
        }
    }

    /// A condition that is true more often than one drawn blindly.
    pub(super) fn likely_claim(&mut self) -> String {
        let changing = self.some_stored(|each| each.sort.is_amount() && each.kind != Kind::Register);
        match (changing, self.random.u8(..10)) {
            (Some(stored), ..6) if self.scope.has_old => {
                let (entry, slack) = (self.entry(&stored), self.pick(&[0, 0, 1, 2, 3]));
                let slack = self.steps(stored.sort, slack);
                if self.chance(50) {
                    format!("{entry} <= old({entry}) + {slack}")
                } else {
                    format!("{entry} >= old({entry} - {slack})")
                }
            }
            (Some(stored), 6) => format!("{} >= 0", self.entry(&stored)),
            (_, 7 | 8) => self.comparison(1),
            _ => self.upper_bound(),
        }
    }
}
