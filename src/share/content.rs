//! What a link holds.

use serde::{Deserialize, Serialize};

use super::LinkError;
use crate::agreement::{Id, Interval, Options};
use crate::analysis::{options_as_params, take_options};
use crate::dataset::Dataset;
use crate::params::Params;
use crate::report::Report;
use crate::report::figures;

/// What each method version after the first changed, for readers of older links.
/// Any change that can move a figure adds a sentence here.
const METHOD_CHANGES: [&str; 0] = [];

pub const METHOD_VERSION: u32 = 1 + METHOD_CHANGES.len() as u32;

const CALCULATOR: &str = "calculator";

#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub method_version: u32,
    pub options: Options,
    pub first_shown: FirstShown,
    pub dataset: Dataset,
}

/// The leading figure, as the link's maker saw it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FirstShown {
    pub id: Id,
    pub estimate: Option<f64>,
    pub interval: Option<Interval>,
}

/// Which names go into a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Privacy {
    pub case_names: bool,
    pub rater_names: bool,
}

/// Format 1, in postcard's encoding. Its fields may never change.
#[derive(Serialize, Deserialize)]
struct Encoded {
    tool: String,
    method_version: u32,
    options: String,
    leading: String,
    estimate: Option<f64>,
    interval: Option<(f64, f64)>,
    datasets: Vec<Vec<u8>>,
}

impl Content {
    pub fn new(mut dataset: Dataset, options: Options, report: &Report, privacy: Privacy) -> Self {
        if !privacy.case_names {
            dataset.case_names = None;
        }
        if !privacy.rater_names {
            dataset.ratings.number_raters();
        }
        Self { method_version: METHOD_VERSION, options, first_shown: FirstShown::of(report), dataset }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let FirstShown { id, estimate, interval } = self.first_shown;
        let encoded = Encoded {
            tool: CALCULATOR.to_owned(),
            method_version: self.method_version,
            options: options_as_params(&self.options).to_query(),
            leading: id.to_string(),
            estimate,
            interval: interval.map(|interval| (interval.low, interval.high)),
            datasets: vec![self.dataset.encode()],
        };
        postcard::to_stdvec(&encoded).unwrap_or_default()
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, LinkError> {
        let encoded: Encoded = postcard::from_bytes(bytes).map_err(|_| LinkError::Damaged)?;
        let (CALCULATOR, [dataset]) = (encoded.tool.as_str(), &encoded.datasets[..]) else {
            return Err(LinkError::TooNew);
        };
        let mut params = Params::from_query(&encoded.options);
        let options = take_options(&mut params).ok().filter(|_| params.is_empty()).ok_or(LinkError::TooNew)?;
        Ok(Self {
            method_version: encoded.method_version,
            options,
            first_shown: FirstShown {
                id: encoded.leading.parse().map_err(|_| LinkError::TooNew)?,
                estimate: encoded.estimate,
                interval: encoded.interval.map(|(low, high)| Interval { low, high }),
            },
            dataset: Dataset::decode(dataset).map_err(|_| LinkError::Damaged)?,
        })
    }

    /// Why `report` shows other figures than the link first did; `None` if it shows the same.
    pub fn change(&self, report: &Report) -> Option<String> {
        let now = FirstShown::of(report);
        if (now.id, now.figures()) == (self.first_shown.id, self.first_shown.figures()) {
            return None;
        }
        Some(match METHOD_CHANGES.get((self.method_version as usize).saturating_sub(1)..) {
            None => "The link was made by a newer release of Concord, whose method this server does \
                not have."
                .to_owned(),
            Some([]) => "The method has not changed since, so the cause is a different numerical library, or a \
                link that Concord did not make."
                .to_owned(),
            Some(changes) => changes.join(" "),
        })
    }
}

impl FirstShown {
    pub fn of(report: &Report) -> Self {
        let leading = report.agreement.leading();
        Self { id: leading.id, estimate: leading.estimate, interval: leading.interval() }
    }

    /// `0.8000 (0.6896 to 0.8826)`.
    pub fn figures(&self) -> String {
        let estimate =
            self.estimate.map_or_else(|| "undefined".to_owned(), |estimate| figures::value(self.id, estimate));
        match self.interval {
            Some(interval) => format!("{estimate} ({})", figures::interval(self.id, interval)),
            None => estimate,
        }
    }
}
