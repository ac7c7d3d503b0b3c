//! The JSON API. `docs/api.md` describes it.

use axum::Json;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::links::{Made, Opened};
use super::{Site, Visitor, work};
use crate::MAX_INPUT_BYTES;
use crate::analysis::Request;
use crate::import::{self, Import, Preview};
use crate::params::Params;
use crate::refusal::{Choice, Refusal};
use crate::report::Report;
use crate::share::{Content, FirstShown, Link, LinkError, Privacy};

/// The options that may be given more than once.
const LISTS: [&str; 5] = ["item", "column", "category", "missing", "rater_name"];

#[derive(Serialize)]
struct Analysis {
    #[serde(flatten)]
    report: Report,
    reading: Option<Preview>,
}

#[derive(Serialize)]
struct Shared {
    #[serde(flatten)]
    report: Report,
    first_shown: FirstShown,
    /// Why the report's leading figure is not the one first shown.
    changed: Option<String>,
    raters: Option<Vec<String>>,
    case_names: Option<Vec<String>>,
}

/// A reply that ends a request early.
pub struct Failure(Box<Response>);

pub async fn analyze(RawQuery(query): RawQuery, body: Body) -> Result<Response, Failure> {
    let request = Request::parse(Params::from_query(&query.unwrap_or_default()))?;
    let bytes = read_body(body).await?;
    let analysis = move || {
        let Import { dataset, preview, notes } = import::read(&bytes, &request.reading);
        let mut report = request.report(&dataset?)?;
        report.notes.extend(notes);
        Ok(Json(Analysis { report, reading: preview }).into_response())
    };
    work::run(analysis).await?
}

pub async fn make_link(visitor: Visitor, RawQuery(query): RawQuery, body: Body) -> Result<Response, Failure> {
    let mut params = Params::from_query(&query.unwrap_or_default());
    let privacy = Privacy {
        case_names: params.take_flag("case_names")?.unwrap_or(false),
        rater_names: params.take_flag("rater_names")?.unwrap_or(true),
    };
    let store = params.take_flag("store")?.unwrap_or(false);
    let request = Request::parse(params)?;
    let bytes = read_body(body).await?;
    let pack = move || -> Result<String, Failure> {
        let dataset = import::read(&bytes, &request.reading).dataset?;
        let report = request.report(&dataset)?;
        Ok(Link::carrying(&Content::new(dataset, request.options, &report, privacy))?.to_string())
    };
    let Made { link, delete_key } = visitor.publish(work::run(pack).await??, store).await?;
    let url = format!("/r/{link}");
    let reply = json!({ "url": url, "address": format!("{}{url}", visitor.origin), "stored": delete_key.is_some(), "delete_key": delete_key });
    Ok((StatusCode::CREATED, [(header::LOCATION, url)], Json(reply)).into_response())
}

pub async fn open_link(State(site): State<Site>, Path(link): Path<String>) -> Result<Response, Failure> {
    let Opened { content, report, .. } = site.open(&link).await?;
    let (report, dataset) = (report?, &content.dataset);
    let shared = Shared {
        first_shown: content.first_shown,
        changed: content.change(&report),
        raters: dataset.ratings.raters().map(<[_]>::to_vec),
        case_names: dataset
            .case_names
            .as_ref()
            .map(|names| (0..names.len()).map(|case| dataset.case_label(case)).collect()),
        report,
    };
    Ok(([("cache-control", "private, no-cache"), ("x-robots-tag", "noindex")], Json(shared)).into_response())
}

pub async fn delete_link(
    State(site): State<Site>,
    Path(link): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let Some((_, key)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
        let reply =
            problem(StatusCode::UNAUTHORIZED, "Send the link's delete key as “Authorization: Bearer KEY”.", Map::new());
        return Ok(([(header::WWW_AUTHENTICATE, "Bearer")], reply).into_response());
    };
    site.delete(&link, key).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn read_body(body: Body) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > MAX_INPUT_BYTES as u64 {
        return Err(import::input_too_large());
    }
    to_bytes(body, MAX_INPUT_BYTES).await.map_err(|_| import::input_too_large())
}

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
