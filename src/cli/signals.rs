//! What Ctrl-C and SIGTERM do. SIGHUP is left alone, so that nohup protects a run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use inglenook::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::{register, register_conditional_shutdown};

/// Whether the next signal ends the process at once.
static FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal exits with 130. If no handler can be set, it still kills.
pub fn listen() {
    for signal in [SIGINT, SIGTERM] {
        let _ = register_conditional_shutdown(signal, 130, FATAL.clone());
        let _ = register(signal, FATAL.clone());
        let _ = register(signal, STOP.clone());
    }
}

/// For a command that has rows to save or ranks to tell: the first signal only sets this flag.
pub fn stop_flag() -> Arc<AtomicBool> {
    FATAL.store(false, Ordering::Relaxed);
    STOP.clone()
}

/// Fails if a signal has come. One that came while results were being written stopped no search.
pub fn check() -> Result<()> {
    if STOP.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}
