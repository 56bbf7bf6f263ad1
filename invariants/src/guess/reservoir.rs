//! Many more states of real runs than the examples hold. A candidate is tried on them before it costs a question.

use std::cell::RefCell;
use std::rc::Rc;

use proof_manifest_kernel::{Clause, variables_of};

use crate::budget::Budget;
use crate::point::Point;

/// Its states hold at most about this many values.
const MOST_VALUES: usize = 400_000;

#[derive(Default)]
pub struct Reservoir {
    points: RefCell<Vec<Rc<Point>>>,
    /// Those that have refuted a candidate, and so are worth having as examples.
    telling: RefCell<Vec<Rc<Point>>>,
}

impl Reservoir {
    /// Where there is no room, every other old state makes way.
    pub fn add(&self, new: impl Iterator<Item = Point>) {
        let mut points = self.points.borrow_mut();
        points.extend(new.map(Rc::new));
        while points.len() > 64 && points.len() * points[0].0.len() > MOST_VALUES {
            *points = points.iter().step_by(2).cloned().collect();
        }
    }

    pub fn against(&self, clause: &Clause, budget: &Budget) -> Option<Rc<Point>> {
        let points = self.points.borrow();
        let position = points.iter().rev().position(|point| !point.satisfies(clause));
        budget.tick(position.unwrap_or(points.len()) * (3 + 2 * variables_of(clause).count()));
        let point = points.iter().nth_back(position?)?.clone();
        self.telling.borrow_mut().push(point.clone());
        Some(point)
    }

    pub fn take_the_telling(&self) -> Vec<Rc<Point>> {
        self.telling.take()
    }
}
