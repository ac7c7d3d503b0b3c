//! Which coefficient should lead.

use schemars::JsonSchema;
use serde::Serialize;

use super::{IccForm, Id, Options, Ratings, Scale};

/// Why the leading coefficient suits the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Chosen,
    WeightsChosen,
    MeasuredScores,
    UnequalRatings,
    OrderedPanel,
    TwoRaters,
    Panel,
    OnlyTotals,
}

pub fn recommend(ratings: &Ratings, options: &Options) -> (Id, Reason) {
    let (best, reason) = best_fit(ratings, options);
    let applies = |id: &Id| *id != Id::CohenKappa || ratings.raters().is_some_and(|raters| raters.len() == 2);
    options.lead.filter(|id| applies(id) && *id != best).map_or((best, reason), |id| (id, Reason::Chosen))
}

fn best_fit(ratings: &Ratings, options: &Options) -> (Id, Reason) {
    let is_pair = ratings.raters().is_some_and(|raters| raters.len() == 2);
    let kappa = if is_pair { Id::CohenKappa } else { Id::FleissKappa };
    let size = ratings.common_size();
    let raters = ratings.raters().map(|raters| raters.len() as f64).or(size);

    if options.weights.is_some() && options.is_weighted() {
        (kappa, Reason::WeightsChosen)
    } else if options.scale().is_measured() && ratings.is_complete() {
        (options.icc.id(), Reason::MeasuredScores)
    } else if size.is_none() {
        (Id::KrippendorffAlpha, Reason::UnequalRatings)
    } else if options.scale() != Scale::Nominal && raters >= Some(3.0) {
        (Id::KrippendorffAlpha, Reason::OrderedPanel)
    } else {
        (kappa, if is_pair { Reason::TwoRaters } else { Reason::Panel })
    }
}

impl IccForm {
    fn id(self) -> Id {
        let [single, mean] = match self {
            Self { same_raters: false, .. } => [Id::Icc11, Id::Icc1k],
            Self { absolute_agreement: true, .. } => [Id::Icc21, Id::Icc2k],
            Self { absolute_agreement: false, .. } => [Id::Icc31, Id::Icc3k],
        };
        if self.single_score { single } else { mean }
    }
}
