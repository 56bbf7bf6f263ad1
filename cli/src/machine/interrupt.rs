//! Lets Ctrl-C stop the prover, and wait for the moment that a write takes.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Signals {
    /// Whether a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The last signal, or 0.
    waiting: Arc<AtomicUsize>,
}

static CATCHES_CTRL_C: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C sets this flag. Once it is set, Ctrl-C ends the process at once.
pub fn catch_ctrl_c() -> Arc<AtomicBool> {
    let stop = Arc::new(AtomicBool::new(false));
    CATCHES_CTRL_C.store(true, Ordering::SeqCst);
    let _ = flag::register_conditional_default(SIGINT, stop.clone());
    let _ = flag::register(SIGINT, stop.clone());
    stop
}

static SIGNALS: LazyLock<Mutex<Signals>> = LazyLock::new(|| {
    let signals = Signals { is_idle: Arc::new(true.into()), waiting: Arc::default() };
    for signal in [SIGTERM].into_iter().chain((!CATCHES_CTRL_C.load(Ordering::SeqCst)).then_some(SIGINT)) {
        // It is noted first, so that none is lost as a write ends. Registering fails only for other signals.
        let _ = flag::register_usize(signal, signals.waiting.clone(), signal as usize);
        let _ = flag::register_conditional_default(signal, signals.is_idle.clone());
    }
    Mutex::new(signals)
});

/// A signal that comes during `write` ends the process right after it. One thread writes at a time.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let signals = SIGNALS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let end_if_signalled = || {
        if let signal @ 1.. = signals.waiting.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    };
    signals.is_idle.store(false, Ordering::SeqCst);
    end_if_signalled();
    let result = write();
    signals.is_idle.store(true, Ordering::SeqCst);
    end_if_signalled();
    result
}
