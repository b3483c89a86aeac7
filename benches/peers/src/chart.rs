//! The results as a bar chart. Every bar is on the same linear scale, from zero.

use std::iter::zip;

use crate::race::{Heat, Lap, Race};

const WIDTH: usize = 760;
const MARGIN: usize = 24;
const HEADING: usize = 104;
const BARS_LEFT: usize = 96;
const LONGEST_BAR: f64 = 520.0;
const BAR_PITCH: usize = 18;
const HEAT_GAP: usize = 16;

/// By entrant. They differ in lightness too, so they can be told apart without colour.
const COLORS: [&str; 3] = ["#e8590c", "#495672", "#aab4c4"];

/// With its own background, the chart reads the same on a light page and a dark one.
const STYLE: &str = r##"font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2430""##;

pub fn svg(race: &Race, heats: &[Heat]) -> String {
    let heat_pitch = race.entrants.len() * BAR_PITCH + HEAT_GAP;
    let height = HEADING + heats.len() * heat_pitch + MARGIN - HEAT_GAP;
    let slowest = heats.iter().flat_map(|heat| &heat.laps).map(Lap::millis).fold(0.0, f64::max);

    let mut elements = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" {STYLE}>"#),
        format!("<title>{}</title>", race.title),
        format!(r#"<rect width="{WIDTH}" height="{height}" rx="8" fill="white"/>"#),
    ];
    elements.extend(heading(race));
    for (index, heat) in heats.iter().enumerate() {
        elements.extend(bars(heat, HEADING + index * heat_pitch, LONGEST_BAR / slowest));
    }
    elements.join("\n") + "\n</svg>\n"
}

fn heading(race: &Race) -> Vec<String> {
    let mut elements = vec![
        text(MARGIN, 34, r#"font-size="17" font-weight="bold""#, &race.title),
        text(MARGIN, 55, r##"fill="#5c6577""##, &race.conditions),
        text(WIDTH - MARGIN, 88, r#"text-anchor="end""#, "Ratio to the best peer"),
    ];
    for (index, (entrant, color)) in zip(&race.entrants, COLORS).enumerate() {
        let x = BARS_LEFT + index * 90;
        elements.extend([bar(x, 76, 14.0, color), text(x + 20, 88, "", entrant.name)]);
    }
    elements
}

fn bars(heat: &Heat, top: usize, pixels_a_milli: f64) -> Vec<String> {
    let middle = top + heat.laps.len() * BAR_PITCH / 2 + 3;
    let ratio = format!("{:.1}×", heat.ratio());
    let mut elements = vec![
        text(MARGIN, middle, r#"font-weight="bold""#, heat.scene),
        text(WIDTH - MARGIN, middle, r#"text-anchor="end" font-size="17" font-weight="bold""#, &ratio),
    ];
    for (index, (lap, color)) in zip(&heat.laps, COLORS).enumerate() {
        let (y, length) = (top + index * BAR_PITCH, lap.millis() * pixels_a_milli);
        elements.push(bar(BARS_LEFT, y, length, color));
        elements.push(text(BARS_LEFT + length as usize + 6, y + 12, "", &format!("{:.3}", lap.millis())));
    }
    elements
}

fn bar(x: usize, y: usize, length: f64, color: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{length:.1}" height="14" rx="2" fill="{color}"/>"#)
}

fn text(x: usize, y: usize, attributes: &str, content: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" {attributes}>{content}</text>"#)
}
