//! Following the prover while it works, and stopping it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far the search for verdicts has come. None of it is a verdict yet, since its evidence is checked at the end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress<'p> {
    /// How many obligations need the prover.
    pub all: usize,
    /// The ids of those that have neither a proof nor a run yet.
    pub open: Vec<&'p str>,
    /// The ids of the promises that a run has broken.
    pub broken: Vec<&'p str>,
}

type Listener = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The default hears nothing, and never stops.
#[derive(Clone, Default)]
pub struct Watch {
    pub(crate) stop: Arc<AtomicBool>,
    #[cfg_attr(not(feature = "prove"), expect(dead_code, reason = "only the prover has progress to tell"))]
    pub(crate) listener: Option<Listener>,
}

impl Watch {
    /// Once the flag is set, [`prove`](crate::prove) soon returns what it has, with the rest UNKNOWN, in a report that
    /// cannot be sealed. All else that needs the prover fails with [`Cause::Stopped`](crate::Cause::Stopped).
    pub fn stopped_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// The listener is called often, from any thread, and changes no result.
    pub fn heard_by(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Whether its flag is set.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(crate) fn unheard(&self) -> Self {
        Self { stop: self.stop.clone(), listener: None }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Watch").field("is_stopped", &self.is_stopped()).finish_non_exhaustive()
    }
}
