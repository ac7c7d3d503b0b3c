//! The HTTP side: routes, limits and start-up.

mod api;
mod assets;
pub mod jobs;
mod pages;
pub mod submission;
pub mod work;

use std::error::Error;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use leptos::config::{LeptosOptions, get_config_from_str};
use leptos::server_fn::ServerFn;
use tokio::net::TcpListener;
use tower_http::CompressionLevel;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::ui::calculator::RunJob;

/// What every request can read.
#[derive(Clone, Debug)]
pub struct Site {
    pub options: LeptosOptions,
    /// False in a build by plain cargo, which serves the forms without their WebAssembly.
    pub is_hydrated: bool,
}

impl Site {
    /// `Leptos.toml`, with any `LEPTOS_*` variables over it.
    pub fn from_environment() -> Result<Self, Box<dyn Error>> {
        let options = get_config_from_str(include_str!("../../Leptos.toml"))?;
        Ok(Self { is_hydrated: assets::has_wasm(&options), options })
    }
}

pub fn router(site: Site) -> Router {
    // Fails only when it has been done already.
    let _ = any_spawner::Executor::init_tokio();
    Router::new()
        .route("/", get(pages::calculator).post(pages::submit))
        .route("/run-locally", get(pages::run_locally))
        .route(RunJob::PATH, post(run_job))
        .route("/api/v1/analyze", post(api::analyze))
        .route("/healthz", get("ok"))
        .merge(assets::router(&site.options))
        .fallback(pages::not_found)
        .with_state(site)
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(SetResponseHeaderLayer::overriding(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")))
        .layer(CatchPanicLayer::new())
}

pub async fn serve() -> Result<(), Box<dyn Error>> {
    let site = Site::from_environment()?;
    let address = site.options.site_addr;
    let listener = TcpListener::bind(address).await.map_err(|error| format!("cannot listen on {address}: {error}"))?;
    if !site.is_hydrated {
        println!("No WebAssembly was found, so pages reload on each step. `make run` builds it.");
    }
    println!("Concord is running at http://{}", listener.local_addr()?);
    // Without this, each streamed page waits some 40 ms for an acknowledgement.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, router(site)).await?)
}

/// server_fn panics on a multipart request that has no boundary.
async fn run_job(request: Request) -> Response {
    match submission::boundary(request.headers()) {
        Some(_) => leptos_axum::handle_server_fns(request).await.into_response(),
        None => StatusCode::UNSUPPORTED_MEDIA_TYPE.into_response(),
    }
}
