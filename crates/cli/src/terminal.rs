//! Talking to the user on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Prints one line. It may quote a file, so control characters are escaped.
pub(crate) fn note(message: impl Display) {
    let mut line = String::new();
    for character in message.to_string().chars() {
        if character.is_control() { line.extend(character.escape_debug()) } else { line.push(character) }
    }
    // With standard error closed there is nobody left to tell.
    writeln!(io::stderr(), "{line}").ok();
}

/// Whether the reader of the output has gone, as `head` does once it has enough.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A bar that shows on a terminal once a run has proved long, and is cleared when dropped.
pub(crate) struct Progress {
    bar: ProgressBar,
    shows_at: Option<Instant>,
}

impl Progress {
    pub(crate) fn new(label: &str, ticks: u64) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} ticks, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(ticks), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is well formed"))
            .with_message(label.to_owned())
            .with_finish(ProgressFinish::AndClear);
        Self { bar, shows_at: Some(Instant::now() + Duration::from_millis(500)) }
    }

    pub(crate) fn advance(&mut self) {
        if self.shows_at.take_if(|time| *time <= Instant::now()).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(1);
    }
}
