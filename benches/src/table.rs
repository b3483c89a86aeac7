//! Markdown tables that are printed as they are measured.

use crate::options::is_selected;

const NAME_WIDTH: usize = 20;
const CELL_WIDTH: usize = 16;

/// A row for each benchmark, which is named `group/name`, and `N` columns of figures.
#[derive(Debug)]
pub struct Table<const N: usize> {
    group: &'static str,
    /// The caption and the column names, held back until there is a row to put under them.
    heading: Option<(String, [&'static str; N])>,
}

impl<const N: usize> Table<N> {
    /// Prints nothing yet.
    pub fn new(group: &'static str, caption: impl Into<String>, columns: [&'static str; N]) -> Self {
        Self { group, heading: Some((caption.into(), columns)) }
    }

    /// Measures and prints a row, unless the command line filters it out.
    pub fn row(&mut self, name: &str, measure: impl FnOnce() -> [String; N]) {
        let name = format!("{}/{name}", self.group);
        if !is_selected(&name) {
            return;
        }
        if let Some((caption, columns)) = self.heading.take() {
            println!("\n{caption}\n");
            print_line("benchmark", columns.map(String::from));
            print_line(&"-".repeat(NAME_WIDTH), columns.map(|_| "-".repeat(CELL_WIDTH - 1) + ":"));
        }
        print_line(&name, measure());
    }
}

fn print_line<const N: usize>(name: &str, cells: [String; N]) {
    println!("| {name:NAME_WIDTH$} | {} |", cells.map(|cell| format!("{cell:>CELL_WIDTH$}")).join(" | "));
}

/// What a figure should be.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// This or less.
    AtMost(f64),
    /// This or more.
    AtLeast(f64),
}

impl Target {
    /// A cell that gives the target, and says whether `figure` meets it.
    pub fn verdict(self, figure: f64) -> String {
        let (sign, bound, met) = match self {
            Self::AtMost(bound) => ('≤', bound, figure <= bound),
            Self::AtLeast(bound) => ('≥', bound, figure >= bound),
        };
        format!("{sign} {bound}: {}", if met { "met" } else { "MISSED" })
    }
}
