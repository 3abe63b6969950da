//! Keeps others out. Any page that the designer visits, and any account on this machine, can send requests to it.

use std::sync::{Arc, Mutex};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use tempfile::TempPath;

use super::lock;
use super::secret::Secret;

const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";
const LOCKED_PAGE: &str = include_str!("../../web/studio/locked.html");
const LOCKED: &str = "this needs the secret in the address that the studio printed when it started";

/// What a request must match.
pub(super) struct Door {
    pub port: u16,
    pub secret: Secret,
    /// The file that leads a browser here, until one has come.
    pub redirect: Mutex<Option<TempPath>>,
}

pub(super) async fn guard(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let (path, query) = (request.uri().path(), request.uri().query().unwrap_or_default());
    let is_page = request.method() == Method::GET && path == "/";
    let mut response = match check(request.headers(), door.port, is_page) {
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        Ok(()) if door.secret.is_in(query) => {
            lock(&door.redirect).take();
            next.run(request).await
        }
        // Scripts and styles are the same for every project.
        Ok(()) if path.starts_with("/web/") => next.run(request).await,
        Ok(()) if path.starts_with("/api/") => (StatusCode::FORBIDDEN, LOCKED).into_response(),
        Ok(()) => (StatusCode::FORBIDDEN, Html(LOCKED_PAGE)).into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn check(headers: &HeaderMap, port: u16, is_page: bool) -> Result<(), &'static str> {
    let values =
        |name: &str| headers.get_all(name).iter().map(|own| own.to_str().unwrap_or_default());
    let is_own = |authority: &str| {
        let (host, own) = authority.split_once(':').unwrap_or((authority, "80"));
        own == port.to_string() && (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost"))
    };
    // A foreign name that resolves to this machine would make its pages ours in the browser's eyes.
    if values("host").next().is_none() || !values("host").all(is_own) {
        Err("the studio answers only as 127.0.0.1 or localhost, at its own port")
    } else if !values("origin").all(|own| own.strip_prefix("http://").is_some_and(is_own))
        // A link from elsewhere may open the page, and nothing else.
        || !is_page && !values("sec-fetch-site").all(|site| ["same-origin", "none"].contains(&site))
    {
        Err("the studio answers only its own page")
    } else {
        Ok(())
    }
}
