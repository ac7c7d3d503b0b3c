//! From options and a dataset to a report. The page and the API both come through here.

mod questions;
mod unshared;

use crate::agreement::{self, Confidence, IccForm, Options};
use crate::dataset::{Dataset, Layout};
use crate::import::Reading;
use crate::params::Params;
use crate::refusal::Refusal;
use crate::report::Report;

/// Every option of one request, checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub reading: Reading,
    pub options: Options,
    /// A code far from the others is a real score.
    keeps_far_codes: bool,
}

impl Request {
    /// Refuses any option that it does not know.
    pub fn parse(mut params: Params) -> Result<Self, Refusal> {
        let request = Self {
            reading: Reading::take(&mut params)?,
            options: take_options(&mut params)?,
            keeps_far_codes: params.take_with("far_codes", "keep", |value| (value == "keep").then_some(()))?.is_some(),
        };
        params.finish().map(|()| request)
    }

    /// The report, unless something has to be asked first.
    pub fn report(&self, dataset: &Dataset) -> Result<Report, Refusal> {
        if dataset.layout != Layout::Totals {
            unshared::ask(&dataset.ratings, self)?;
            questions::ask(dataset, self)?;
        }
        report(dataset, &self.options)
    }
}

/// The report, with no questions asked.
pub fn report(dataset: &Dataset, options: &Options) -> Result<Report, Refusal> {
    let ratings = &dataset.ratings;
    let agreement = match dataset.layout {
        Layout::Totals => agreement::analyze_totals(ratings.unanimous_cases(), ratings.cases(), options.confidence),
        _ => agreement::analyze(ratings, options).map_err(|unfit| questions::offer_remedies(unfit, dataset))?,
    };
    Ok(Report::new(dataset, options, agreement))
}

/// Spells out every option that has a default, so that a later change of default moves no link.
pub fn options_as_params(options: &Options) -> Params {
    let either = |is_first: bool, first: &'static str, second: &'static str| if is_first { first } else { second };
    Params::default()
        .with_all("scale", options.scale)
        .with_all("weights", options.weights)
        .with("scores", either(!options.ranks, "values", "ranks"))
        .with("interval", options.interval)
        .with("confidence", options.confidence.level())
        .with("resamples", options.resamples)
        .with("seed", options.seed)
        .with("icc_raters", either(options.icc.same_raters, "same", "different"))
        .with("icc_type", either(options.icc.absolute_agreement, "absolute", "consistency"))
        .with("icc_unit", either(options.icc.single_score, "single", "mean"))
}

/// Takes the analysis options out of `params`.
pub fn take_options(params: &mut Params) -> Result<Options, Refusal> {
    let usual = Options::default();
    let mut choose = |name: &str, first: &str, second: &str| {
        let is_first = |value: &str| [first, second].contains(&value).then_some(value == first);
        params.take_with(name, &format!("{first} or {second}"), is_first).map(|choice| choice.unwrap_or(true))
    };
    let icc = IccForm {
        same_raters: choose("icc_raters", "same", "different")?,
        absolute_agreement: choose("icc_type", "absolute", "consistency")?,
        single_score: choose("icc_unit", "single", "mean")?,
    };
    let ranks = !choose("scores", "values", "ranks")?;
    let confidence = |value: &str| Confidence::new(value.trim().parse().ok()?);
    let seed = |value: &str| value.trim().parse().ok().or_else(|| value.trim().parse().ok().map(i64::cast_unsigned));
    let methods = "adjusted, normal, t or bootstrap";
    Ok(Options {
        scale: params.take_variant("scale")?,
        weights: params.take_variant("weights")?,
        ranks,
        interval: params
            .take_with("interval", methods, |value| value.to_lowercase().parse().ok())?
            .unwrap_or(usual.interval),
        confidence: params.take_with("confidence", "from 0.5 to 0.999", confidence)?.unwrap_or(usual.confidence),
        resamples: params.take_whole("resamples", Options::RESAMPLES)?.unwrap_or(usual.resamples),
        seed: params.take_with("seed", "a whole number", seed)?.unwrap_or(usual.seed),
        icc,
    })
}
