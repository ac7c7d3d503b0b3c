#![recursion_limit = "256"]

use std::process::ExitCode;

use clap::Parser;
use concord::server::{Settings, serve};

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    concord::server::memory::restart_with_tuned_allocator();
    run()
}

#[tokio::main]
async fn run() -> ExitCode {
    match serve(Settings::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("concord: {error}");
            ExitCode::FAILURE
        }
    }
}
