//! Join tokens: JWTs signed with HS256.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use jsonwebtoken::crypto::{CryptoProvider, rust_crypto};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::json::{MOST_DEPTH, check_depth};
use crate::base::secret::Secret;

pub(crate) const MAX_SUB_BYTES: usize = 256;
/// Those that are fields.
pub(crate) const OWN_CLAIMS: [&str; 4] = ["room", "sub", "exp", "watch"];
/// A token that has an `aud` must have this among them.
const AUDIENCE: &str = "jostle";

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
    /// Any others, such as a team, which the rules get as [`Player::claims`](crate::Player::claims).
    #[serde(flatten)]
    pub claims: Map<String, Value>,
}

impl JoinToken {
    /// A token to play that is good for this long.
    pub fn new(room: impl Into<String>, sub: impl Into<String>, lifetime: Duration) -> Self {
        Self {
            room: room.into(),
            sub: sub.into(),
            exp: now().saturating_add(lifetime.as_secs()),
            watch: false,
            claims: Map::new(),
        }
    }

    /// The JWT, for a server with this join secret.
    pub fn sign(&self, secret: &Secret) -> String {
        choose_crypto();
        let mut token = self.clone();
        token.claims.retain(|name, _| !OWN_CLAIMS.contains(&name.as_str()));
        let sign = |key| jsonwebtoken::encode(&Header::new(Algorithm::HS256), &token, &key);
        EncodingKey::from_secret(key_of(secret)).and_then(sign).expect("HMAC takes a key of any length")
    }

    /// What a JWT says, if it is genuine, for this room, and has not expired.
    pub(crate) fn verify(token: &str, secret: &Secret, room: &str) -> Result<Self, String> {
        choose_crypto();
        let mut rules = Validation::new(Algorithm::HS256);
        (rules.leeway, rules.validate_nbf) = (0, true);
        rules.set_audience(&[AUDIENCE]);
        let decode = |key| jsonwebtoken::decode(token, &key, &rules);
        let decoded = DecodingKey::from_secret(key_of(secret))
            .and_then(decode)
            .map_err(|error| explain(error.kind()))?;
        match Self::from_claims(decoded.claims)? {
            token if token.exp <= now() => Err(explain(&ErrorKind::ExpiredSignature)),
            // The viewer keeps a token that is refused in these words.
            token if token.room != room => Err("the token is for another room".into()),
            token if token.sub.len() > MAX_SUB_BYTES => Err("the token's sub is too long".into()),
            token => Ok(token),
        }
    }

    fn from_claims(claims: Map<String, Value>) -> Result<Self, String> {
        if let Some(name) =
            ["room", "sub"].iter().find(|&&name| !claims.get(name).is_some_and(Value::is_string))
        {
            return Err(format!("the token needs a string as its {name}"));
        }
        check_depth("the token's claims", claims.values(), MOST_DEPTH)?;
        Self::deserialize(Value::Object(claims)).or(Err("the token's watch must be true or false".into()))
    }
}

/// The library takes no empty key. As HMAC pads with zeros, one zero is the same.
fn key_of(secret: &Secret) -> &[u8] {
    if secret.0.is_empty() { &[0] } else { secret.0.as_bytes() }
}

/// The library picks none if the program that embeds this one has turned on another too.
fn choose_crypto() {
    if CryptoProvider::try_get_default().is_none() {
        rust_crypto::DEFAULT_PROVIDER.install_default().ok();
    }
}

fn explain(error: &ErrorKind) -> String {
    match error {
        ErrorKind::InvalidSignature => "the token is not signed with this server's secret".into(),
        ErrorKind::InvalidAlgorithm => "the token is not signed with HS256".into(),
        ErrorKind::ExpiredSignature => "the token has expired".into(),
        ErrorKind::ImmatureSignature => "the token is not good yet".into(),
        ErrorKind::InvalidAudience => {
            format!("the token is for another audience: its aud lacks {AUDIENCE:?}")
        }
        ErrorKind::MissingRequiredClaim(name) => format!("the token needs seconds since 1970 as its {name}"),
        ErrorKind::InvalidClaimFormat(name) => {
            format!("the token's {name} is of the wrong type, or out of range")
        }
        _ => "the token is not signed with HS256, or is no JWT, or its header has a crit or a wrong type"
            .into(),
    }
}

/// A JWT's dates may have fractions.
fn whole_seconds<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    f64::deserialize(deserializer).map(|seconds| seconds as u64)
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs())
}
