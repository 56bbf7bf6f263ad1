//! One sentence of a reading, and those that stand under it.

/// Each name of the drafter's stands in backticks, so that it cannot pass for one of our words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    pub text: String,
    pub under: Vec<Sentence>,
}

impl Sentence {
    pub fn over(text: impl Into<String>, under: Vec<Self>) -> Self {
        Self { text: text.into(), under }
    }

    /// Its own, and each under it.
    pub fn texts(&self) -> Vec<&str> {
        [&*self.text].into_iter().chain(self.under.iter().flat_map(Self::texts)).collect()
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self::over(text, Vec::new())
    }
}
