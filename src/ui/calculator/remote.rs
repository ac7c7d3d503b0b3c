//! The calculator's one call to the server.

use leptos::prelude::*;
use leptos::server_fn::codec::{MultipartData, MultipartFormData};
use web_sys::{Blob, FormData};

use crate::form::{Job, Outcome};

/// `None` when no usable answer came.
pub async fn send(job: &Job, attached: Option<&Blob>) -> Option<Outcome> {
    let parts = FormData::new().ok()?;
    parts.append_with_str("job", &serde_json::to_string(job).ok()?).ok()?;
    if let Some(attached) = attached {
        // The file's own name stays in the browser.
        parts.append_with_blob_and_filename("data", attached, "data").ok()?;
    }
    run_job(parts.into()).await.ok()
}

// A fixed address lets a page that is already open reach a newly deployed server.
#[server(prefix = "/page", endpoint = "job", input = MultipartFormData)]
pub async fn run_job(parts: MultipartData) -> Result<Outcome, ServerFnError> {
    use crate::server::Visitor;
    use crate::server::submission::Submission;

    let (visitor, response) = (expect_context::<Visitor>(), expect_context::<leptos_axum::ResponseOptions>());
    let outcome = async {
        let submission = Submission::read(parts.into_inner()?).await;
        let job = serde_json::from_str(submission.field("job").filter(|_| submission.is_whole)?).ok()?;
        visitor.perform(job, submission.file.and_then(|file| file.bytes)).await
    };
    outcome.await.ok_or_else(|| {
        response.set_status(axum::http::StatusCode::BAD_REQUEST);
        ServerFnError::new("this server cannot carry out that job")
    })
}
