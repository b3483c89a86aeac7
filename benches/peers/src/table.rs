//! The results as Markdown.

use std::iter::once;

use crate::race::{Heat, Race};

pub fn markdown(race: &Race, heats: &[Heat]) -> String {
    let names = || race.entrants.iter().map(|entrant| entrant.name);
    let blanks = || names().map(|_| String::new());
    let evidence = names().map(|name| format!("{name} {}", race.evidence));

    let mut text = format!("{}. {}\n\n", race.title, race.conditions);
    text += &line("Scene", names().map(String::from), "Ratio to the best peer", evidence);
    text += &format!("| --- |{}\n", " ---: |".repeat(2 * names().len() + 1));
    for heat in heats {
        let times = heat.laps.iter().map(|lap| format!("{:.3}", lap.millis()));
        let evidence = heat.laps.iter().map(|lap| lap.evidence.clone());
        text += &line(&format!("`{}`", heat.scene), times, &format!("{:.1}×", heat.ratio()), evidence);
    }
    text + &line("Geometric mean", blanks(), &format!("**{:.1}×**", geometric_mean(heats)), blanks())
}

fn line(
    scene: &str,
    times: impl Iterator<Item = String>,
    ratio: &str,
    evidence: impl Iterator<Item = String>,
) -> String {
    let cells: Vec<_> = once(scene.into()).chain(times).chain([ratio.into()]).chain(evidence).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn geometric_mean(heats: &[Heat]) -> f64 {
    (heats.iter().map(|heat| heat.ratio().ln()).sum::<f64>() / heats.len() as f64).exp()
}
