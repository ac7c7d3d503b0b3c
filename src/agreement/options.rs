//! The choices that an analysis leaves to its caller.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

use super::distributions::{normal_quantile, two_sided_p};
use super::{Bands, Id};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// `None` is analysed as nominal.
    pub scale: Option<Scale>,
    /// `None` follows the scale.
    pub weights: Option<Weights>,
    /// Score numeric labels by their position, as words are, and not by their value.
    pub ranks: bool,
    pub interval: Method,
    pub confidence: Confidence,
    pub resamples: u32,
    pub seed: u64,
    pub icc: IccForm,
    pub bands: Bands,
    /// The coefficient to lead with, where it applies, in place of the recommended one.
    pub lead: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, JsonSchema)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Nominal,
    Ordinal,
    Interval,
    Ratio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, JsonSchema)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Weights {
    Identity,
    Linear,
    Quadratic,
    Ordinal,
    Radical,
    Ratio,
    Circular,
    Bipolar,
}

/// How an interval is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, JsonSchema)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Adjusted,
    Normal,
    T,
    Bootstrap,
    /// Always used for ICC, and for nothing else.
    #[strum(disabled)]
    F,
    /// Always used for two bare counts, and for nothing else.
    #[strum(disabled)]
    Wilson,
}

/// Which of the six intraclass correlations answers the study's question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IccForm {
    pub same_raters: bool,
    pub absolute_agreement: bool,
    pub single_score: bool,
}

/// A confidence level for which every quantile can be computed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Confidence(f64);

impl Options {
    pub const RESAMPLES: RangeInclusive<u32> = 100..=100_000;

    pub fn scale(&self) -> Scale {
        self.scale.unwrap_or(Scale::Nominal)
    }

    pub fn weights(&self) -> Weights {
        self.weights.unwrap_or(match self.scale() {
            Scale::Nominal => Weights::Identity,
            Scale::Ordinal => Weights::Linear,
            Scale::Interval => Weights::Quadratic,
            Scale::Ratio => Weights::Ratio,
        })
    }

    pub fn is_weighted(&self) -> bool {
        self.weights() != Weights::Identity
    }

    /// Whether any figure depends on the order of the categories.
    pub fn uses_order(&self) -> bool {
        self.is_weighted() || self.scale() != Scale::Nominal
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: None,
            weights: None,
            ranks: false,
            interval: Method::Adjusted,
            confidence: Confidence(0.95),
            resamples: 2000,
            seed: 1,
            icc: IccForm { same_raters: true, absolute_agreement: true, single_score: true },
            bands: Bands::default(),
            lead: None,
        }
    }
}

impl Scale {
    /// Whether differences between scores mean something.
    pub fn is_measured(self) -> bool {
        matches!(self, Self::Interval | Self::Ratio)
    }
}

impl Confidence {
    pub fn new(level: f64) -> Option<Self> {
        (0.5..=0.999).contains(&level).then_some(Self(level))
    }

    /// For any level strictly between 0 and 1.
    pub(super) fn at_any_level(level: f64) -> Self {
        Self(level)
    }

    /// The level whose limits lie `z` standard errors out.
    pub(super) fn reaching(z: f64) -> Self {
        Self(1.0 - two_sided_p(z))
    }

    pub fn level(self) -> f64 {
        self.0
    }

    /// 1.96 at 95%.
    pub fn z(self) -> f64 {
        normal_quantile(self.upper())
    }

    /// The probability below the upper limit of a two-sided interval.
    pub(super) fn upper(self) -> f64 {
        (1.0 + self.0) / 2.0
    }
}
