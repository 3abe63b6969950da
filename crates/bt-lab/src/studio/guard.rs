//! Keeps other sites out. Any page that the designer visits can send requests to this machine.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

pub(super) async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_page = request.method() == Method::GET && request.uri().path() == "/";
    let mut response = match check(request.headers(), port, is_page) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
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
