//! Reads JSON through serde, with located errors and a check of the format version.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Diagnostic, Source};

impl Source {
    /// How deep the arrays and objects of a JSON file may be nested. `serde_json` alone stops at 128.
    pub const MAX_JSON_DEPTH: usize = 528;

    /// Parses the text as JSON. An error gives the line and column, and names a likely typo.
    pub fn parse_json<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        self.check_json_depth()?;
        self.deserialize()
    }

    /// Parses a JSON file that a program has stored, and that has its format version in the key `version`.
    /// A version above `newest` is refused before the rest is read. `what` names the kind of file in errors.
    ///
    /// ```
    /// let source = bt_files::Source::new("save.json", r#"{"version": 3}"#);
    /// let error = source.parse_stored::<serde_json::Value>("saved game", 2).unwrap_err();
    /// assert_eq!(error.message(), "the saved game has version 3, and this program reads up to 2");
    /// ```
    pub fn parse_stored<T: DeserializeOwned>(
        &self,
        what: &str,
        newest: u32,
    ) -> Result<T, Diagnostic> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with a version")]
        struct Header {
            version: u64,
        }

        let damaged = |error: Diagnostic| {
            Diagnostic::error(format!("the {what} is damaged: {}", error.message()))
                .at(error.location().cloned())
        };
        let Header { version } = self.parse_json().map_err(damaged)?;
        Diagnostic::check_version(what, version, newest)
            .map_err(|error| error.at(self.location(0)))?;
        self.deserialize().map_err(damaged)
    }

    /// Scans the text as JSON without parsing it, to measure or locate its parts. It yields each bracket,
    /// brace, comma and string, with its byte offset. A string keeps its quotation marks and escapes.
    pub fn json_tokens(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let (text, mut at) = (self.text().as_bytes(), 0);
        std::iter::from_fn(move || {
            let is_token = |byte: &u8| matches!(byte, b'"' | b'{' | b'}' | b'[' | b']' | b',');
            let start = at + text[at..].iter().position(is_token)?;
            at = start + 1;
            if text[start] == b'"' {
                while text.get(at).is_some_and(|&byte| byte != b'"') {
                    at += 1 + usize::from(text[at] == b'\\');
                }
                at = text.len().min(at + 1);
            }
            Some((start, &text[start..at]))
        })
    }

    fn check_json_depth(&self) -> Result<(), Diagnostic> {
        let mut depth = 0;
        for (offset, token) in self.json_tokens() {
            match token {
                b"{" | b"[" if depth == Self::MAX_JSON_DEPTH => {
                    let message = format!("the file is nested deeper than {depth} levels");
                    return Err(Diagnostic::error(message).at(self.location(offset)));
                }
                b"{" | b"[" => depth += 1,
                b"}" | b"]" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Ok(())
    }

    /// The caller must have checked the depth, since serde recurses.
    fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let mut deserializer = serde_json::Deserializer::from_str(self.text());
        deserializer.disable_recursion_limit();
        let value = T::deserialize(&mut deserializer);
        value.and_then(|value| deserializer.end().map(|()| value)).map_err(|e| self.json_error(&e))
    }

    fn json_error(&self, error: &serde_json::Error) -> Diagnostic {
        let text = error.to_string();
        let message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message);
        let lines = self.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        if error.is_syntax() {
            return self.syntax_error(offset, message);
        }
        Diagnostic::from_serde(message).at(self.location(offset))
    }
}
