//! The JSON API. `docs/api.md` describes it.

use axum::Json;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::RawQuery;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::work;
use crate::MAX_INPUT_BYTES;
use crate::analysis::Request;
use crate::import::{self, Import, Preview};
use crate::params::Params;
use crate::refusal::{Choice, Refusal};
use crate::report::Report;

/// The options that may be given more than once.
const LISTS: [&str; 5] = ["item", "column", "category", "missing", "rater_name"];

#[derive(Serialize)]
struct Analysis {
    #[serde(flatten)]
    report: Report,
    reading: Option<Preview>,
}

pub async fn analyze(RawQuery(query): RawQuery, body: Body) -> Result<Response, Response> {
    if body.size_hint().lower() > MAX_INPUT_BYTES as u64 {
        return Ok(import::input_too_large().into_response());
    }
    let bytes = to_bytes(body, MAX_INPUT_BYTES).await.map_err(|_| import::input_too_large().into_response())?;
    let analysis = move || -> Result<Json<Analysis>, Refusal> {
        let request = Request::parse(Params::from_query(&query.unwrap_or_default()))?;
        let Import { dataset, preview, notes } = import::read(&bytes, &request.reading);
        let mut report = request.report(&dataset?)?;
        report.notes.extend(notes);
        Ok(Json(Analysis { report, reading: preview }))
    };
    work::run(move || analysis().into_response()).await.map_err(IntoResponse::into_response)
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = if self.is_too_large { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::UNPROCESSABLE_ENTITY };
        let mut members = Map::new();
        if !self.problems.is_empty() {
            members.insert("problems".into(), json!(self.problems.listed));
            members.insert("more_problems".into(), json!(self.problems.unlisted));
        }
        if self.is_question() {
            members.insert("choices".into(), self.choices.iter().map(choice).collect());
        }
        problem(status, &self.summary(), members)
    }
}

impl IntoResponse for work::Failed {
    fn into_response(self) -> Response {
        problem(StatusCode::INTERNAL_SERVER_ERROR, &self.to_string(), Map::new())
    }
}

/// An RFC 9457 reply.
fn problem(status: StatusCode, detail: &str, mut members: Map<String, Value>) -> Response {
    members.insert("status".into(), json!(status.as_u16()));
    members.insert("title".into(), json!(status.canonical_reason()));
    members.insert("detail".into(), json!(detail));
    (status, [(header::CONTENT_TYPE, "application/problem+json")], Json(members)).into_response()
}

fn choice(Choice { label, options }: &Choice) -> Value {
    let value = |name: &str, value: &str| if LISTS.contains(&name) { json!(options.all(name)) } else { json!(value) };
    let mut named = Map::new();
    for (name, first) in options.iter() {
        named.entry(name).or_insert_with(|| value(name, first));
    }
    json!({ "label": label, "options": named })
}
