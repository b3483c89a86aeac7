//! Races jostle against its peers: the same scenes, in the same run, in turns.

mod chart;
mod engines;
mod options;
mod overlap;
mod pairs;
mod race;
mod table;

use std::error::Error;
use std::fs;
use std::process::ExitCode;

use clap::Parser;
use options::Options;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let race = if options.pairs { pairs::race(options) } else { engines::race(options) };
    // The whole race happens on one of the pool's threads, so no step pays to enter the pool.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.into()).build()?;
    let heats = pool.install(|| race.run(options));

    print!("{}", table::markdown(&race, &heats));
    if let Some(path) = &options.chart {
        fs::write(path, chart::svg(&race, &heats)).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(())
}
