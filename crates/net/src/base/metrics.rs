//! The numbers at `/metrics`. No label holds a user's text, so their number is bounded.

use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub(crate) const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
pub(crate) const PROMETHEUS: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Declares each metric once, with its help.
macro_rules! metrics {
    ($($name:ident: $type:ty = $value:expr, $help:literal;)*) => {
        #[derive(Debug)]
        pub(crate) struct Metrics {
            registry: Registry,
            $(pub(crate) $name: $type,)*
        }

        impl Metrics {
            pub(crate) fn new() -> Self {
                let mut registry = Registry::with_prefix("jostle");
                $(
                    let $name: $type = $value;
                    registry.register(stringify!($name), $help, $name.clone());
                )*
                Self { registry, $($name),* }
            }
        }
    };
}

metrics! {
    tick_seconds: Histogram = Histogram::new(exponential_buckets(0.000_062_5, 2.0, 14)),
        "The time of a tick: rules, step and publishing";
    late_ticks: Counter = Counter::default(), "Ticks that ended after the next was due";
    skipped_ticks: Counter = Counter::default(), "Ticks given up to catch up with the clock";
    rooms: Gauge = Gauge::default(), "Rooms";
    failed_rooms: Gauge = Gauge::default(), "Rooms that an error or a panic has stopped";
    stalled_rooms: Gauge = Gauge::default(), "Rooms whose ticks or calls are taking over half a second";
    waiting_rooms: Gauge = Gauge::default(), "Rooms that need a backend and have none";
    bodies: Gauge = Gauge::default(), "Bodies in all rooms";
    cells: Gauge = Gauge::default(), "Filled cells in the tile grids of all rooms";
    players: Gauge = Gauge::default(), "Players who are connected";
    lingering_players: Gauge = Gauge::default(), "Players who have dropped, and whose seats are kept";
    reserved_seats: Gauge = Gauge::default(), "Seats that are kept for players who have yet to come";
    spectators: Gauge = Gauge::default(), "Spectators who are connected";
    view_bytes: Gauge = Gauge::default(), "The memory that all views take";
    refused_connections: Counter = Counter::default(), "Connections past the limit";
    inputs: Counter = Counter::default(), "Inputs received";
    updates: Counter = Counter::default(), "Updates sent";
    update_bytes: Counter = Counter::default(), "The bytes of the updates sent";
    excerpt_bytes: Counter = Counter::default(), "The bytes sent for prediction";
    closes: Family<[(&'static str, u16); 1], Counter> = Family::default(), "Sockets closed, by close code";
    saves: Counter = Counter::default(), "Rooms written to disk";
    failed_saves: Counter = Counter::default(), "Writes and deletions that the disk refused";
    failed_recordings: Counter = Counter::default(), "Recordings that the disk has cut short";
}

impl Metrics {
    pub(crate) fn closed(&self, code: u16) {
        self.closes.get_or_create(&[("code", code)]).inc();
    }

    pub(crate) fn open_metrics(&self) -> String {
        let mut page = String::new();
        text::encode(&mut page, &self.registry).expect("a string takes any write");
        page
    }

    /// The older format, which the library lacks. It has no last line, and calls a counter by its sample's name.
    pub(crate) fn prometheus(&self) -> String {
        let mut page = self.open_metrics().replace("# EOF\n", "");
        let counters = page.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.strip_suffix(" counter"));
        for name in Vec::from_iter(counters.map(String::from)) {
            page = page.replace(&format!(" {name} "), &format!(" {name}_total "));
        }
        page
    }
}
