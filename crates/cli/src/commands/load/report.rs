//! What the bots found.

use std::fmt;
use std::time::Duration;

use jostle_net::protocol::RoomStatus;
use serde::Serialize;

/// One bot's counts.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) failure: Option<anyhow::Error>,
    pub(super) updates: u64,
    pub(super) missed_updates: u64,
    pub(super) bytes: u64,
    pub(super) predicted_updates: u64,
    pub(super) corrected_updates: u64,
    pub(super) prediction_bytes: u64,
    /// Summed over the updates: the bodies in view, those that were sent, and the bytes that they took.
    pub(super) visible: u64,
    pub(super) moving: u64,
    pub(super) body_bytes: u64,
    pub(super) latencies_ms: Vec<f32>,
    /// The first and the last, if this bot keeps count of its room's ticks.
    statuses: Option<[RoomStatus; 2]>,
}

impl Tally {
    pub(super) fn note_status(&mut self, status: RoomStatus) {
        let first = self.statuses.take().map_or_else(|| status.clone(), |[first, _]| first);
        self.statuses = Some([first, status]);
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    clients: usize,
    connected: usize,
    seconds: f64,
    updates: u64,
    missed_updates: u64,
    /// From sending an input to the first update that has applied it.
    latency_ms: Latency,
    bytes_per_client: f64,
    bytes_per_client_second: f64,
    predicted_updates: u64,
    corrected_updates: u64,
    /// On top of `bytes_per_client_second`.
    prediction_bytes_per_client_second: f64,
    bodies_in_view: f64,
    bytes_per_moving_body: f64,
    /// Over all the rooms, by the server's own count.
    ticks: u64,
    late_ticks: u64,
    skipped_ticks: u64,
    missed_ticks: u64,
}

#[derive(Serialize)]
struct Latency {
    p50: f32,
    p99: f32,
    max: f32,
}

impl Report {
    pub(super) fn new(clients: usize, time: Duration, tallies: &[Tally]) -> Self {
        let sum = |of: fn(&Tally) -> u64| tallies.iter().map(of).sum::<u64>();
        let growth = |of: fn(&RoomStatus) -> u64| {
            let rooms = tallies.iter().flat_map(|tally| &tally.statuses);
            rooms.map(|[first, last]| of(last).saturating_sub(of(first))).sum::<u64>()
        };
        let per = |total: u64, count: u64| total as f64 / count.max(1) as f64;
        let mut latencies: Vec<_> = tallies.iter().flat_map(|tally| &tally.latencies_ms).copied().collect();
        latencies.sort_unstable_by(f32::total_cmp);
        let percentile = |percent: usize| {
            latencies.get(latencies.len().saturating_sub(1) * percent / 100).copied().unwrap_or(0.0)
        };
        let bytes_per_client = per(sum(|tally| tally.bytes), tallies.len() as u64);
        Self {
            clients,
            connected: tallies.iter().filter(|tally| tally.failure.is_none()).count(),
            seconds: time.as_secs_f64(),
            updates: sum(|tally| tally.updates),
            missed_updates: sum(|tally| tally.missed_updates),
            latency_ms: Latency { p50: percentile(50), p99: percentile(99), max: percentile(100) },
            bytes_per_client,
            bytes_per_client_second: bytes_per_client / time.as_secs_f64(),
            predicted_updates: sum(|tally| tally.predicted_updates),
            corrected_updates: sum(|tally| tally.corrected_updates),
            prediction_bytes_per_client_second: per(
                sum(|tally| tally.prediction_bytes),
                tallies.len() as u64,
            ) / time.as_secs_f64(),
            bodies_in_view: per(sum(|tally| tally.visible), sum(|tally| tally.updates)),
            bytes_per_moving_body: per(sum(|tally| tally.body_bytes), sum(|tally| tally.moving)),
            ticks: growth(|room| room.tick.0),
            late_ticks: growth(|room| room.late_ticks),
            skipped_ticks: growth(|room| room.skipped_ticks),
            missed_ticks: growth(|room| room.late_ticks + room.skipped_ticks),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Latency { p50, p99, max } = self.latency_ms;
        let missed = 100.0 * self.missed_ticks as f64 / (self.ticks + self.skipped_ticks).max(1) as f64;
        writeln!(f, "connected  {} of {}, for {} s", self.connected, self.clients, self.seconds)?;
        writeln!(f, "updates    {}, and {} missed", self.updates, self.missed_updates)?;
        writeln!(f, "latency    p50 {p50:.1} ms, p99 {p99:.1} ms, max {max:.1} ms, from input to update")?;
        writeln!(f, "traffic    {:.0} bytes a second to each client", self.bytes_per_client_second)?;
        if self.predicted_updates > 0 {
            let (all, wrong) = (self.predicted_updates, self.corrected_updates);
            let (share, bytes) = (100.0 * wrong as f64 / all as f64, self.prediction_bytes_per_client_second);
            writeln!(
                f,
                "predicted  {all} updates, {wrong} corrected ({share:.2}%), for {bytes:.0} more bytes a second"
            )?;
        }
        writeln!(
            f,
            "bodies     {:.0} in view, {:.2} bytes a moving one",
            self.bodies_in_view, self.bytes_per_moving_body
        )?;
        write!(
            f,
            "ticks      {}: {} late, {} skipped ({missed:.2}%)",
            self.ticks, self.late_ticks, self.skipped_ticks
        )
    }
}
