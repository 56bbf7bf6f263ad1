//! Programs on machine words, and the machine that runs them. Every operation is checked for overflow.

use proof_manifest_dsl::calendar::add_months;
use proof_manifest_dsl::contract::{Comparison, Rounding};

/// A position among the registers: first the state's slots, and then constants and intermediate values.
pub type Register = u32;

/// The register at `base` plus the value of `index`.
#[derive(Clone, Copy, Debug)]
pub struct Indexed {
    pub base: Register,
    pub index: Register,
}

/// Jumps only go forward, so every program ends. The first register of an operation is the one that it writes.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Copy(Register, Register),
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Multiply(Register, Register, Register),
    Min(Register, Register, Register),
    Max(Register, Register, Register),
    /// The rounded quotient. The divisor is not zero.
    Round(Rounding, Register, Register, Register),
    AddMonths(Register, Register, Register),
    /// Of so many registers in a row.
    Sum(Register, Register, u32),
    Load(Register, Indexed),
    /// These three write a slot, and can be undone.
    Store(Indexed, Register),
    Gain(Indexed, Register),
    Lose(Indexed, Register),
    Jump(u32),
    JumpIf(Comparison, Register, Register, u32),
    /// A wanted goal, which counts if the step takes effect.
    Hit(u32),
    Refuse,
    /// With the goal that it hits, if that is wanted.
    Fault(Option<u32>),
}

pub type Program = Vec<Op>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Refused,
    Fault(Option<u32>),
    Overflow,
}

pub struct Processor {
    pub registers: Vec<i64>,
    /// Each slot written, with what it held.
    pub journal: Vec<(usize, i64)>,
    pub hits: Vec<u32>,
    /// The operations run, or more.
    pub effort: u64,
}

impl Processor {
    #[inline]
    pub fn run(&mut self, program: &[Op]) -> Result<(), Stop> {
        self.effort += program.len() as u64;
        let mut next = 0;
        while let Some(op) = program.get(next) {
            next += 1;
            let get = |register: Register| self.registers[register as usize];
            let at = |entry: Indexed| entry.base as usize + get(entry.index) as usize;
            let (to, value) = match *op {
                Op::Copy(to, from) => (to, Some(get(from))),
                Op::Add(to, left, right) => (to, get(left).checked_add(get(right))),
                Op::Subtract(to, left, right) => (to, get(left).checked_sub(get(right))),
                Op::Multiply(to, left, right) => (to, get(left).checked_mul(get(right))),
                Op::Min(to, left, right) => (to, Some(get(left).min(get(right)))),
                Op::Max(to, left, right) => (to, Some(get(left).max(get(right)))),
                Op::Round(mode, to, dividend, divisor) => {
                    (to, rounded_quotient(mode, get(dividend), get(divisor)))
                }
                Op::AddMonths(to, day, months) => {
                    (to, add_months(&get(day).into(), &get(months).into()).try_into().ok())
                }
                Op::Sum(to, first, count) => {
                    self.effort += u64::from(count / 8);
                    let terms = &self.registers[first as usize..][..count as usize];
                    (to, sum(terms))
                }
                Op::Load(to, from) => (to, Some(self.registers[at(from)])),
                Op::Store(slot, value) | Op::Gain(slot, value) | Op::Lose(slot, value) => {
                    let (slot, value) = (at(slot), get(value));
                    let value = match op {
                        Op::Gain(..) => self.registers[slot].checked_add(value),
                        Op::Lose(..) => self.registers[slot].checked_sub(value),
                        _ => Some(value),
                    };
                    self.write(slot, value.ok_or(Stop::Overflow)?);
                    continue;
                }
                Op::Jump(target) => {
                    next = target as usize;
                    continue;
                }
                Op::JumpIf(comparison, left, right, target) => {
                    if holds(comparison, get(left), get(right)) {
                        next = target as usize;
                    }
                    continue;
                }
                Op::Hit(goal) => {
                    self.hits.push(goal);
                    continue;
                }
                Op::Refuse => return Err(Stop::Refused),
                Op::Fault(goal) => return Err(Stop::Fault(goal)),
            };
            self.registers[to as usize] = value.ok_or(Stop::Overflow)?;
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, slot: usize, value: i64) {
        self.journal.push((slot, std::mem::replace(&mut self.registers[slot], value)));
    }

    /// Undoes every write but the first `kept`.
    #[inline]
    pub fn roll_back(&mut self, kept: usize) {
        for (slot, value) in self.journal.drain(kept..).rev() {
            self.registers[slot] = value;
        }
    }
}

#[inline]
fn sum(terms: &[i64]) -> Option<i64> {
    // Fewer than 2^32 terms below 2^31 cannot overflow, and this loop compiles to vector instructions.
    let (total, bits) =
        terms.iter().fold((0_i64, 0), |(total, bits), term| (total.wrapping_add(*term), bits | term));
    if bits >> 31 == 0 {
        Some(total)
    } else {
        terms.iter().map(|term| i128::from(*term)).sum::<i128>().try_into().ok()
    }
}

#[inline]
fn holds(comparison: Comparison, left: i64, right: i64) -> bool {
    match comparison {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
    }
}

pub fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Less,
    }
}

fn rounded_quotient(mode: Rounding, dividend: i64, divisor: i64) -> Option<i64> {
    let (whole, rest) = (dividend.checked_div(divisor)?, dividend.checked_rem(divisor)?.unsigned_abs());
    let against_half = rest.cmp(&(divisor.unsigned_abs() - rest));
    let away_from_zero = match mode {
        Rounding::Down => false,
        Rounding::Up => rest != 0,
        Rounding::Floor => rest != 0 && (dividend < 0) != (divisor < 0),
        Rounding::HalfUp => against_half.is_ge(),
        Rounding::HalfEven => against_half.is_gt() || against_half.is_eq() && whole % 2 != 0,
    };
    whole.checked_add(if away_from_zero { dividend.signum() * divisor.signum() } else { 0 })
}

#[cfg(test)]
mod tests {
    use proof_manifest_dsl::interpret::round;
    use proof_manifest_dsl::value::Number;

    use super::*;

    #[test]
    fn quotients_round_as_the_interpreter_rounds() {
        let numbers = || (-9..=9).chain([i64::MIN, i64::MIN + 1, i64::MAX - 1, i64::MAX]);
        for mode in [Rounding::Down, Rounding::Up, Rounding::HalfUp, Rounding::HalfEven] {
            for (dividend, divisor) in
                numbers().flat_map(|a| numbers().filter(|b| *b != 0).map(move |b| (a, b)))
            {
                let exact = round(mode, &(Number::from(dividend) / Number::from(divisor)), &Number::ONE);
                assert_eq!(rounded_quotient(mode, dividend, divisor), exact.floor().try_into().ok());
            }
        }
    }
}
