//! Who may do what.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};

use super::token::JoinToken;
use crate::base::config::Config;
use crate::base::error::Error;
use crate::base::refusal::Refusal;
use crate::base::secret::{Secret, random_text};

/// The size of HS256's hash, as RFC 7518 asks.
const ADVISED_SECRET_BYTES: usize = 32;

/// The server's policy. Its methods take what a caller showed, and touch nothing.
#[derive(Debug)]
pub(crate) struct Access {
    loopback: bool,
    admin_token: Option<Secret>,
    pub(crate) join_secret: Option<Secret>,
    /// Signs the tokens of pools if there is no join secret, for as long as the server runs.
    spare_secret: Secret,
    /// Whether rooms are open unless their settings say.
    pub(crate) open: bool,
}

/// On what grounds a client is let in.
#[derive(Debug, PartialEq)]
pub(crate) enum Grant {
    OpenRoom,
    Admin,
    JoinToken(JoinToken),
}

impl Access {
    pub(crate) fn new(config: &Config) -> Result<Self, Error> {
        let loopback = config.bind.ip().to_canonical().is_loopback();
        let shortest = if loopback { 1 } else { 16 };
        for (name, secret) in [("admin token", &config.admin_token), ("join secret", &config.join_secret)] {
            if secret.as_ref().is_some_and(|secret| secret.0.len() < shortest) {
                return Err(Error::new(format_args!("the {name} is too short: give it 32 random bytes")));
            }
        }
        let join_secret = config.join_secret.clone().or_else(|| config.admin_token.clone());
        if join_secret.as_ref().is_some_and(|secret| secret.0.len() < ADVISED_SECRET_BYTES) {
            tracing::warn!(
                "any player can try guesses at the key of join tokens: give it 32 random bytes or more"
            );
        }
        Ok(Self {
            loopback,
            admin_token: config.admin_token.clone(),
            join_secret,
            spare_secret: random_text().map_err(Error::new)?.into(),
            open: config.open.unwrap_or(loopback),
        })
    }

    /// Admits an admin.
    pub(crate) fn admin(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let forbidden = |error| Err(Refusal::new(StatusCode::FORBIDDEN, error));
        if is_cross_origin(headers, self.admin_token.is_some()) {
            return forbidden("a page of another origin cannot use the admin routes");
        }
        match &self.admin_token {
            Some(secret) if bearer(headers).is_some_and(|token| secret.is(token)) => Ok(()),
            Some(_) => Err(unauthorized("the admin token is missing or wrong")),
            None if !self.loopback => Err(unauthorized("this server has no admin token, and so no admins")),
            // A page can point its own host name at 127.0.0.1, and so be of the same origin.
            None if !text(headers, HOST).is_some_and(is_local) => {
                forbidden("without an admin token, call the server by localhost or a loopback address")
            }
            None => Ok(()),
        }
    }

    /// Admits a player or a spectator to a room. A token that is given must be good, even in an open room.
    pub(crate) fn client(&self, room: &str, open: bool, token: Option<&str>) -> Result<Grant, Refusal> {
        match (token.filter(|token| !token.is_empty()), &self.join_secret) {
            (Some(token), _) if self.admin_token.as_ref().is_some_and(|admin| admin.is(token)) => {
                Ok(Grant::Admin)
            }
            (Some(token), Some(secret)) => {
                JoinToken::verify(token, secret, room).map(Grant::JoinToken).map_err(unauthorized)
            }
            (token, _) => token
                .and_then(|token| JoinToken::verify(token, &self.spare_secret, room).ok())
                .map(Grant::JoinToken)
                .or(open.then_some(Grant::OpenRoom))
                .ok_or_else(|| unauthorized("this room needs a join token")),
        }
    }

    /// Admits an admin to a socket, to whose handshake a page can add no header.
    pub(crate) fn admin_by_token(&self, headers: &HeaderMap, token: Option<&str>) -> Result<(), Refusal> {
        match (&self.admin_token, token) {
            (Some(secret), Some(token)) if secret.is(token) => Ok(()),
            _ => self.admin(headers),
        }
    }

    /// The key of the tokens that pools give out.
    pub(crate) fn pool_secret(&self) -> &Secret {
        self.join_secret.as_ref().unwrap_or(&self.spare_secret)
    }
}

fn unauthorized(error: impl std::fmt::Display) -> Refusal {
    Refusal::new(StatusCode::UNAUTHORIZED, error)
}

fn text(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| str::from_utf8(value.as_bytes()).unwrap_or_default())
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = text(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Browsers send `Origin` with sockets and writes, and to secure hosts `Sec-Fetch-Site` with plain reads as well.
///
/// A proxy may leave the port out of `Host`. The port is then let go if the browser vouches, or a token is needed too.
fn is_cross_origin(headers: &HeaderMap, needs_token: bool) -> bool {
    let site = text(headers, "sec-fetch-site");
    let is_ours = |origin: &str| match (origin.split_once("://"), text(headers, HOST)) {
        (Some((_, authority)), Some(host)) => {
            let is_host = |authority: Authority| authority.host().eq_ignore_ascii_case(host);
            authority.eq_ignore_ascii_case(host) || (needs_token && authority.parse().is_ok_and(is_host))
        }
        _ => false,
    };
    match site {
        Some("same-origin") => false,
        Some("none") | None => text(headers, ORIGIN).is_some_and(|origin| !is_ours(origin)),
        Some(_) => true,
    }
}

fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    })
}

/// The policy off loopback is tested here, where no socket is needed.
#[cfg(test)]
mod tests {
    use super::*;

    const TOKEN: &str = "sixteen bytes or more";

    fn public(admin_token: Option<&str>, open: Option<bool>) -> Result<Access, Error> {
        let bind = "0.0.0.0:7878".parse().unwrap();
        Access::new(&Config { bind, admin_token: admin_token.map(Secret::from), open, ..Config::default() })
    }

    #[test]
    fn off_loopback_admins_need_a_token() {
        let headers = HeaderMap::from_iter([(HOST, "localhost".parse().unwrap())]);
        let bearing = |token| {
            let mut headers = headers.clone();
            headers.insert(AUTHORIZATION, format!("Bearer {token}").parse().unwrap());
            headers
        };
        assert!(public(None, Some(true)).unwrap().admin(&bearing("")).is_err());
        assert!(public(Some(TOKEN), None).unwrap().admin(&headers).is_err());
        assert!(public(Some(TOKEN), None).unwrap().admin(&bearing(TOKEN)).is_ok());
        assert!(public(Some("short"), None).is_err());
    }

    #[test]
    fn off_loopback_rooms_are_closed_unless_opened() {
        assert!(!public(None, None).unwrap().open);
        assert!(public(None, Some(true)).unwrap().open);
        assert!(public(None, None).unwrap().client("main", false, Some("anything")).is_err());
    }
}
