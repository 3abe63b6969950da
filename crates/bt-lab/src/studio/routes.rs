//! Answers the requests of the studio's page. These routes are private to that page.

use std::sync::Mutex;

use bt_evolve::{Error, Failure, Recording, Trial};
use hyper::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Response, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::guard::Refusal;
use super::runs::Runs;
use super::setup::Setup;
use super::{Project, lock};
use crate::report::page;
use crate::support::error;

const HTML: &str = "text/html; charset=utf-8";
const PAGE: &str = include_str!("../../web/studio/page.html");
const LOCKED_PAGE: &str = include_str!("../../web/studio/locked.html");
const FILES: &[(&str, &str)] = &page::web_files![
    "studio/api.js",
    "studio/choose.js",
    "studio/compare.js",
    "studio/curve.js",
    "studio/dialog.js",
    "studio/drag.js",
    "studio/edit.js",
    "studio/evolve.js",
    "studio/files.js",
    "studio/fitness.js",
    "studio/form.js",
    "studio/front.js",
    "studio/header.js",
    "studio/inspector.js",
    "studio/live.js",
    "studio/main.js",
    "studio/outline.js",
    "studio/palette.js",
    "studio/plan.js",
    "studio/play.js",
    "studio/ranking.js",
    "studio/rule.js",
    "studio/run.js",
    "studio/store.js",
    "studio/studio.css",
    "studio/teach.js",
    "studio/text.js",
    "studio/watch.js",
    "studio/welcome.js",
    "studio/world.js",
    "style.css",
];

pub(super) fn route(project: &Mutex<Project>, request: &Parts, body: &[u8]) -> Response<String> {
    let parameter = |name: &str| {
        let mut pairs = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
        pairs.find(|(key, _)| key == name).unwrap_or_default().1
    };
    let is_json = request.headers.get(CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    let answer = match (request.method.as_str(), request.uri.path()) {
        ("GET", "/") => return response(StatusCode::OK, HTML, PAGE),
        ("GET", "/report") => return report(project, &parameter("run")),
        ("GET", "/api/view") => Ok(lock(project).view()),
        ("GET", "/api/comparison") => lock(project).comparison(&parameter("id")),
        ("GET", "/api/replay") => {
            replay(project, &parameter("id"), parameter("trial").parse().unwrap_or(0))
        }
        ("GET", "/api/question") => {
            let [left, right, number] =
                ["left", "right", "trial"].map(|name| parameter(name).parse().unwrap_or(0));
            question(project, [left, right], number)
        }
        ("GET", path) => return file(path),
        // A form on another site can send any body, but cannot declare it as JSON.
        _ if !is_json => return plain(StatusCode::UNSUPPORTED_MEDIA_TYPE, "this must be JSON"),
        ("POST", "/api/command") => parse(body).and_then(|action| {
            let mut project = lock(project);
            Ok(json!({ "answer": project.apply(action)?, "view": project.view() }))
        }),
        ("POST", "/api/live") => parse(body).and_then(|action| lock(project).apply_live(action)),
        _ => return plain(StatusCode::NOT_FOUND, "there is no such route"),
    };
    match answer {
        Ok(json) => response(StatusCode::OK, "application/json", json.to_string()),
        Err(error) => plain(StatusCode::BAD_REQUEST, &format!("{error:#}")),
    }
}

pub(super) fn refuse(refusal: Refusal, path: &str) -> Response<String> {
    let reason = match refusal {
        Refusal::ForeignHost => {
            "the studio answers only as 127.0.0.1 or localhost, at its own port"
        }
        Refusal::ForeignPage => "the studio answers only its own page",
        Refusal::NoSecret if path.starts_with("/api/") => {
            "this needs the secret in the studio's address"
        }
        Refusal::NoSecret => return response(StatusCode::FORBIDDEN, HTML, LOCKED_PAGE),
    };
    plain(StatusCode::FORBIDDEN, reason)
}

pub(super) fn plain(status: StatusCode, text: &str) -> Response<String> {
    response(status, "text/plain; charset=utf-8", text)
}

fn response(status: StatusCode, kind: &str, body: impl Into<String>) -> Response<String> {
    let builder = Response::builder().status(status).header(CONTENT_TYPE, kind);
    builder.body(body.into()).expect("the header is valid")
}

/// Goes through a [`Value`], so that an error names no line and column, which would mean nothing to a designer.
fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    let parsed = serde_json::from_slice::<Value>(body).and_then(serde_json::from_value);
    parsed.map_err(|cause| error(cause.to_string()))
}

fn file(path: &str) -> Response<String> {
    let kind = if path.ends_with(".css") { "text/css" } else { "text/javascript" };
    match FILES.iter().chain(&page::MODULES).find(|(name, _)| path == format!("/web/{name}")) {
        Some((_, text)) => response(StatusCode::OK, &format!("{kind}; charset=utf-8"), *text),
        None => plain(StatusCode::NOT_FOUND, "there is no such file"),
    }
}

/// Serves the report of a run. That page has a content security policy of its own.
fn report(project: &Mutex<Project>, run: &str) -> Response<String> {
    let mut response = match Runs::report(&lock(project).files.folder, run) {
        Ok(report) => response(StatusCode::OK, HTML, page::render(&report)),
        Err(error) => return plain(StatusCode::NOT_FOUND, &format!("{error:#}")),
    };
    let policy = HeaderValue::from_static("frame-ancestors 'none'");
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, policy);
    response
}

/// Plays one of the trials behind a tree's score, and returns its recording, or null if the game records no
/// replays. The project is unlocked while the trial plays.
fn replay(project: &Mutex<Project>, id: &str, number: usize) -> Result<Value, Error> {
    let (known, setup) = {
        let project = lock(project);
        (project.find(id)?.clone(), project.setup()?.clone())
    };
    record(&setup, &known.name, &setup.trial(&known.tree, number)?.with_replay())
}

/// Does the same for both trees of a question, on one seed.
fn question(project: &Mutex<Project>, pair: [usize; 2], number: usize) -> Result<Value, Error> {
    let ([left, right], setup) = {
        let project = lock(project);
        let setup = project.setup()?.clone();
        (project.choosing.choices()?.trials(&setup.experiment, pair, number)?, setup)
    };
    Ok(json!([record(&setup, "Left", &left)?, record(&setup, "Right", &right)?]))
}

fn record(setup: &Setup, name: &str, trial: &Trial) -> Result<Value, Error> {
    let outcome = Failure::catch(|| setup.world.play(trial));
    let outcome = outcome.map_err(|failure| error(format!("the trial failed: {failure}")))?;
    let replay = outcome.replay().filter(|replay| replay.frames() > 0);
    Ok(json!(replay.map(|replay| Recording::new(&setup.experiment, name, trial, replay))))
}
