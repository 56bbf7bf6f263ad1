//! The least and the most that each account and pool can ever hold.

#[cfg(feature = "prove")]
mod climb;
#[cfg(feature = "prove")]
mod plan;
#[cfg(feature = "prove")]
mod probe;
#[cfg(feature = "prove")]
mod search;

#[cfg(feature = "prove")]
pub use search::exposure;

/// What one account or pool can hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exposure {
    /// `budget` or `committed[hardware]`. With a kind of id, as in `pledged[Backer]`, it is any one id's entry.
    pub place: String,
    /// The name of its unit.
    pub unit: String,
    /// How low it can go.
    pub least: End,
    /// How high it can go.
    pub most: End,
}

/// The truth lies between `reached` and `bound`, and is exact where they meet. Both are decimal text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct End {
    /// No run gets past it, by a certificate that passed the kernel. `None` if none was found.
    pub bound: Option<String>,
    /// Where `log` ends.
    pub reached: String,
    /// A run in JSON Lines, which the interpreter has replayed.
    pub log: String,
    /// The ids of the `enforced` promises whose refusals the bound leans on.
    pub assumptions: Vec<String>,
}
