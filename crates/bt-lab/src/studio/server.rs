//! Accepts HTTP connections, and hands the requests that the guard lets through to the routes.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bt_files::MAX_FILE_BYTES;
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;

use super::Project;
use super::guard::{Guard, HEADERS};
use super::routes::{self, plain};

/// Enough for the largest file as a JSON string.
const MAX_REQUEST_BYTES: usize = MAX_FILE_BYTES + MAX_FILE_BYTES / 4;

struct Server {
    guard: Guard,
    project: Mutex<Project>,
}

/// Serves the project. It returns only if it cannot start.
pub(super) fn serve(
    listener: TcpListener,
    guard: Guard,
    project: Project,
) -> io::Result<Infallible> {
    let server = Arc::new(Server { guard, project: Mutex::new(project) });
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of file handles until a connection closes.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let server = server.clone();
            let service = service_fn(move |request| respond(server.clone(), request));
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    })
}

async fn respond(server: Arc<Server>, request: Request<Incoming>) -> io::Result<Response<String>> {
    let (head, body) = request.into_parts();
    // Anyone may ask for a script, so only a request that needs the secret may fill memory with its body.
    let limit = if head.uri.path().starts_with("/api/") { MAX_REQUEST_BYTES } else { 0 };
    let mut response = if let Err(refusal) = server.guard.check(&head) {
        routes::refuse(refusal, head.uri.path())
    } else if let Ok(body) = Limited::new(body, limit).collect().await {
        // A route may wait for the project's lock or play trials, so it runs on a thread of its own.
        let route = move || routes::route(&server.project, &head, &body.to_bytes());
        let answer = tokio::task::spawn_blocking(route).await;
        answer.unwrap_or_else(|panic| plain(StatusCode::INTERNAL_SERVER_ERROR, &panic.to_string()))
    } else {
        plain(StatusCode::PAYLOAD_TOO_LARGE, "that is more than a file may hold")
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    Ok(response)
}
