//! Making join tokens for an admin.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::extract::{Json, NamedRoom};
use crate::auth::token::{JoinToken, MAX_SUB_BYTES, OWN_CLAIMS};
use crate::base::json::{MOST_DEPTH, check_depth, to_json};
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;

pub(super) const LIFETIME: Duration = Duration::from_secs(300);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewToken {
    sub: String,
    seconds: Option<u32>,
    #[serde(default)]
    watch: bool,
    #[serde(default)]
    claims: Map<String, Value>,
}

pub(super) async fn make(
    State(lobby): State<Arc<Lobby>>,
    NamedRoom(room): NamedRoom,
    Json(NewToken { sub, seconds, watch, claims }): Json<NewToken>,
) -> Result<Json<Value>, Refusal> {
    let no_secret = || Refusal::new(StatusCode::CONFLICT, "the server has no join secret or admin token");
    let secret = lobby.access.join_secret.as_ref().ok_or_else(no_secret)?;
    check(&lobby, &sub, &claims)?;
    let lifetime = seconds.map_or(LIFETIME, |seconds| Duration::from_secs(seconds.into()));
    let token = JoinToken { watch, claims, ..JoinToken::new(&room.shared.name, sub, lifetime) };
    Ok(Json(json!({"token": token.sign(secret), "exp": token.exp})))
}

/// Whether a token that says this would let anyone in.
pub(super) fn check(lobby: &Lobby, sub: &str, claims: &Map<String, Value>) -> Result<(), Refusal> {
    // In base64 and with all the rest, it has to fit a player's first message.
    let most = (lobby.limits.message_bytes / 2).max(2);
    let fault = match OWN_CLAIMS.iter().chain(&["aud", "nbf"]).find(|&&name| claims.contains_key(name)) {
        Some(name) => format!("`claims` cannot have `{name}`"),
        None if sub.len() > MAX_SUB_BYTES => format!("`sub` has at most {MAX_SUB_BYTES} bytes"),
        None if to_json(claims).len() > most => format!("`claims` has at most {most} bytes"),
        None => return check_depth("`claims`", claims.values(), MOST_DEPTH).map_err(Refusal::impossible),
    };
    Err(Refusal::impossible(fault))
}
