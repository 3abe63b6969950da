//! Decides which requests the studio answers. Any web page that the designer visits, and any account on this
//! machine, can send requests to its port.

use std::io::{self, Write};
use std::sync::Mutex;

use hyper::http::request::Parts;
use hyper::{HeaderMap, Method};
use subtle::ConstantTimeEq;
use tempfile::TempPath;

use super::lock;

const SECRET_BYTES: usize = 24;

/// The headers of every response. The hash allows the import map in `web/studio/page.html`.
pub(super) const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; script-src 'self' 'sha256-bndeHdTJxYd6YEFW6C7ZKWlAhjk3CFcBvDrPmMS/4Jc='; \
        style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

/// Why a request is not answered.
pub(super) enum Refusal {
    ForeignHost,
    ForeignPage,
    NoSecret,
}

pub(super) struct Guard {
    port: u16,
    /// The query parameter with the secret, which is new with each start. It travels only in addresses, because
    /// a cookie would be sent to every port of this machine, and would let an old tab in.
    token: String,
    /// The file that redirects a browser to the studio. It is deleted once a browser has arrived.
    redirect: Mutex<Option<TempPath>>,
}

impl Guard {
    pub(super) fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; SECRET_BYTES];
        getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
        let secret = String::from_iter(bytes.map(|byte| format!("{byte:02x}")));
        Ok(Self { port, token: format!("token={secret}"), redirect: Mutex::default() })
    }

    /// Returns the studio's address, with the secret.
    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?{}", self.port, self.token)
    }

    /// Opens the studio through a file that only this account can read. The address itself must not be given to
    /// the browser, because every account can see a program's arguments.
    pub(super) fn open_in_browser(&self) -> io::Result<()> {
        let mut page =
            tempfile::Builder::new().prefix("btlab-studio-").suffix(".html").tempfile()?;
        write!(
            page,
            "<!doctype html>\n<meta charset=\"utf-8\">\n<title>btlab studio</title>\n\
            <meta http-equiv=\"refresh\" content=\"0;url={0}\">\n<a href=\"{0}\">Open the studio</a>\n",
            self.url()
        )?;
        let path = page.into_temp_path();
        open::that_detached(&path)?;
        *lock(&self.redirect) = Some(path);
        Ok(())
    }

    pub(super) fn check(&self, request: &Parts) -> Result<(), Refusal> {
        let (path, query) = (request.uri.path(), request.uri.query().unwrap_or_default());
        self.check_source(&request.headers, request.method == Method::GET && path == "/")?;
        if query.split('&').any(|given| given.as_bytes().ct_eq(self.token.as_bytes()).into()) {
            lock(&self.redirect).take();
            return Ok(());
        }
        // Scripts and styles need no secret, as they are the same for every project.
        if path.starts_with("/web/") { Ok(()) } else { Err(Refusal::NoSecret) }
    }

    fn check_source(&self, headers: &HeaderMap, is_page: bool) -> Result<(), Refusal> {
        let values = |name| headers.get_all(name).iter().map(|value| value.to_str().unwrap_or(""));
        let is_ours = |authority: &str| {
            let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
            let is_local = host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost");
            is_local && port == self.port.to_string()
        };
        // In DNS rebinding, a foreign name resolves to this machine, and the browser takes its pages for ours.
        if values("host").next().is_none() || !values("host").all(is_ours) {
            return Err(Refusal::ForeignHost);
        }
        let is_our_origin =
            values("origin").all(|url| url.strip_prefix("http://").is_some_and(is_ours));
        let is_our_site =
            values("sec-fetch-site").all(|site| ["same-origin", "none"].contains(&site));
        // A link on another site may open the page, and nothing else.
        if is_our_origin && (is_our_site || is_page) { Ok(()) } else { Err(Refusal::ForeignPage) }
    }
}
