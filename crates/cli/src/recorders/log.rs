//! `--log`: one line of JSON after each step.

use std::io::{self, Write};

use anyhow::Result;
use jostle_scene::Scene;
use jostle_scene::json::{Answer, BodyState, Event};
use serde::Serialize;

use crate::output::Output;
use crate::recorders::Recorder;
use crate::report::Hash;

pub(crate) struct Log(pub(crate) Output);

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    hash: Hash,
    events: Vec<Event>,
    answers: &'a [Answer],
    bodies: Vec<BodyState>,
}

impl Recorder for Log {
    fn tick(&mut self, Scene { world, director, .. }: &mut Scene, answers: &[Answer]) -> Result<()> {
        let line = Line {
            tick: world.tick().0,
            hash: Hash(world.hash()),
            events: world.events().map(|event| Event::new(&event, director.names())).collect(),
            answers,
            bodies: world.bodies().map(|body| BodyState::new(&body, director.names())).collect(),
        };
        serde_json::to_writer(&mut self.0, &line).map_err(io::Error::from)?;
        Ok(writeln!(self.0)?)
    }

    fn finish(mut self: Box<Self>, _: &mut Scene) -> Result<()> {
        Ok(self.0.flush()?)
    }
}
