//! The registers and jumps of the programs being built, and arithmetic on scaled integers.
//!
//! Whatever returns `None` here has met something that machine words cannot hold, and the interpreter takes over.

use dashu_int::IBig;
use dashu_int::ops::{Gcd, UnsignedAbs};
use foldhash::HashMap;
use proof_manifest_dsl::contract::Comparison;
use proof_manifest_dsl::value::Number;

use super::program::{Op, Program, Register};

/// Past so many operations or registers, compiling would cost more than it saves.
const MOST_OPS: usize = 1 << 23;

/// A value: the register's content times `scale`. A truth value is 0 or 1, and a variant is its position.
#[derive(Clone, Debug)]
pub struct Word {
    pub register: Register,
    pub scale: Number,
}

impl Word {
    pub fn whole(register: Register) -> Self {
        Self { register, scale: Number::ONE }
    }
}

#[derive(Clone, Copy)]
pub struct Label(u32);

#[derive(Default)]
pub struct Builder {
    /// What each register holds at first.
    pub registers: Vec<i64>,
    /// The registers before this one are the state's slots.
    pub slots: usize,
    is_constant: Vec<bool>,
    constants: HashMap<i64, Register>,
    ops: Program,
    labels: Vec<u32>,
    finished_ops: usize,
}

impl Builder {
    /// The first of these new registers.
    pub fn allocate(&mut self, values: impl IntoIterator<Item = i64>) -> Register {
        let first = self.registers.len() as Register;
        self.registers.extend(values);
        self.is_constant.resize(self.registers.len(), false);
        first
    }

    pub fn temporary(&mut self) -> Register {
        self.allocate([0])
    }

    pub fn constant(&mut self, value: i64) -> Register {
        if let Some(register) = self.constants.get(&value) {
            return *register;
        }
        let register = self.allocate([value]);
        self.is_constant[register as usize] = true;
        self.constants.insert(value, register);
        register
    }

    pub fn constant_in(&self, register: Register) -> Option<i64> {
        self.is_constant[register as usize].then(|| self.registers[register as usize])
    }

    pub fn is_slot(&self, register: Register) -> bool {
        (register as usize) < self.slots
    }

    pub fn has_room(&self) -> bool {
        self.finished_ops + self.ops.len() + self.registers.len() < MOST_OPS
    }

    pub fn emit(&mut self, op: Op) {
        self.ops.push(op);
    }

    pub fn compute(
        &mut self,
        op: impl FnOnce(Register, Register, Register) -> Op,
        left: Register,
        right: Register,
    ) -> Register {
        let to = self.temporary();
        self.emit(op(to, left, right));
        to
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.ops.len() as u32;
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Op::Jump(label.0));
    }

    pub fn jump_if(&mut self, comparison: Comparison, left: Register, right: Register, label: Label) {
        self.emit(Op::JumpIf(comparison, left, right, label.0));
    }

    pub fn jump_if_constant(&mut self, left: Register, comparison: Comparison, right: i64, label: Label) {
        let right = self.constant(right);
        self.jump_if(comparison, left, right, label);
    }

    pub fn finish(&mut self) -> Program {
        for op in &mut self.ops {
            if let Op::Jump(target) | Op::JumpIf(.., target) = op {
                *target = self.labels[*target as usize];
            }
        }
        self.labels.clear();
        self.finished_ops += self.ops.len();
        self.ops.drain(..).collect()
    }

    pub fn number(&mut self, number: &Number) -> Option<Word> {
        let register = self.constant(number.numerator().try_into().ok()?);
        Some(Word { register, scale: Number::from_parts(IBig::ONE, number.denominator()) })
    }

    /// The same value in a register that no later write to the state changes.
    pub fn steady(&mut self, register: Register) -> Register {
        if self.is_slot(register) {
            self.compute(|to, from, _| Op::Copy(to, from), register, 0)
        } else {
            register
        }
    }

    pub fn times(&mut self, register: Register, factor: &IBig) -> Option<Register> {
        if factor.is_one() {
            return Some(register);
        }
        let factor = i64::try_from(factor).ok()?;
        Some(match self.constant_in(register) {
            Some(value) => self.constant(value.checked_mul(factor)?),
            None => {
                let factor = self.constant(factor);
                self.compute(Op::Multiply, register, factor)
            }
        })
    }

    /// The value in whole multiples of `scale`, which by its grain it is.
    pub fn in_steps(&mut self, word: &Word, scale: &Number) -> Option<Register> {
        if word.scale == *scale {
            return Some(word.register);
        }
        let ratio = &word.scale / scale;
        let multiplied = self.times(word.register, &ratio.numerator())?;
        if ratio.is_int() {
            return Some(multiplied);
        }
        let divisor = self.constant(ratio.denominator().try_into().ok()?);
        Some(self.compute(
            |to, left, right| Op::Round(proof_manifest_dsl::contract::Rounding::Down, to, left, right),
            multiplied,
            divisor,
        ))
    }

    /// The values on one scale, and that scale.
    pub fn aligned(&mut self, words: &[Word]) -> Option<(Vec<Register>, Number)> {
        let scale = common_scale(words.iter());
        Some((words.iter().map(|word| self.in_steps(word, &scale)).collect::<Option<_>>()?, scale))
    }
}

/// The greatest scale that all of theirs are whole multiples of.
pub fn common_scale<'w>(mut words: impl Iterator<Item = &'w Word>) -> Number {
    let first = words.next().map_or(Number::ONE, |word| word.scale.clone());
    words.fold(first, |common, Word { scale, .. }| {
        if common == *scale {
            return common;
        }
        let numerator = common.numerator().unsigned_abs().gcd(scale.numerator().unsigned_abs());
        Number::from_parts(
            numerator.into(),
            common.denominator() / common.denominator().gcd(scale.denominator()) * scale.denominator(),
        )
    })
}
