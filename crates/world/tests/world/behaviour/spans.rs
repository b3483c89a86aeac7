//! Span names, levels, parents and fields are part of the API.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

use crate::support::*;

const PHASES: [&str; 16] = [
    "tidy", "separate", "route", "intend", "pair", "carry", "climb", "soften", "narrow", "group", "solve",
    "revise", "apply", "rebound", "report", "sleep",
];

#[derive(Debug)]
struct Span {
    id: Id,
    name: &'static str,
    level: Level,
    target: &'static str,
    parent: Option<&'static str>,
    thread: ThreadId,
    fields: Vec<String>,
    entries: usize,
}

#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<Span>>>);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Recorder {
    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<S>) {
        let metadata = attributes.metadata();
        self.0.lock().unwrap().push(Span {
            id: id.clone(),
            name: metadata.name(),
            level: *metadata.level(),
            target: metadata.target(),
            parent: context.span(id).unwrap().parent().map(|parent| parent.name()),
            thread: thread::current().id(),
            fields: Vec::new(),
            entries: 0,
        });
        self.on_record(id, &Record::new(attributes.values()), context);
    }

    fn on_enter(&self, id: &Id, _: Context<S>) {
        self.0.lock().unwrap().iter_mut().rfind(|span| span.id == *id).unwrap().entries += 1;
    }

    fn on_record(&self, id: &Id, values: &Record, _: Context<S>) {
        let mut spans = self.0.lock().unwrap();
        let span = spans.iter_mut().rfind(|span| span.id == *id).unwrap();
        values.record(&mut |field: &Field, value: &dyn Debug| span.fields.push(format!("{field}={value:?}")));
    }
}

/// The spans of one step, as a scoped subscriber sees them.
fn trace(world: &mut World) -> Vec<Span> {
    // With only one subscriber, `tracing` asks the thread that first reaches a span whether anybody wants
    // it, and that may be the thread of another test.
    let _second = tracing::Dispatch::new(Registry::default());
    let recorder = Recorder::default();
    tracing::subscriber::with_default(Registry::default().with(recorder.clone()), || world.step());
    std::mem::take(&mut recorder.0.lock().unwrap())
}

#[test]
fn the_step_and_its_phases_are_spans_with_counts() {
    let mut scene = ground();
    scene.add_each(3, |i| cube(0, i).events());
    let spans: Vec<_> = trace(&mut scene).into_iter().filter(|span| span.level == Level::INFO).collect();
    assert_eq!((spans[0].name, spans[0].fields.join(" ")), ("step", "tick=1 movers=3".into()));
    assert_eq!(spans[1..].iter().map(|span| span.name).collect::<Vec<_>>(), PHASES);
    assert!(spans[1..].iter().all(|span| (span.parent, span.target) == (Some("step"), "jostle")));
    for (name, count) in [("intend", "bodies=3"), ("narrow", "pairs=2"), ("report", "events=5")] {
        let span = spans.iter().find(|span| span.name == name).unwrap();
        assert!(span.fields.contains(&count.into()), "{span:?}");
    }
}

#[test]
fn the_profile_times_the_same_phases() {
    let mut scene = ground();
    scene.add(cube(0, 0));
    scene.run(1);
    let (names, times): (Vec<_>, Vec<_>) = scene.profile().phases().unzip();
    let sum: std::time::Duration = times.into_iter().sum();
    assert_eq!(names, PHASES);
    assert!(!sum.is_zero() && sum <= scene.profile().total());
}

#[test]
fn chunks_on_worker_threads_keep_their_parent_and_reach_a_scoped_subscriber() {
    let mut scene = Scene::new(World::builder().gravity([0, -18]).threads(3));
    scene.add(floor());
    scene.add_each(5000, |i| cube(i % 100.0, (i / 100.0).floor()));
    let spans = trace(&mut scene);
    let chunks: Vec<_> = spans.iter().filter(|span| span.name == "chunk").collect();
    assert!(chunks.iter().filter(|chunk| chunk.parent == Some("intend")).count() > 1);
    for chunk in chunks {
        assert!(chunk.level == Level::DEBUG && chunk.thread != thread::current().id(), "{chunk:?}");
        assert!(chunk.parent.is_some_and(|parent| PHASES.contains(&parent)), "{chunk:?}");
    }
    assert_eq!(spans.iter().filter(|span| span.parent == Some("step")).count(), PHASES.len());
    assert!(spans.iter().all(|span| span.entries == 1));
    // It sorts the movers, which takes two rebuilds of the grid, each in three passes of five chunks.
    assert!(spans.iter().filter(|span| span.parent == Some("tidy")).count() >= 30);
}
