//! The pages, and the one route that serves the form when there is no JavaScript.

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use leptos::prelude::*;
use multer::Multipart;

use super::submission::{self, File, Submission};
use super::{Site, jobs, work};
use crate::form::{Action, Field, Form, Outcome, Source, Tab, Upload};
use crate::ui::pages::{self, Page};
use crate::ui::shell::document;

/// Without JavaScript, a file up to this size travels with the page and need not be chosen again.
const MAX_CARRIED_BYTES: usize = 2 << 20;

pub async fn calculator(State(site): State<Site>) -> Response {
    render(site, || pages::calculator(Form::default(), Outcome::default(), None)).await
}

pub async fn run_locally(State(site): State<Site>) -> Response {
    render(site, pages::run_locally).await
}

pub async fn not_found(State(site): State<Site>) -> Response {
    (StatusCode::NOT_FOUND, render(site, pages::not_found).await).into_response()
}

pub async fn submit(State(site): State<Site>, request: Request) -> Response {
    let Some(boundary) = submission::boundary(request.headers()) else {
        return StatusCode::UNSUPPORTED_MEDIA_TYPE.into_response();
    };
    let submission = Submission::read(Multipart::new(request.into_body().into_data_stream(), boundary)).await;
    match work::run(|| replay(submission)).await {
        Ok((form, outcome, action)) => {
            render(site, move || pages::calculator(form.clone(), outcome.clone(), Some(&action))).await
        }
        Err(failed) => failed.into_response(),
    }
}

/// Does to the form what the browser would have done with JavaScript.
fn replay(submission: Submission) -> (Form, Outcome, Action) {
    // A page from an earlier release may hold a state that no longer fits. Its fields still do.
    let mut form: Form =
        submission.field("state").and_then(|state| serde_json::from_str(state).ok()).unwrap_or_default();
    form.orientation = submission.field("orientation").and_then(|name| name.parse().ok()).unwrap_or(form.orientation);
    form.tab = submission.field("tab").and_then(|name| name.parse().ok()).unwrap_or(form.tab);
    let mut fields = submission.fields.iter().peekable();
    while let Some((name, value)) = fields.next() {
        // A tick box is sent after a hidden field of the same name, which stands for "not ticked".
        if let Some(field) = Field::parse(name).filter(|_| fields.peek().is_none_or(|(next, _)| next != name)) {
            form.set(field, value);
        }
    }
    let action = submission.field("action").and_then(Action::parse).unwrap_or(Action::Calculate);
    if let Some(File { name, bytes }) = &submission.file {
        let carried =
            bytes.as_ref().filter(|bytes| bytes.len() <= MAX_CARRIED_BYTES).map(|bytes| BASE64_STANDARD.encode(bytes));
        let upload = Some(Upload { name: name.clone(), carried });
        // A large file that is chosen again keeps its answers.
        if form.upload.as_ref().is_none_or(|earlier| earlier.name != *name || earlier.carried.is_some()) {
            form.choose_file(upload);
        }
    }
    form.apply(&action);

    let mut outcome = Outcome::default();
    if action.calculates() || form.has_preview() || !submission.is_whole {
        let mut job = form.job(action.calculates());
        let attached = match (form.tab, &submission.file) {
            (Tab::Paste, _) => Some(form.paste.as_bytes()),
            (_, Some(file)) => file.bytes.as_deref(),
            (_, None) => None,
        };
        if !submission.is_whole {
            job.source = Source::TooLarge;
        } else if job.source == Source::Attached && form.tab == Tab::Upload && submission.file.is_none() {
            let advice = format!(
                "Choose the file again. Without JavaScript, the page can hold only {} MiB of it.",
                MAX_CARRIED_BYTES >> 20
            );
            job.source = Source::Faults(vec![("file".to_owned(), advice)]);
        }
        outcome = jobs::run(job, attached).unwrap_or_default();
        form.categories.clone_from(&outcome.categories);
    }
    (form, outcome, action)
}

async fn render(site: Site, page: impl Fn() -> Page + Clone + Send + Sync + 'static) -> Response {
    let handler = leptos_axum::render_app_async(move || document(&site, page()).into_view());
    handler(Request::new(Body::empty())).await
}
