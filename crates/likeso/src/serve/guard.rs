//! Keeps other sites and other users away from the data.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use super::refusal;
use crate::{Error, Result};

const TOKEN_HEADER: &str = "x-likeso-token";
const POLICY: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Guard> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::invalid(format!("cannot make a token: {error}")))?;
        Ok(Guard { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Another name that resolves to this machine is another site, which must not read the answers.
    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }

    /// Takes the same time wherever the first wrong character is.
    fn is_token(&self, given: &[u8]) -> bool {
        let differences = given.iter().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && differences == 0
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_own_origin = text(header::ORIGIN)
        .is_none_or(|origin| origin.strip_prefix("http://").is_some_and(|host| guard.is_own(host)));
    let is_own_host = text(header::HOST).is_some_and(|host| guard.is_own(host));
    let has_token = headers.get(TOKEN_HEADER).is_some_and(|token| guard.is_token(token.as_bytes()));
    let mut response = if !is_own_host || !is_own_origin {
        refusal(
            StatusCode::FORBIDDEN,
            "this server answers only its own page, at the address that it printed",
        )
    } else if request.uri().path().starts_with("/api/") && !has_token {
        refusal(
            StatusCode::UNAUTHORIZED,
            "open the whole address that `likeso serve` printed, with its token",
        )
    } else {
        next.run(request).await
    };
    for (name, value) in POLICY {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
