//! The addresses that clients are sent to.

use axum::http::Uri;

const MOST_BYTES: usize = 2048;

/// An address on the web, as a WebSocket's, without a last slash.
pub(crate) fn socket_address(url: &str) -> Result<String, String> {
    let uri = url.parse::<Uri>().ok().filter(|_| url.len() <= MOST_BYTES && !url.contains(['?', '#']));
    let address = uri.and_then(|uri| {
        let scheme = match uri.scheme_str()?.to_ascii_lowercase().as_str() {
            "http" | "ws" => "ws",
            "https" | "wss" => "wss",
            _ => return None,
        };
        Some(format!("{scheme}://{}{}", uri.authority()?, uri.path().trim_end_matches('/')))
    });
    address.ok_or_else(|| {
        format!("an address starts with http://, https://, ws:// or wss://, has no ? or #, and at most {MOST_BYTES} bytes")
    })
}
