//! Puts the coefficients, their intervals and the breakdowns together.

use rayon::prelude::*;

use super::bootstrap::Resampler;
use super::by_category::category_kappas;
use super::chance::Chance;
use super::distance::{Distance, MAX_TABULATED_VALUES};
use super::distributions::two_sided_p;
use super::icc::intraclass_correlations;
use super::kendall::kendall_w;
use super::model::{Definition, Evaluation, Metric, Model};
use super::pairs::ByRater;
use super::two_by_two::two_by_two;
use super::{
    Agreement, Coefficient, Confidence, Id, Interval, Method, Options, Ratings, Reason, Scale, Undefined, Weights,
    recommend,
};

/// Conger's kappa keeps a share for each rater and category; this bounds its memory.
const MAX_RATER_SHARES: usize = 8_000_000;

/// Why these options cannot be applied to these ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error(
        "Ordered scales and weights need every category's place. List the whole scale, unused categories included."
    )]
    UnnamedCategories,
    #[error("The categories are numbers, but they are not listed in rising or falling order.")]
    NumbersOutOfOrder,
    #[error("A ratio scale and ratio weights cannot hold negative scores. Choose an interval scale or other weights.")]
    NegativeRatio,
    #[error(
        "With {0} weights there may be at most {MAX_TABULATED_VALUES} distinct values. \
         Choose an interval scale with linear or quadratic weights, which have no such limit."
    )]
    TooManyValues(Weights),
    #[error("These data are too large for that many resamples. Ask for at most {0}, or choose another interval.")]
    TooManyResamples(u32),
}

/// Every figure that applies to the ratings.
pub fn analyze(ratings: &Ratings, options: &Options) -> Result<Agreement, Unfit> {
    if options.uses_order() && ratings.categories().unnamed > 0 {
        return Err(Unfit::UnnamedCategories);
    }
    let study = Study::new(ratings, options)?;
    let models = study.models();
    let bootstrap = study.bootstrap(&models)?;
    let breakdowns = || {
        let by_rater = ByRater::new(ratings, &study.weighted);
        let pairs = by_rater.as_ref().map(ByRater::pair_kappas).unwrap_or_default();
        (by_rater, pairs, category_kappas(ratings))
    };
    let (mut coefficients, (by_rater, pairs, categories)): (Vec<Coefficient>, _) = rayon::join(
        || models.par_iter().zip(bootstrap).map(|(model, interval)| study.coefficient(*model, interval)).collect(),
        breakdowns,
    );
    if study.is_conger_sparse() && options.interval == Method::Adjusted {
        borrow_interval(&mut coefficients, Id::CongerKappa, Id::FleissKappa);
    }

    if let (Some(by_rater), Some(votes), true) = (&by_rater, ratings.votes(), ratings.is_complete()) {
        if votes[0].len() > 2 {
            coefficients.push(study.light_kappa(by_rater));
            if matches!(options.interval, Method::Adjusted | Method::Bootstrap) {
                borrow_interval(&mut coefficients, Id::LightKappa, Id::CongerKappa);
            }
        }
        if options.scale() != Scale::Nominal {
            coefficients.push(kendall_w(ratings, votes));
        }
        if options.scale().is_measured() {
            coefficients.extend(intraclass_correlations(ratings, votes, &study.scores, options.confidence));
        }
    }

    let (recommended, reason) = recommend(ratings, options);
    Ok(Agreement { recommended, reason, coefficients, categories, pairs, two_by_two: two_by_two(ratings) })
}

/// The estimate alone of one chance-corrected coefficient, if it applies and is defined.
/// Categories that nobody used or named are taken to lie at the top of the scale.
pub fn estimate(ratings: &Ratings, options: &Options, id: Id) -> Option<f64> {
    let study = Study::new(ratings, options).ok()?;
    let model = study.models().into_iter().find(|model| model.id == id && is_affordable(*model))?;
    model.evaluate(ratings.frequencies()).estimate().ok()
}

/// Percent agreement with Wilson's interval, which is all that two bare counts can give.
pub fn analyze_totals(agreed: f64, cases: f64, confidence: Confidence) -> Agreement {
    let share = agreed / cases;
    let mut coefficient = Coefficient::new(Id::PercentAgreement, Ok(share), cases);
    coefficient.observed = Some(share);
    coefficient.set_interval(Method::Wilson, Some(Interval::wilson(share, cases, confidence)));
    Agreement {
        recommended: Id::PercentAgreement,
        reason: Reason::OnlyTotals,
        coefficients: vec![coefficient],
        categories: Vec::new(),
        pairs: Vec::new(),
        two_by_two: None,
    }
}

/// The ratings with the distances that the options call for.
struct Study<'a> {
    ratings: &'a Ratings,
    options: &'a Options,
    scores: Vec<f64>,
    weighted: Metric,
    /// These two are `None` when they equal `weighted`.
    exact: Option<Metric>,
    of_alpha: Option<Metric>,
}

impl<'a> Study<'a> {
    fn new(ratings: &'a Ratings, options: &'a Options) -> Result<Self, Unfit> {
        let categories = ratings.categories();
        let values = categories.values.clone().filter(|_| options.uses_order() && !options.ranks);
        let mut scores = values.unwrap_or_else(|| categories.ranks());
        while let (true, Some(&last)) = (scores.len() < categories.count(), scores.last()) {
            scores.push(last + 1.0);
        }
        if !scores.is_sorted_by(|a, b| a < b) && !scores.is_sorted_by(|a, b| a > b) {
            return Err(Unfit::NumbersOutOfOrder);
        }

        let metric = |weights: Weights| match weights {
            Weights::Ratio if scores.iter().any(|&score| score < 0.0) => Err(Unfit::NegativeRatio),
            _ if Distance::is_tabulated(weights) && scores.len() > MAX_TABULATED_VALUES => {
                Err(Unfit::TooManyValues(weights))
            }
            Weights::Ordinal => Ok(Metric::new(Distance::new(weights, categories.ranks()), ratings)),
            _ => Ok(Metric::new(Distance::new(weights, scores.clone()), ratings)),
        };
        let if_different = |weights| (weights != options.weights()).then(|| metric(weights)).transpose();
        let of_alpha = match options.scale() {
            Scale::Nominal => if_different(Weights::Identity)?,
            Scale::Ordinal => Some(Metric::of_midranks(&ratings.category_totals(), ratings)),
            Scale::Interval => if_different(Weights::Quadratic)?,
            Scale::Ratio => if_different(Weights::Ratio)?,
        };
        let (weighted, exact) = (metric(options.weights())?, if_different(Weights::Identity)?);
        Ok(Self { ratings, options, scores, weighted, exact, of_alpha })
    }

    fn models(&self) -> Vec<Model<'_>> {
        let raters = self.ratings.raters().map_or(0, <[_]>::len);
        let weighted = Some(&self.weighted);
        [
            (Id::PercentAgreement, weighted),
            (Id::ExactAgreement, self.exact.as_ref()),
            (Id::CohenKappa, weighted.filter(|_| raters == 2)),
            (Id::CongerKappa, weighted.filter(|_| raters > 2)),
            (Id::FleissKappa, weighted),
            (Id::FreeMarginalKappa, weighted),
            (Id::GwetAc, weighted),
            (Id::KrippendorffAlpha, self.of_alpha.as_ref().or(weighted)),
        ]
        .into_iter()
        .filter_map(|(id, metric)| {
            Some(Model { id, definition: Definition::of(id)?, ratings: self.ratings, metric: metric? })
        })
        .collect()
    }

    /// Each model's bootstrap interval, if that method was chosen. Undefined resamples are left out.
    fn bootstrap(&self, models: &[Model]) -> Result<Vec<Option<Interval>>, Unfit> {
        let Options { interval, resamples, seed, confidence, .. } = *self.options;
        if interval != Method::Bootstrap || self.ratings.paired_cases() < 2.0 {
            return Ok(vec![None; models.len()]);
        }
        let resampler = Resampler::new(self.ratings.frequencies());
        let affordable =
            resampler.affordable(models.iter().filter(|model| is_affordable(**model)).map(|model| model.work()).sum());
        if resamples > affordable {
            return Err(Unfit::TooManyResamples(affordable));
        }
        let estimates = resampler.run(resamples, seed, |frequencies| -> Vec<Option<f64>> {
            let estimate =
                |model: &Model| is_affordable(*model).then(|| model.evaluate(frequencies).estimate().ok())?;
            models.iter().map(estimate).collect()
        });
        let interval = |model: usize| {
            Interval::percentile(&mut estimates.iter().filter_map(|drawn| drawn[model]).collect::<Vec<_>>(), confidence)
        };
        Ok((0..models.len()).map(interval).collect())
    }

    fn coefficient(&self, model: Model, bootstrap: Option<Interval>) -> Coefficient {
        if !is_affordable(model) {
            return Coefficient::new(model.id, Err(Undefined::TooLarge), self.ratings.cases());
        }
        let plain = model.evaluate(self.ratings.frequencies());
        let chance = model.definition.chance;
        let cases = if chance.uses_shares() { plain.sums.cases } else { self.ratings.paired_cases() };
        let mut coefficient = Coefficient::new(model.id, plain.estimate(), cases);
        coefficient.observed = Some(1.0 - plain.observed_disagreement());
        coefficient.expected = (chance != Chance::None).then_some(1.0 - plain.fit.expected);

        let Some(se) = plain.standard_error() else { return coefficient };
        let null_se = plain.null_standard_error(self.options.is_weighted());
        self.add_inference(&mut coefficient, se, null_se, plain.sums.cases);
        match self.options.interval {
            Method::Bootstrap => coefficient.set_interval(Method::Bootstrap, bootstrap),
            Method::Adjusted if model.id == Id::CongerKappa && self.is_conger_sparse() => {}
            Method::Adjusted => self.adjust(&mut coefficient, &plain),
            _ => {}
        }
        coefficient
    }

    fn light_kappa(&self, by_rater: &ByRater) -> Coefficient {
        let (light, cases) = (by_rater.light_kappa(), self.ratings.cases());
        let mut coefficient = Coefficient::new(Id::LightKappa, light.map(|(estimate, _)| estimate), cases);
        if let Ok((_, Some(se))) = light {
            self.add_inference(&mut coefficient, se, None, cases);
        }
        coefficient
    }

    /// Adds the test against chance, and the intervals that need only a standard error.
    fn add_inference(&self, coefficient: &mut Coefficient, se: f64, null_se: Option<f64>, cases: f64) {
        let (Some(estimate), confidence) = (coefficient.estimate, self.options.confidence) else { return };
        coefficient.se = Some(se);
        coefficient.conventional = coefficient.fitted(Some(Interval::normal(estimate, se, confidence)));
        if !coefficient.id.is_percentage() {
            coefficient.z = Some(estimate / null_se.unwrap_or(se)).filter(|z| z.is_finite());
            coefficient.p = coefficient.z.map(two_sided_p);
        }
        match self.options.interval {
            Method::Normal => coefficient.set_interval(Method::Normal, coefficient.conventional),
            Method::T => coefficient.set_interval(Method::T, Interval::student(estimate, se, cases, confidence)),
            _ => {}
        }
    }

    fn adjust(&self, coefficient: &mut Coefficient, plain: &Evaluation) {
        let (Some(estimate), Some(se)) = (coefficient.estimate, coefficient.se) else { return };
        let (cases, confidence) = (self.ratings.paired_cases(), self.options.confidence);
        if self.scores.len() == 1 {
            // With one category the pseudo-cases cannot disagree, and would leave a single point.
            return coefficient.set_interval(Method::Wilson, Some(Interval::wilson(estimate, cases, confidence)));
        }
        let padded = plain.with_pseudo_cases(self.options.scale().is_measured().then_some(&self.scores));
        let floor = plain.model.definition.chance.floor(plain.model.metric.mean_distance);
        let adjusted = (padded.estimate().ok().zip(padded.standard_error()))
            .and_then(|(estimate, se)| Interval::arcsine(estimate, se, floor, cases, confidence));
        match adjusted {
            Some(_) => coefficient.set_interval(Method::Adjusted, adjusted),
            None => coefficient.set_interval(Method::T, Interval::student(estimate, se, cases, confidence)),
        }
    }

    /// Whether the average case has fewer than half the raters. Pseudo-cases that have every
    /// rater would then swamp the raters' own shares.
    fn is_conger_sparse(&self) -> bool {
        let raters = self.ratings.raters().map_or(0.0, |raters| raters.len() as f64);
        self.ratings.total() / self.ratings.cases() < raters / 2.0
    }
}

fn is_affordable(model: Model) -> bool {
    let (groups, distance) = (model.groups(), &model.metric.distance);
    groups <= 2
        || (groups * distance.categories() <= MAX_RATER_SHARES && groups * distance.work() <= 16 * MAX_RATER_SHARES)
}

/// Gives `borrower` the interval of `lender`, moved by the difference between their estimates.
fn borrow_interval(coefficients: &mut [Coefficient], borrower: Id, lender: Id) {
    let lent = coefficients.iter().find(|coefficient| coefficient.id == lender);
    let lent = lent.and_then(|lender| Some((lender.estimate?, lender.interval()?, lender.ci_method?)));
    let coefficient = coefficients.iter_mut().find(|coefficient| coefficient.id == borrower);
    if let (Some(coefficient), Some((centre, interval, method))) = (coefficient, lent) {
        let moved = coefficient.estimate.map(|estimate| interval.map(|limit| limit + estimate - centre));
        coefficient.set_interval(method, moved);
        coefficient.ci_from = coefficient.ci_method.map(|_| lender);
    }
}
