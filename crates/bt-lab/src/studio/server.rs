//! The HTTP server. Its routes are private to the page that it serves.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};

use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use bt_chromosome::{Diagnostic, MAX_FILE_BYTES};
use bt_evolve::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use super::command::Command;
use super::guard::Door;
use super::live::LiveCommand;
use super::secret::{self, Secret};
use super::{Project, guard, lock, refusal};
use crate::page;

/// Room for the largest file, as a JSON string.
const MOST_REQUEST_BYTES: usize = MAX_FILE_BYTES + MAX_FILE_BYTES / 4;

const PAGE: &str = include_str!("../../web/studio/page.html");
const FILES: &[(&str, &str)] = &page::web_files![
    "studio/api.js",
    "studio/compare.js",
    "studio/curve.js",
    "studio/dialog.js",
    "studio/drag.js",
    "studio/edit.js",
    "studio/evolve.js",
    "studio/files.js",
    "studio/fitness.js",
    "studio/form.js",
    "studio/header.js",
    "studio/inspector.js",
    "studio/live.js",
    "studio/main.js",
    "studio/outline.js",
    "studio/palette.js",
    "studio/plan.js",
    "studio/play.js",
    "studio/ranking.js",
    "studio/store.js",
    "studio/studio.css",
    "studio/teach.js",
    "studio/text.js",
    "studio/watch.js",
    "studio/welcome.js",
    "studio/world.js",
    "style.css",
];

type Shared = State<Arc<Mutex<Project>>>;

pub(crate) struct Server {
    listener: TcpListener,
    door: Door,
}

impl Server {
    pub(crate) fn bind(port: u16) -> Result<Self, Error> {
        let (secret, redirect) = (Secret::new()?, Mutex::default());
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            let door = Door { port: listener.local_addr()?.port(), secret, redirect };
            Ok(Self { listener, door })
        });
        bound.map_err(|cause| {
            let message = match cause.kind() {
                ErrorKind::AddrInUse => format!("port {port} is in use, maybe by another studio"),
                _ => format!("cannot listen on port {port}: {cause}"),
            };
            Diagnostic::error(message)
                .with_help("give another with --port N, or --port 0 for any that is free")
                .into()
        })
    }

    pub(crate) fn url(&self) -> String {
        format!(
            "http://{}:{}/?{}",
            Ipv4Addr::LOCALHOST,
            self.door.port,
            self.door.secret.parameter()
        )
    }

    pub(crate) fn open_in_browser(&self) -> std::io::Result<()> {
        *lock(&self.door.redirect) = Some(secret::open_privately(&self.url())?);
        Ok(())
    }

    /// It returns only if it fails.
    pub(crate) fn serve(self, project: Project) -> Error {
        let router = Router::new()
            .route("/", get(Html(PAGE)))
            .route("/web/{*name}", get(file))
            .route("/report", get(report))
            .route("/api/view", get(view))
            .route("/api/replay", get(replay))
            .route("/api/comparison", get(comparison))
            .route("/api/command", post(command))
            .route("/api/live", post(live))
            .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(Arc::new(self.door), guard::guard))
            .with_state(Arc::new(Mutex::new(project)));
        let serve = async {
            self.listener.set_nonblocking(true)?;
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let cause = runtime.and_then(|runtime| runtime.block_on(serve)).err();
        refusal(format!("the server has stopped: {}", cause.unwrap_or(ErrorKind::Other.into())))
    }
}

/// Work that takes the project's lock or plays trials stays off the server's own thread.
async fn answer(work: impl FnOnce() -> Result<Value, Error> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(value)) => Json(value).into_response(),
        Ok(Err(error)) => (StatusCode::BAD_REQUEST, format!("{error:#}")).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

async fn file(Path(name): Path<String>) -> Response {
    let kind = if name.ends_with(".css") {
        "text/css; charset=utf-8"
    } else {
        "text/javascript; charset=utf-8"
    };
    match FILES.iter().chain(&page::MODULES).find(|(own, _)| *own == name) {
        Some((_, text)) => ([(header::CONTENT_TYPE, kind)], *text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// That of the last run. The page has a policy of its own.
async fn report(State(project): Shared) -> Response {
    let page = tokio::task::spawn_blocking(move || lock(&project).evolution.as_ref()?.page());
    match page.await.ok().flatten() {
        Some(page) => ([(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(page))
            .into_response(),
        None => (StatusCode::NOT_FOUND, "no run has ended yet").into_response(),
    }
}

async fn view(State(project): Shared) -> Response {
    answer(move || Ok(lock(&project).view())).await
}

#[derive(Deserialize)]
struct Choice {
    id: String,
    #[serde(default)]
    trial: usize,
}

async fn replay(State(project): Shared, Query(Choice { id, trial }): Query<Choice>) -> Response {
    answer(move || {
        let (setup, name, tree) = {
            let project = lock(&project);
            let known = project.find(&id)?;
            (project.setup()?.clone(), known.name.clone(), known.tree.clone())
        };
        Ok(json!(setup.replay(&name, &tree, trial)?))
    })
    .await
}

async fn comparison(State(project): Shared, Query(Choice { id, .. }): Query<Choice>) -> Response {
    answer(move || lock(&project).comparison(&id)).await
}

async fn command(State(project): Shared, Json(command): Json<Command>) -> Response {
    answer(move || {
        let mut project = lock(&project);
        Ok(json!({ "answer": project.apply(command)?, "view": project.view() }))
    })
    .await
}

async fn live(State(project): Shared, Json(command): Json<LiveCommand>) -> Response {
    answer(move || lock(&project).apply_live(command)).await
}
