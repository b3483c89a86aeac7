//! The signals that would end the process.

use std::io;

/// Makes a write past `ulimit -f` an error like any other.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
}

/// Calls `tidy` on a signal, and holds what it returns until the process is gone.
#[cfg(unix)]
pub(crate) fn before_dying<Held: 'static>(tidy: fn() -> Held) -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    // A handler for SIGHUP would undo `nohup`, which leaves neither output on the terminal.
    let hang_up = (io::stdout().is_terminal() || io::stderr().is_terminal()).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in &mut signals {
            let _held = tidy();
            // A shell stops its script or loop only if the signal itself ended the command.
            emulate_default_handler(signal).ok();
        }
    })?;
    Ok(())
}

/// Calls `tidy` on Ctrl-C, and holds what it returns until the process is gone.
#[cfg(windows)]
pub(crate) fn before_dying<Held: 'static>(tidy: fn() -> Held) -> io::Result<()> {
    let handler = move || {
        let _held = tidy();
        std::process::exit(130)
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}
