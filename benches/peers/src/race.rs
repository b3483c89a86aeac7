//! Takes turns, and keeps each entrant's best.

use std::time::Duration;

use jostle_benches::SEED;
use jostle_scene::stress::Stress;

use crate::options::Options;

pub struct Race {
    /// What the times are of.
    pub title: String,
    pub conditions: String,
    /// What each [`Lap::evidence`] is.
    pub evidence: &'static str,
    /// jostle, and then its peers.
    pub entrants: Vec<Entrant>,
}

pub struct Entrant {
    pub name: &'static str,
    pub run: fn(&Stress, &Options) -> Lap,
}

/// One entrant's run of one scene.
pub struct Lap {
    pub mean: Duration,
    /// A figure that shows how well the work was done.
    pub evidence: String,
}

/// One scene, with each entrant's best lap.
pub struct Heat {
    pub scene: &'static str,
    pub laps: Vec<Lap>,
}

impl Race {
    pub fn run(&self, options: &Options) -> Vec<Heat> {
        let mut heats = Vec::new();
        for (scene, recipe) in options.scenes() {
            eprintln!("running {scene}");
            heats.push(Heat { scene, laps: self.best_laps(&recipe(options.bodies, SEED), options) });
        }
        heats
    }

    /// Since the entrants take turns, a slow spell of the machine falls on all of them.
    fn best_laps(&self, scene: &Stress, options: &Options) -> Vec<Lap> {
        let round = || self.entrants.iter().map(|entrant| (entrant.run)(scene, options));
        let mut laps: Vec<_> = round().collect();
        for _ in 1..options.rounds {
            for (best, lap) in laps.iter_mut().zip(round()) {
                if lap.mean < best.mean {
                    *best = lap;
                }
            }
        }
        laps
    }
}

impl Lap {
    pub fn millis(&self) -> f64 {
        self.mean.as_secs_f64() * 1e3
    }
}

impl Heat {
    /// How many times as fast jostle was as the best of its peers.
    pub fn ratio(&self) -> f64 {
        self.laps[1..].iter().map(Lap::millis).fold(f64::INFINITY, f64::min) / self.laps[0].millis()
    }
}
