//! A place's first value, capacity or refill.

use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ByKey<T> {
    Same(T),
    /// For each variant of the place's key.
    Each(Vec<T>),
}

impl<T: PartialEq> ByKey<T> {
    /// From the value for each variant, of which there is at least one.
    pub fn of(mut values: Vec<T>) -> Self {
        if values.windows(2).all(|pair| pair[0] == pair[1]) {
            Self::Same(values.swap_remove(0))
        } else {
            Self::Each(values)
        }
    }
}

impl<T> ByKey<T> {
    pub fn at(&self, key: Option<&Value>) -> &T {
        self.of_variant(if let Some(Value::Variant(position)) = key { *position } else { 0 })
    }

    pub fn of_variant(&self, position: usize) -> &T {
        match self {
            Self::Same(value) => value,
            Self::Each(values) => &values[position],
        }
    }

    pub fn all(&self) -> &[T] {
        match self {
            Self::Same(value) => std::slice::from_ref(value),
            Self::Each(values) => values,
        }
    }

    pub fn map<U>(&self, mut other: impl FnMut(&T) -> U) -> ByKey<U> {
        match self {
            Self::Same(value) => ByKey::Same(other(value)),
            Self::Each(values) => ByKey::Each(values.iter().map(other).collect()),
        }
    }
}
