//! The API's errors and questions, as `application/problem+json`.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Map, Value, json};

use super::work;
use crate::refusal::Refusal;
use crate::share::LinkError;

/// A reply that ends a request early.
pub struct Failure(Box<Response>);

impl<E: IntoResponse + Fault> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(Box::new(error.into_response()))
    }
}

/// What can go wrong in a request.
trait Fault {}
impl Fault for Refusal {}
impl Fault for LinkError {}
impl Fault for work::Failed {}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        *self.0
    }
}

impl IntoResponse for LinkError {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after().map(|seconds| [(header::RETRY_AFTER, seconds)]);
        (retry_after, problem(self.status(), &self.to_string(), Map::new())).into_response()
    }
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
            members.insert("choices".into(), json!(self.choices));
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
pub fn problem(status: StatusCode, detail: &str, mut members: Map<String, Value>) -> Response {
    members.insert("status".into(), json!(status.as_u16()));
    members.insert("title".into(), json!(status.canonical_reason()));
    members.insert("detail".into(), json!(detail));
    (status, [(header::CONTENT_TYPE, "application/problem+json")], Json(members)).into_response()
}
