//! What tells the studio's own pages from all else on the machine.

use std::io::Write;

use bt_evolve::Error;
use subtle::ConstantTimeEq;
use tempfile::TempPath;

use super::refusal;

const BYTES: usize = 24;

/// It is new with each start, and travels only in addresses. A cookie would go to every port of the machine,
/// and would let an old tab in.
pub(super) struct Secret(String);

impl Secret {
    pub(super) fn new() -> Result<Self, Error> {
        let mut bytes = [0; BYTES];
        getrandom::fill(&mut bytes)
            .map_err(|cause| refusal(format!("the system gives no random bytes: {cause}")))?;
        Ok(Self(bytes.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// The part of an address's query that holds it.
    pub(super) fn parameter(&self) -> String {
        format!("token={}", self.0)
    }

    pub(super) fn is_in(&self, query: &str) -> bool {
        let own = self.parameter();
        query.split('&').any(|given| given.as_bytes().ct_eq(own.as_bytes()).into())
    }
}

/// Opens an address in the browser, through a page that only this account can read: every account can see the
/// arguments of a program. The page is removed when the result is dropped.
pub(super) fn open_privately(url: &str) -> std::io::Result<TempPath> {
    let mut page = tempfile::Builder::new().prefix("btlab-studio-").suffix(".html").tempfile()?;
    write!(
        page,
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>btlab studio</title>\n\
        <meta http-equiv=\"refresh\" content=\"0;url={url}\">\n<a href=\"{url}\">Open the studio</a>\n"
    )?;
    let path = page.into_temp_path();
    open::that_detached(&path).map(|()| path)
}
