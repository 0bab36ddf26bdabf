//! Ctrl-C and its like, for the commands that have something to store first.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The signal that has come, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a request to stop only makes [`is_pending`] true. A second Ctrl-C ends the program.
///
/// A signal that cannot be caught acts as it did, so no failure here is an error.
pub fn defer() {
    let pressed = Arc::new(AtomicBool::new(false));
    let _ = flag::register_conditional_default(SIGINT, Arc::clone(&pressed));
    let _ = flag::register(SIGINT, pressed);
    let catch = |signal: c_int| _ = flag::register_usize(signal, CAUGHT.clone(), signal as usize);
    catch(SIGINT);
    catch(SIGTERM);
    #[cfg(unix)]
    if !is_ignored(libc::SIGHUP) {
        catch(libc::SIGHUP);
    }
}

/// Whether a signal is ignored, as `nohup` has the one for a hang-up.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action given the call only writes to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Whether the program has been asked to stop.
pub fn is_pending() -> bool {
    CAUGHT.load(SeqCst) != 0
}

/// Ends the program by the signal that was deferred, if any, so that a shell's loop ends too.
pub fn resume() {
    if is_pending() {
        let _ = signal_hook::low_level::emulate_default_handler(CAUGHT.load(SeqCst) as c_int);
    }
}

/// Makes a write past `ulimit -f` an error like a full disk's, where it would end the program.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
