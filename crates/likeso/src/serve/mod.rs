//! The local web page. The server keeps the files; the page keeps what the user has typed, and sends
//! it with each question. Each job's file here turns those questions into calls of the core.

mod assets;
mod cache;
mod download;
mod edit;
mod extract;
mod fill;
mod filled;
mod grid;
mod guard;
mod offsets;
mod store;
mod trace;

use std::io::{IsTerminal, Write};
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::table::ReadOptions;
use crate::{Error, Result, limits, terminal};
use guard::Guard;
use store::Store;

/// Serves the page until the process is interrupted.
pub fn run(port: u16, file: Option<(&Path, ReadOptions)>) -> Result<()> {
    let store = Arc::new(Store::new(file)?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener =
            listener.map_err(|error| Error::invalid(format!("cannot listen on port {port}: {error}")))?;
        let guard = Arc::new(Guard::new(listener.local_addr()?.port())?);
        announce(&guard.address());
        let app =
            routes().with_state(store.clone()).layer(middleware::from_fn_with_state(guard, guard::check));
        tokio::select! {
            outcome = axum::serve(listener, app) => Ok(outcome?),
            () = interrupted() => Ok(()),
        }
    });
    store.remove_uploads();
    runtime.shutdown_background();
    outcome
}

fn announce(address: &str) {
    let _ = writeln!(std::io::stdout(), "{address}");
    let place = if std::io::stdout().is_terminal() { "this address" } else { address };
    terminal::note(format_args!("open {place} in a browser; Ctrl-C stops the server"));
}

async fn interrupted() {
    #[cfg(unix)]
    if let Ok(mut ended) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! { _ = ended.recv() => {}, _ = tokio::signal::ctrl_c() => {} };
    }
    let _ = tokio::signal::ctrl_c().await;
}

fn routes() -> Router<Arc<Store>> {
    Router::new()
        .route("/api/start", get(async |State(store): State<Arc<Store>>| Json(store.start())))
        .route("/api/upload", post(upload))
        .route("/api/guesses", job(store::guesses))
        .route("/api/table", job(grid::describe))
        .route("/api/patterns", job(grid::patterns))
        .route("/api/fill", job(fill::rows))
        .route("/api/fill/report", job(fill::report))
        .route("/api/fill/download", job(fill::download))
        .route("/api/text", job(extract::text))
        .route("/api/extract", job(extract::records))
        .route("/api/extract/download", job(extract::download))
        .route("/api/edit/text", job(edit::text))
        .route("/api/edit", job(edit::changes))
        .route("/api/edit/download", job(edit::download))
        .route("/api/trace", job(trace::program))
        .fallback(get(assets::serve))
        .layer(DefaultBodyLimit::disable())
}

/// An error as the page shows it.
fn refusal(status: StatusCode, message: impl ToString) -> Response {
    (status, Json(json!({"error": message.to_string()}))).into_response()
}

/// The whole body of a request, unless it is past the limit.
async fn read(
    headers: &HeaderMap,
    body: Body,
    limit: usize,
    what: &str,
) -> std::result::Result<bytes::Bytes, Response> {
    let declared =
        headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    let bytes = if declared.is_some_and(|length| length > limit) {
        None
    } else {
        axum::body::to_bytes(body, limit).await.ok()
    };
    bytes.ok_or_else(|| {
        refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format_args!("{what} is larger than the limit of {} MB", limit >> 20),
        )
    })
}

/// Does work that may take a while off the thread that listens.
async fn answer<T: IntoResponse + Send + 'static>(
    store: Arc<Store>,
    work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(move || work(&store).map_err(|error| store.tidy(error))).await {
        Ok(Ok(result)) => result.into_response(),
        Ok(Err(message)) => refusal(StatusCode::UNPROCESSABLE_ENTITY, message),
        Err(_) => refusal(StatusCode::INTERNAL_SERVER_ERROR, "this is a fault in likeso; please report it"),
    }
}

/// A route that takes a question as JSON.
fn job<Q: DeserializeOwned + 'static, T: IntoResponse + Send + 'static>(
    work: fn(&Store, Q) -> Result<T>,
) -> MethodRouter<Arc<Store>> {
    post(move |State(store): State<Arc<Store>>, headers: HeaderMap, body: Body| async move {
        match read(&headers, body, limits::QUESTION_BYTES, "the request").await {
            Ok(bytes) => {
                answer(store, move |store| {
                    work(store, serde_json::from_slice(&bytes).map_err(Error::invalid)?)
                })
                .await
            }
            Err(response) => response,
        }
    })
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

async fn upload(
    State(store): State<Arc<Store>>,
    Query(Named { name }): Query<Named>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    match read(&headers, body, limits::UPLOAD_BYTES, &name).await {
        Ok(bytes) => answer(store, move |store| store.add(&name, &bytes).map(Json)).await,
        Err(response) => response,
    }
}
