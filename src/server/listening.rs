//! Start-up, connections and shutdown.

use std::error::Error;
use std::io::IsTerminal;
use std::time::Duration;

use axum::Extension;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tower::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::intake::LONGEST_PAUSE;
use super::{Settings, Site, router};

pub async fn serve(settings: Settings) -> Result<(), Box<dyn Error>> {
    // Only Concord's own events, since no log may hold a link or a rating. A panic's message can quote either.
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("concord", settings.log)).init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "a request panicked")
    }));

    let mut site = Site::new(settings)?;
    let address = site.options.site_addr;
    let mut listener = TcpListener::bind(address)
        .await
        .map_err(|error| format!("cannot listen on {address}: {error}. Choose another with --address"))?;
    site.options.site_addr = listener.local_addr()?;
    let mut stop = Box::pin(stop_signal()?);
    if site.assets.path("concord.wasm").is_none() {
        println!("No WebAssembly was found, so pages reload on each step. `make run` builds it.");
    }
    println!("Concord is running at http://{}", site.options.site_addr);

    let grace = Duration::from_secs(site.settings.time_limit.get().into()) + LONGEST_PAUSE;
    let (router, connections) = (router(site), GracefulShutdown::new());
    loop {
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        // Without this, each streamed page waits some 40 ms for an acknowledgement.
        drop(stream.set_nodelay(true));
        // Not `axum::serve`, which lets a client take for ever over its headers.
        let service = TowerToHyperService::new(Extension(ConnectInfo(peer)).layer(router.clone()));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(LONGEST_PAUSE)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(connections.watch(connection));
    }
    drop(listener);
    tracing::info!("stopping once the requests in progress are answered");
    if tokio::time::timeout(grace, connections.shutdown()).await.is_err() {
        tracing::warn!("stopped with requests still in progress");
    }
    Ok(())
}

/// Ctrl+C, or the signal that service managers send.
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
    })
}
