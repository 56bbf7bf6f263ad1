//! The code of each lint. It never changes its meaning, and is never used again for another.

use proof_manifest_dsl::diagnostic::{Class, Code};

const fn lint(text: &'static str) -> Code {
    Code { text, class: Class::Lint }
}

pub const UNUSED: Code = lint("W0001");
pub const NEVER_READ: Code = lint("W0002");
pub const TWIN_EVENTS: Code = lint("W0003");
pub const TRIVIAL_PROMISE: Code = lint("W0004");
pub const MISSING_ENSURES: Code = lint("W0005");
pub const IDLE_GUARD: Code = lint("W0006");
pub const ROUNDED_PERCENT: Code = lint("W0007");
pub const LOOKALIKE_NAME: Code = lint("W0008");
pub const OPEN_EVENT: Code = lint("W0009");
pub const UNBOUNDED_ACCOUNT: Code = lint("W0010");
pub const IDLE_CLAUSE: Code = lint("W0011");
pub const PROSE_FIGURE: Code = lint("W0012");
