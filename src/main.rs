#![recursion_limit = "256"]

use std::process::ExitCode;

use clap::Parser;
use concord::server::{Settings, serve};

#[tokio::main]
async fn main() -> ExitCode {
    match serve(Settings::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("concord: {error}");
            ExitCode::FAILURE
        }
    }
}
