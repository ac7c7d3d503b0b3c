//! The options that say how to read a file. Whatever is left out is detected or asked.

use strum::{EnumString, VariantNames};

use super::table::Area;
use crate::agreement::MAX_COUNT;
use crate::dataset::{Layout, MAX_UNNAMED_CATEGORIES};
use crate::params::Params;
use crate::refusal::Refusal;

pub const USUAL_MISSING_MARKERS: [&str; 6] = ["NA", "N/A", "NaN", "null", ".", "#N/A"];

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub layout: Option<Layout>,
    pub header: Option<bool>,
    pub sheet: Option<String>,
    pub range: Option<Area>,
    pub transpose: Option<bool>,
    pub items: Vec<String>,
    pub columns: Vec<String>,
    pub rater: Option<String>,
    pub label: Option<String>,
    pub row_total: Option<RowTotal>,
    /// A column is only a slot that different people filled.
    pub raters_differ: bool,
    /// The names of a two-rater table's raters.
    pub rater_names: Vec<String>,
    /// The whole scale, in order.
    pub categories: Vec<String>,
    pub category_count: Option<usize>,
    /// What stands for a missing rating, besides an empty cell.
    pub missing: Vec<String>,
    pub short_rows: Option<ShortRows>,
    pub spellings: Option<Spellings>,
    pub decimal: Option<Decimal>,
}

/// What each row of counts must add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowTotal {
    Exactly(u64),
    Varying,
}

/// What a line with too few cells means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ShortRows {
    Missing,
    Refuse,
}

/// Whether labels that differ only in letter case or in trailing zeros are one category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Spellings {
    Merge,
    Keep,
}

/// The mark before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Decimal {
    Point,
    Comma,
}

impl Reading {
    /// Takes its own options out of `params`.
    pub fn take(params: &mut Params) -> Result<Self, Refusal> {
        let row_total = |value: &str| match value.trim() {
            "varying" => Some(RowTotal::Varying),
            number => number.parse().ok().filter(|total| (2..=MAX_COUNT).contains(total)).map(RowTotal::Exactly),
        };
        Ok(Self {
            layout: params.take_variant("layout")?,
            header: params.take_flag("header")?,
            sheet: params.take_text("sheet")?,
            range: params.take_with("range", "cells such as D11:F13", Area::parse)?,
            transpose: params.take_flag("transpose")?,
            items: params.take("item"),
            columns: params.take("column"),
            rater: params.take_text("rater")?,
            label: params.take_text("label")?,
            row_total: params.take_with("raters", "a whole number of at least 2, or varying", row_total)?,
            raters_differ: params.take_flag("same_raters")? == Some(false),
            rater_names: params.take("rater_name"),
            categories: params.take("category"),
            category_count: params.take_whole("categories", 1..=MAX_UNNAMED_CATEGORIES)?,
            missing: Some(params.take("missing"))
                .filter(|markers| !markers.is_empty())
                .unwrap_or_else(|| USUAL_MISSING_MARKERS.map(String::from).into()),
            short_rows: params.take_variant("short_rows")?,
            spellings: params.take_variant("spellings")?,
            decimal: params.take_variant("decimal")?,
        })
    }
}
