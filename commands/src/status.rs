//! The three exit statuses.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    AllIsWell = 0,
    Finding = 1,
    CouldNotRun = 2,
}

impl Status {
    pub fn finding_if(is_finding: bool) -> Self {
        if is_finding { Self::Finding } else { Self::AllIsWell }
    }
}
