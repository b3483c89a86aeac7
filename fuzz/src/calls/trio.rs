//! Three worlds that must stay alike.

use std::fmt::Arguments;
use std::sync::LazyLock;

use jostle::{Answer, Checkpoint, Command, Error, World};

use crate::future::{assert_same, check_excerpt, read_all, reloaded, replayed};
use crate::solid::Survey;

/// Bodies times steps, which keeps one input to milliseconds.
const MOST_WORK: usize = 600;

pub struct Trio {
    /// Gets every call, and records.
    main: World,
    /// Never sleeps, and never gets a call that was refused.
    wakeful: World,
    /// Is replaced now and then by a clone of the first, or by its snapshot.
    fork: World,
    checkpoint: Checkpoint,
    work: usize,
}

impl Trio {
    pub fn new(mut main: World) -> Self {
        let (mut wakeful, fork, checkpoint) = (main.clone(), main.clone(), main.checkpoint());
        wakeful.set_sleep(false);
        main.start_recording();
        Self { main, wakeful, fork, checkpoint, work: 0 }
    }

    pub fn world(&self) -> &World {
        &self.main
    }

    pub fn is_tired(&self) -> bool {
        self.work > MOST_WORK
    }

    pub fn apply(&mut self, command: Command) {
        let answer = self.main.apply(command);
        show(format_args!("{command:?} -> {answer:?}"));
        if matches!(answer, Err(_) | Ok(Answer::Resized(false))) {
            return assert_same(&self.main, &self.wakeful);
        }
        for other in [&mut self.wakeful, &mut self.fork] {
            match other.apply(command) {
                // A snapshot holds no history, and a checkpoint keeps only that of its own world.
                Err(Error::NotInHistory { .. }) => {}
                theirs => assert_eq!(theirs, answer),
            }
        }
    }

    pub fn step(&mut self, steps: usize) {
        for _ in 0..steps {
            let before = Survey::of(&self.main);
            show(format_args!("step {}", self.main.tick().next()));
            [&mut self.main, &mut self.wakeful, &mut self.fork].into_iter().for_each(World::step);
            self.main.bodies().for_each(|body| show(format_args!("    {body:?}")));
            before.check(&self.main);
            self.work += self.main.len() + 1;
            if self.is_tired() {
                break;
            }
        }
        read_all(&self.main);
        assert_same(&self.main, &self.wakeful);
        assert_same(&self.main, &self.fork);
    }

    pub fn fork_by_clone(&mut self) {
        show(format_args!("clone"));
        self.fork = self.main.clone();
    }

    pub fn fork_by_snapshot(&mut self) {
        show(format_args!("snapshot"));
        self.fork = reloaded(&self.main);
        check_excerpt(&self.main);
    }

    pub fn remember(&mut self) {
        show(format_args!("checkpoint"));
        self.main.checkpoint_into(&mut self.checkpoint);
    }

    pub fn roll_back(&mut self) {
        show(format_args!("restore"));
        for world in [&mut self.main, &mut self.wakeful, &mut self.fork] {
            world.restore(&self.checkpoint);
        }
    }

    pub fn finish(mut self) {
        self.step(2);
        check_excerpt(&self.main);
        let replayed = replayed(&mut self.main);
        assert_same(&reloaded(&self.main), &replayed);
    }
}

pub fn show(line: Arguments) {
    static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var_os("JOSTLE_FUZZ_SHOW").is_some());
    if *IS_ON {
        eprintln!("{line}");
    }
}
