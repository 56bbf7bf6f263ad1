//! Conditions over inequalities, with negation already pushed inward.

use proof_manifest_kernel::{Inequality, Int, Var};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    Atom(Inequality),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn constant(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn as_constant(&self) -> Option<bool> {
        match self {
            Self::All(parts) if parts.is_empty() => Some(true),
            Self::Any(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::flattened(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::flattened(parts, false)
    }

    fn flattened(parts: impl IntoIterator<Item = Self>, all: bool) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) if all => flat.extend(inner),
                Self::Any(inner) if !all => flat.extend(inner),
                decisive if decisive.as_constant().is_some() => return decisive,
                other => flat.push(other),
            }
        }
        match flat.len() {
            1 => flat.remove(0),
            _ if all => Self::All(flat),
            _ => Self::Any(flat),
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Atom(inequality) => Self::Atom(inequality.negated()),
            Self::All(parts) => Self::Any(parts.iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::negated).collect()),
        }
    }

    pub fn implies(&self, consequence: Self) -> Self {
        Self::any([self.negated(), consequence])
    }

    pub fn atoms(&self) -> Vec<&Inequality> {
        match self {
            Self::Atom(inequality) => vec![inequality],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    pub fn map_atoms(&self, replace: &impl Fn(&Inequality) -> Self) -> Self {
        match self {
            Self::Atom(inequality) => replace(inequality),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.map_atoms(replace))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.map_atoms(replace))),
        }
    }

    pub fn holds<'a>(&self, value: &impl Fn(Var) -> &'a Int) -> bool {
        match self {
            Self::Atom(inequality) => inequality.holds(value),
            Self::All(parts) => parts.iter().all(|part| part.holds(value)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(value)),
        }
    }
}
