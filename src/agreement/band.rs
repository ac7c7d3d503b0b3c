//! Landis and Koch's (1977) names for the strength of agreement.

use serde::Serialize;
use strum::{Display, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    Poor,
    Slight,
    Fair,
    Moderate,
    Substantial,
    #[strum(to_string = "Almost perfect")]
    AlmostPerfect,
}

impl Band {
    /// Judges the value as it is shown, at four decimals, so that 0.8000 is always Substantial.
    pub fn of(value: f64) -> Self {
        let shown: f64 = format!("{value:.4}").parse().unwrap_or(value);
        if shown < 0.0 {
            return Self::Poor;
        }
        Self::VARIANTS[1..].iter().copied().find(|band| shown <= band.upper_limit()).unwrap_or(Self::AlmostPerfect)
    }

    pub fn upper_limit(self) -> f64 {
        match self {
            Self::Poor => 0.0,
            Self::Slight => 0.2,
            Self::Fair => 0.4,
            Self::Moderate => 0.6,
            Self::Substantial => 0.8,
            Self::AlmostPerfect => 1.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judges_the_value_as_shown() {
        for (value, band) in [
            (-0.0001, Band::Poor),
            (-0.00004, Band::Slight),
            (0.2, Band::Slight),
            (0.2001, Band::Fair),
            (0.6, Band::Moderate),
            (0.80004, Band::Substantial),
            (0.80006, Band::AlmostPerfect),
        ] {
            assert_eq!(Band::of(value), band, "{value}");
        }
    }
}
