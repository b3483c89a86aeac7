//! Join tokens: JWTs signed with HS256.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::base::json::to_json;
use crate::base::secret::Secret;

pub(crate) const MAX_SUB_BYTES: usize = 256;

/// What a join token says: who may enter which room, and until when.
///
/// ```
/// use std::time::Duration;
///
/// use jostle_net::JoinToken;
///
/// let token = JoinToken::new("main", "ada", Duration::from_secs(300)).sign(&"the server's join secret".into());
/// assert_eq!(token.split('.').count(), 3);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JoinToken {
    /// The room's name.
    pub room: String,
    /// Who holds it. One `sub` has one body in a room.
    pub sub: String,
    /// When it expires, in seconds since 1970.
    #[serde(deserialize_with = "whole_seconds")]
    pub exp: u64,
    /// Whether the holder may spectate.
    #[serde(default)]
    pub watch: bool,
}

impl JoinToken {
    /// A token to play that is good for this long.
    pub fn new(room: impl Into<String>, sub: impl Into<String>, lifetime: Duration) -> Self {
        Self {
            room: room.into(),
            sub: sub.into(),
            exp: now().saturating_add(lifetime.as_secs()),
            watch: false,
        }
    }

    /// The JWT, for a server with this join secret.
    pub fn sign(&self, secret: &Secret) -> String {
        let [header, claims] =
            [r#"{"alg":"HS256","typ":"JWT"}"#, &to_json(self)].map(|part| BASE64.encode(part));
        let signed = format!("{header}.{claims}");
        let signature = BASE64.encode(mac(secret, &signed).finalize().into_bytes());
        format!("{signed}.{signature}")
    }

    /// What a JWT says, if it is genuine, for this room, and has not expired.
    pub(crate) fn verify(token: &str, secret: &Secret, room: &str) -> Result<Self, &'static str> {
        #[derive(Deserialize)]
        struct Header {
            alg: String,
        }
        #[derive(Deserialize)]
        struct Start {
            nbf: f64,
        }
        const FORGED: &str = "the token is not signed with this server's secret";

        let (signed, signature) = token.rsplit_once('.').ok_or(FORGED)?;
        mac(secret, signed).verify_slice(&BASE64.decode(signature).or(Err(FORGED))?).or(Err(FORGED))?;
        let (header, claims) = signed.split_once('.').ok_or(FORGED)?;
        part::<Header>(header).filter(|header| header.alg == "HS256").ok_or("the token is not HS256")?;
        if part::<Start>(claims).is_some_and(|start| start.nbf as u64 > now()) {
            return Err("the token is not good yet");
        }
        match part::<Self>(claims).ok_or("the token needs the claims room, sub and exp")? {
            token if token.exp <= now() => Err("the token has expired"),
            token if token.room != room => Err("the token is for another room"),
            token if token.sub.len() > MAX_SUB_BYTES => Err("the token's sub is too long"),
            token => Ok(token),
        }
    }
}

fn mac(secret: &Secret, signed: &str) -> Hmac<Sha256> {
    Hmac::new_from_slice(secret.0.as_bytes()).expect("HMAC takes a key of any length").chain_update(signed)
}

fn part<T: DeserializeOwned>(encoded: &str) -> Option<T> {
    serde_json::from_slice(&BASE64.decode(encoded).ok()?).ok()
}

/// A JWT's dates may have fractions.
fn whole_seconds<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    f64::deserialize(deserializer).map(|seconds| seconds as u64)
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs())
}
