//! The flags that each start a recorder.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, value_parser};
use jostle_scene::Scene;

use super::Recorder;
use super::draw::{Animation, Picture};
use super::log::Log;
use super::recording::Recording;
use super::state::{FinalState, Snapshot};
use super::trace::Trace;
use crate::output::Outputs;

#[derive(clap::Args)]
#[command(next_help_heading = "Files to write (- is standard output)", group(ArgGroup::new("pictures").multiple(true)))]
pub(crate) struct Files {
    /// The final state, as a scene file
    #[arg(long, value_name = "F")]
    out: Option<PathBuf>,
    /// The final state, as a snapshot that `jostle run` goes on from
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// The start, every edit and each hash, for `jostle replay`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// A line of JSON after each step: hash, events, answers and bodies
    #[arg(long, value_name = "F")]
    log: Option<PathBuf>,
    /// The spans of each step, as a Chrome trace for Perfetto
    #[arg(long, value_name = "F")]
    trace: Option<PathBuf>,
    /// A picture of the final state
    #[arg(long, value_name = "F", group = "pictures")]
    png: Option<PathBuf>,
    /// An animation of the run
    #[arg(long, value_name = "F", group = "pictures")]
    gif: Option<PathBuf>,
    /// The longer side of a picture or animation
    #[arg(long, value_name = "N", default_value_t = 1200, value_parser = value_parser!(u16).range(64..=4096))]
    #[arg(requires = "pictures")]
    pixels: u16,
}

impl Files {
    /// Opens them all before the first step, so that a bad path costs no run.
    pub(crate) fn open(
        &self,
        outputs: &mut Outputs,
        scene: &mut Scene,
        ticks: u64,
    ) -> Result<Vec<Box<dyn Recorder>>> {
        let mut recorders: Vec<Box<dyn Recorder>> = Vec::new();
        if let Some(path) = &self.out {
            recorders.push(Box::new(FinalState(outputs.create(path)?)));
        }
        if let Some(path) = &self.save {
            recorders.push(Box::new(Snapshot(outputs.create(path)?)));
        }
        if let Some(path) = &self.record {
            recorders.push(Box::new(Recording::start(outputs.create(path)?, &mut scene.world)));
        }
        if let Some(path) = &self.log {
            recorders.push(Box::new(Log(outputs.create(path)?)));
        }
        if let Some(path) = &self.trace {
            recorders.push(Box::new(Trace::start(outputs.create(path)?)?));
        }
        if let Some(path) = &self.png {
            recorders.push(Box::new(Picture { output: outputs.create(path)?, pixels: self.pixels }));
        }
        if let Some(path) = &self.gif {
            recorders.push(Box::new(Animation::start(
                outputs.create(path)?,
                self.pixels,
                &scene.world,
                ticks,
            )?));
        }
        Ok(recorders)
    }
}
