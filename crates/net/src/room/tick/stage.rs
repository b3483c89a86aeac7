//! A room, as its rules see it.

use jostle::{Body, BodyId, World, Xy};
use jostle_protocol::{Input, Movement, Player, PlayerId, Spectator, Subject};
use jostle_scene::Names;
use jostle_server::RulesError;
use serde_json::{Map, Value};

use crate::base::source::Source;
use crate::base::sync::lock;
use crate::room::clients::board::{ALL, Board, Entry};
use crate::room::clients::order::{Focus, Order, Orders, Steering};
use crate::room::clients::roster::Roster;
use crate::room::door::Terms;
use crate::room::settings::{check_movement, within};
use crate::room::shared::Shared;

/// A room, as its [`Rules`](crate::Rules) see it. What changes a player takes effect when the rules return, and comes to
/// nothing if they have gone.
///
/// A client sees what is `seen_by` a mask that shares a bit with its sight, or by [`ALL`]. Everything is at first, and every
/// sight is 1. What it does not see is never sent to it.
///
/// ```
/// use jostle::Body;
/// use jostle_net::protocol::Subject;
/// use jostle_net::{ALL, Player, Rules, Stage};
///
/// struct Teams;
///
/// impl Rules for Teams {
///     fn admit(&mut self, stage: &mut Stage<'_>, player: &Player) -> Result<(), String> {
///         let team = if player.claims.get("team").ok_or("you are in no team")? == "red" { 2 } else { 4 };
///         stage.set_sight(player.id, team);
///         stage.set_data(Subject::Player(player.id), "team", team.into(), ALL).map_err(|it| it.to_string())?;
///
///         let trap = stage.world.spawn(Body::fixed([team, 0], [1, 1]).sensor()).map_err(|it| it.to_string())?;
///         stage.set_seen_by(trap, team).map_err(|it| it.to_string())
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Stage<'a> {
    /// The bodies. Any that are spawned past [`Limits::bodies`](crate::Limits::bodies) are removed before the next
    /// step, the newest first, so compare `world.len()` with that.
    pub world: &'a mut World,
    /// Their names in the scene.
    pub names: &'a Names,
    pub(super) roster: &'a Roster,
    pub(super) shared: &'a Shared,
    pub(super) board: &'a mut Board,
    pub(super) data_bytes: usize,
    pub(super) orders: Orders,
}

impl<'a> Stage<'a> {
    /// Everyone who has a seat, in order of id.
    pub fn players(&self) -> impl Iterator<Item = &'a Player> + use<'a> {
        self.roster.players()
    }

    /// One player, if they still have a seat.
    pub fn player(&self, id: PlayerId) -> Option<&'a Player> {
        self.roster.player(id)
    }

    /// The player who steers this body, such as one that an event names.
    pub fn player_of(&self, body: BodyId) -> Option<&'a Player> {
        self.players().find(|player| player.body == body)
    }

    /// What a player holds in this step. It is what a [`Predictor`](crate::protocol::Predictor) gives as
    /// [`controls`](crate::protocol::Pilot::controls), so that one function can move them on both sides.
    pub fn controls(&self, player: PlayerId) -> Option<&'a Input> {
        self.roster.seat(player).map(|seat| &seat.controls)
    }

    /// Everyone who watches, in order of id.
    pub fn spectators(&self) -> impl Iterator<Item = &'a Spectator> + use<'a> {
        self.roster.spectators.iter()
    }

    /// What the level's editor says of a body or a filled cell, from [`Config::sources`](crate::Config::sources).
    pub fn source(&self, body: BodyId) -> Option<&'a Source> {
        self.shared.sources.of(self.world, body)
    }

    /// Sends a message to a player, if they are connected.
    pub fn send(&self, to: PlayerId, data: Value) {
        self.send_to(&[to], data);
    }

    /// Sends a message to each of these players who is connected.
    pub fn send_to(&self, players: &[PlayerId], data: Value) {
        self.roster.send(Some(players), ALL, data);
    }

    /// Sends a message to every player and spectator.
    pub fn broadcast(&self, data: Value) {
        self.broadcast_seen_by(ALL, data);
    }

    /// Sends a message to every player and spectator whose sight meets this mask.
    pub fn broadcast_seen_by(&self, mask: u32, data: Value) {
        self.roster.send(None, mask, data);
    }

    /// Closes a player's socket. They leave before the next step.
    pub fn kick(&self, player: PlayerId, reason: &str) {
        self.roster.kick(player, reason);
    }

    /// Closes a spectator's socket.
    pub fn kick_spectator(&self, id: u64, reason: &str) {
        self.roster.spectators.kick(id, reason);
    }

    /// The body that the room's settings give a player, at the origin.
    pub fn player_body(&self) -> Body {
        self.shared.settings.player
    }

    /// Removes a player's body, and gives them this one, unless it is a player's already. With `None` they stay without
    /// one, and their view stays where it is.
    pub fn set_body(&mut self, player: PlayerId, body: Option<BodyId>) {
        self.orders.push((player, Order::Body(body.filter(|body| body.cell().is_none()))));
    }

    /// Gives a player a new body, of the usual sort and in the usual place.
    pub fn respawn(&mut self, player: PlayerId) {
        self.orders.push((player, Order::Respawn));
    }

    /// Gives a player built-in rules of their own, or none. Their predictor follows.
    ///
    /// # Errors
    /// If a number is negative or not finite.
    pub fn set_movement(&mut self, player: PlayerId, movement: Option<Movement>) -> Result<(), RulesError> {
        movement.map_or(Ok(()), check_movement)?;
        self.orders.push((player, Order::Steering(Steering::Own(movement))));
        Ok(())
    }

    /// Centres a player's view on a body while that exists, or with `None` on their own again.
    pub fn follow(&mut self, player: PlayerId, body: Option<BodyId>) {
        self.orders.push((player, Order::Focus(body.map(|body| Focus::Body(body.get())))));
    }

    /// Centres a player's view on a point.
    ///
    /// # Errors
    /// If it is out of range.
    pub fn look_at(&mut self, player: PlayerId, point: impl Xy) -> Result<(), RulesError> {
        let point = point.to_dvec2().to_array();
        within("focus", &point, -1e9, 1e9)?;
        self.orders.push((player, Order::Focus(Some(Focus::Point(point)))));
        Ok(())
    }

    /// Sets the masks that a player sees. They always see their own body, and all data on it and on themselves.
    pub fn set_sight(&mut self, player: PlayerId, sight: u32) {
        self.orders.push((player, Order::Sight(sight)));
    }

    /// Sets the masks that a spectator sees.
    pub fn set_spectator_sight(&mut self, id: u64, sight: u32) {
        self.roster.spectators.set_sight(id, sight);
    }

    /// Sets who sees a body. It collides as before.
    ///
    /// # Errors
    /// If it is a cell.
    pub fn set_seen_by(&mut self, body: BodyId, mask: u32) -> Result<(), RulesError> {
        Ok(self.board.set_seen_by(body, mask)?)
    }

    /// Sets who sees a player's body, and each that they get later.
    pub fn set_player_seen_by(&mut self, player: PlayerId, mask: u32) {
        self.orders.push((player, Order::SeenBy(mask)));
    }

    /// Sets one value of the game's data, which is saved with the room and kept up to date on the clients that see it.
    /// `null` removes it.
    ///
    /// # Errors
    /// Past [`Limits::data_bytes`](crate::Limits::data_bytes), or on a cell.
    pub fn set_data(&mut self, of: Subject, key: &str, value: Value, seen_by: u32) -> Result<(), RulesError> {
        Ok(self.board.set(of, key, Entry { value, seen_by }, self.data_bytes)?)
    }

    /// One value of the game's data.
    pub fn data(&self, of: Subject, key: &str) -> Option<&Value> {
        Some(&self.board.sheet(of)?.get(key)?.value)
    }

    /// Keeps new players out, or lets them in again. Those who have a seat or a reservation still get in.
    pub fn set_locked(&mut self, locked: bool) {
        lock(&self.shared.door).change(Terms { locked: Some(locked), ..Terms::default() });
    }

    /// Sets the number of seats. Nobody loses theirs.
    ///
    /// # Errors
    /// If it is 0.
    pub fn set_max_players(&mut self, most: Option<usize>) -> Result<(), RulesError> {
        self.change(Terms { max_players: Some(most), ..Terms::default() })
    }

    /// The room's [metadata](crate::Settings::metadata).
    pub fn metadata(&self) -> Map<String, Value> {
        lock(&self.shared.door).metadata.clone()
    }

    /// Replaces it.
    ///
    /// # Errors
    /// If it has over 16 KiB.
    pub fn set_metadata(&mut self, metadata: Map<String, Value>) -> Result<(), RulesError> {
        self.change(Terms { metadata: Some(metadata), ..Terms::default() })
    }

    /// Has the room deleted within a moment. Its clients get the messages that were sent, and then the reason.
    pub fn end(&mut self, reason: &str) {
        lock(&self.shared.door).end(reason);
    }

    fn change(&mut self, terms: Terms) -> Result<(), RulesError> {
        terms.check()?;
        lock(&self.shared.door).change(terms);
        Ok(())
    }
}
