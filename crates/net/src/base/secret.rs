//! Passwords and keys.

use std::fmt;

use super::refusal::Refusal;

/// Text that stays out of logs, and that is compared in constant time.
#[derive(Clone)]
pub struct Secret(pub(crate) String);

impl Secret {
    pub(crate) fn is(&self, guess: &str) -> bool {
        same(&self.0, guess)
    }
}

/// 128 bits from the system, in hex.
pub(crate) fn random_text() -> Result<String, Refusal> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Whether a guess is right, in a time that does not tell how nearly.
pub(crate) fn same(secret: &str, guess: &str) -> bool {
    subtle::ConstantTimeEq::ct_eq(secret.as_bytes(), guess.as_bytes()).into()
}

impl<T: Into<String>> From<T> for Secret {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}
