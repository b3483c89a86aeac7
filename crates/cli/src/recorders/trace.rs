//! `--trace`: the spans as a Chrome trace.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;
use jostle_scene::Scene;
use jostle_scene::json::Answer;
use tracing::Level;
use tracing_chrome::{ChromeLayerBuilder, FlushGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::output::Output;
use crate::recorders::Recorder;

pub(crate) struct Trace {
    guard: FlushGuard,
    errors: Receiver<io::Error>,
}

impl Trace {
    /// Records the spans of every thread from now on.
    pub(crate) fn start(output: Output) -> Result<Self> {
        let (sender, errors) = mpsc::channel();
        let writer = Unfailing { output, errors: Some(sender) };
        let (layer, guard) =
            ChromeLayerBuilder::new().writer(writer).include_args(true).include_locations(false).build();
        let spans = Targets::new().with_target("jostle", Level::DEBUG);
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(spans).with(layer))?;
        Ok(Self { guard, errors })
    }
}

impl Recorder for Trace {
    fn tick(&mut self, _: &mut Scene, _: &[Answer]) -> Result<()> {
        self.errors.try_recv().map_or(Ok(()), |error| Err(error.into()))
    }

    fn finish(self: Box<Self>, _: &mut Scene) -> Result<()> {
        drop(self.guard);
        self.errors.try_recv().map_or(Ok(()), |error| Err(error.into()))
    }
}

/// `tracing-chrome` panics if a write fails, so this sends the first error aside and then writes no more.
struct Unfailing {
    output: Output,
    errors: Option<Sender<io::Error>>,
}

impl Unfailing {
    fn attempt(&mut self, write: impl FnOnce(&mut Output) -> io::Result<()>) {
        if let Some(errors) = &self.errors
            && let Err(error) = write(&mut self.output)
        {
            errors.send(error).ok();
            self.errors = None;
        }
    }
}

impl Write for Unfailing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|output| output.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Output::flush);
        Ok(())
    }
}
