//! The style sheet, scripts and icon, which are compiled in, and the WebAssembly, which is read from disk.

use std::path::{Path, PathBuf};

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::routing::get;
use leptos::config::LeptosOptions;
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeaderLayer;

use super::Site;

const STYLE: &str = concat!(
    include_str!("../../style/base.css"),
    include_str!("../../style/calculator.css"),
    include_str!("../../style/results.css"),
    include_str!("../../style/sharing.css"),
    include_str!("../../style/tools.css"),
    include_str!("../../style/prose.css"),
    include_str!("../../style/print.css"),
);

pub fn router(options: &LeptosOptions) -> Router<Site> {
    let compiled_in = |kind: &'static str, text: &'static str| {
        get(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text))
    };
    Router::new()
        .route("/style.css", compiled_in("text/css", STYLE))
        .route("/favicon.svg", compiled_in("image/svg+xml", include_str!("../../public/favicon.svg")))
        .route("/site.js", compiled_in("text/javascript", include_str!("../../public/site.js")))
        .route("/tools.js", compiled_in("text/javascript", include_str!("../../public/tools.js")))
        .route("/hydrate.js", compiled_in("text/javascript", include_str!("../../public/hydrate.js")))
        .route("/embed.js", compiled_in("text/javascript", include_str!("../../public/embed.js")))
        .nest_service("/pkg", ServeDir::new(package(options)).precompressed_br().precompressed_gzip())
        // A cached module from an earlier release would not fit the new pages.
        .layer(SetResponseHeaderLayer::overriding(header::CACHE_CONTROL, HeaderValue::from_static("no-cache")))
}

pub fn has_wasm(options: &LeptosOptions) -> bool {
    package(options).join(format!("{}.wasm", options.output_name)).exists()
}

fn package(options: &LeptosOptions) -> PathBuf {
    Path::new(&*options.site_root).join(&*options.site_pkg_dir)
}
