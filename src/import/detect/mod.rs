//! Decides what a frame's columns are, or asks. No rule here knows a particular file.

mod families;
mod layout;
mod long;
mod profile;
mod raters;
mod roles;

use self::profile::Profile;
use super::frame::Frame;
use super::labels::Keys;
use super::options::Reading;
use crate::dataset::Layout;
use crate::refusal::Refusal;
use crate::text::quoted;

/// What each column is for. Columns are given by their index in the frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub layout: Layout,
    /// The columns that together name a case; in a two-rater table, the one that labels the rows.
    pub items: Vec<usize>,
    /// The column of raters in long data.
    pub rater: Option<usize>,
    /// The columns of ratings or counts.
    pub values: Vec<usize>,
}

/// A frame, with what is known of its columns and what the options say about them.
struct Survey<'a> {
    frame: &'a Frame,
    reading: &'a Reading,
    profiles: Vec<Profile<'a>>,
    items: Vec<usize>,
    columns: Vec<usize>,
    rater: Option<usize>,
    label: Option<usize>,
}

pub fn plan(frame: &Frame, reading: &Reading) -> Result<Plan, Refusal> {
    let survey = Survey::new(frame, reading)?;
    let is_long = match reading.layout {
        Some(layout) => layout == Layout::Long,
        None => survey.rater.or(survey.label).is_some() || (survey.columns.is_empty() && long::looks_long(&survey)),
    };
    if is_long {
        return long::plan(&survey);
    }
    if let Some(plan) = layout::two_totals(&survey).or_else(|| layout::two_rater_table(&survey)) {
        return Ok(plan);
    }

    let roles = roles::assign(&survey);
    let layout = match reading.layout {
        Some(layout) => layout,
        None => layout::choose(&survey, &roles)?,
    };
    let values = match layout {
        _ if !survey.columns.is_empty() => survey.columns.clone(),
        Layout::Raters => raters::choose(&survey, &roles)?,
        _ => layout::count_columns(&survey, &roles),
    };
    Ok(Plan { layout, items: roles.items, rater: None, values })
}

impl<'a> Survey<'a> {
    fn new(frame: &'a Frame, reading: &'a Reading) -> Result<Self, Refusal> {
        let indexes = |names: &[String]| names.iter().map(|name| frame.index_of(name)).collect::<Result<Vec<_>, _>>();
        let index = |name: &Option<String>| name.as_ref().map(|name| frame.index_of(name)).transpose();
        let (items, columns) = (indexes(&reading.items)?, indexes(&reading.columns)?);
        let (rater, label) = (index(&reading.rater)?, index(&reading.label)?);

        let mut has_role = vec![false; frame.fields().len()];
        for &column in items.iter().chain(&columns).chain(&rater).chain(&label) {
            if std::mem::replace(&mut has_role[column], true) {
                return Err(Refusal::new(format!(
                    "The column {} is given two roles. Choose one.",
                    quoted(frame.field(column).name)
                )));
            }
        }
        let keys = Keys::new(reading);
        let profiles = frame.fields().map(|field| Profile::new(field, &keys)).collect();
        Ok(Self { frame, reading, profiles, items, columns, rater, label })
    }

    fn select(&self, columns: &[usize]) -> Vec<&Profile<'a>> {
        columns.iter().map(|&column| &self.profiles[column]).collect()
    }

    fn names(&self, columns: &[usize]) -> Vec<&'a str> {
        columns.iter().map(|&column| self.profiles[column].field.name).collect()
    }
}
