//! The page's own files, which are part of the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::refusal;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &embedded![
    "index.html",
    "icon.svg",
    "style.css",
    "api.js",
    "dom.js",
    "edit.js",
    "extract.js",
    "fill.js",
    "findings.js",
    "grid.js",
    "history.js",
    "keys.js",
    "main.js",
    "trace.js",
    "samples/contacts.csv",
    "samples/access.log",
    "samples/settings.py.txt",
    "samples/gcd.csv",
];

pub async fn serve(uri: Uri) -> Response {
    let wanted = Some(&uri.path()[1..]).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let Some((name, text)) = FILES.iter().find(|(name, _)| *name == wanted) else {
        return refusal(StatusCode::NOT_FOUND, "there is no such page");
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
