//! The names by which a front end's user sets things.

/// Each stands in a sentence after `pass` or `raise`, as a flag does.
#[derive(Clone, Copy, Debug)]
pub struct Controls {
    pub allow: &'static str,
    pub budget: &'static str,
    pub depth: &'static str,
    pub log: &'static str,
    pub signers: &'static str,
    pub verify_time: &'static str,
}
