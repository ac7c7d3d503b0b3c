//! Which of the candidate columns are raters of one variable.

use super::Survey;
use super::families::{Family, families};
use super::profile::Profile;
use super::roles::Roles;
use crate::import::words::{heads_raters, names_case, names_rater};
use crate::params::Params;
use crate::refusal::Refusal;
use crate::text::{count, listed, quoted};

/// A question offers at most this many variables.
const MAX_CHOICES: usize = 100;

pub fn choose(survey: &Survey, roles: &Roles) -> Result<Vec<usize>, Refusal> {
    ask_if_turned(survey, roles)?;
    let candidates = &roles.candidates;
    let rated: Vec<&Profile> = survey.select(candidates).into_iter().filter(|column| !column.is_empty()).collect();
    let groups = alike_groups(&rated);
    let families = families(&rated);
    let are_all_alike = groups.len() <= 1;

    let options = match &families[..] {
        [] if are_all_alike || rated.len() == 2 && are_measured(&rated) => return Ok(candidates.clone()),
        [family]
            if family.columns.len() == rated.len()
                && (are_all_alike || are_measured(&rated) || is_harmless(survey, &rated)) =>
        {
            return Ok(candidates.clone());
        }
        [family] if family.columns.len() < rated.len() && are_others_unlike(survey, family, &rated) => {
            return Ok(family.columns.clone());
        }
        [family] if family.columns.len() < rated.len() => families,
        [] | [_] => groups
            .into_iter()
            .filter(|group| group.len() >= 2)
            .map(|columns| Family { name: String::new(), columns })
            .collect(),
        _ => families,
    };

    let detail = match (options.len(), are_all_alike) {
        (2.., _) => "This table seems to hold several variables. Which should be analysed?".to_owned(),
        (_, true) => "Which columns are the raters?".to_owned(),
        (_, false) => unlike_columns_message(&rated),
    };
    let columns =
        |columns: &[usize]| Params::default().with("layout", "raters").with_all("column", survey.names(columns));
    let mut question = Refusal::new(detail);
    for family in options.iter().take(MAX_CHOICES) {
        question = question.choice(listed(survey.names(&family.columns)), columns(&family.columns));
    }
    if are_all_alike || options.len() < 2 {
        question = question
            .choice(format!("All {} are raters", count(candidates.len() as u64, "column")), columns(candidates));
    }
    Err(question)
}

/// Raters in rows show in the names of the rows or columns, or in a table wider than it is long.
fn ask_if_turned(survey: &Survey, roles: &Roles) -> Result<(), Refusal> {
    let (frame, columns) = (survey.frame, survey.select(&roles.candidates));
    if survey.reading.transpose.is_some()
        || columns.iter().any(|column| column.field.index > 0 && names_rater(column.heading()))
    {
        return Ok(());
    }
    let first = &survey.profiles[0];
    let rows_are_raters = first.variety() == 1.0
        && (heads_raters(first.heading()) || first.field.texts().all(|(_, text, _)| names_rater(text)));
    let columns_are_cases = columns.len() > 2 && columns.iter().all(|column| names_case(column.heading()));
    let is_wide = survey.reading.layout.is_none()
        && frame.row_count() >= 2
        && columns.len() >= 5
        && columns.len() > frame.row_count();
    if !(rows_are_raters || columns_are_cases || is_wide) {
        return Ok(());
    }
    let transpose = |turned: bool| Params::default().with("layout", "raters").with("transpose", turned);
    Err(Refusal::new("Is each row of this table a rater, or a case?")
        .choice("Each row is a rater", transpose(true))
        .choice("Each row is a case", transpose(false)))
}

/// Splits the columns into groups, each linked by shared labels or ranges of scores.
pub fn alike_groups(columns: &[&Profile]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<&Profile>> = Vec::new();
    for &column in columns {
        let is_linked = |group: &mut Vec<&Profile>| group.iter().rev().take(20).any(|member| member.is_like(column));
        let mut joined: Vec<&Profile> = groups.extract_if(.., is_linked).flatten().collect();
        joined.push(column);
        groups.push(joined);
    }
    let sorted = |group: Vec<&Profile>| {
        let mut indexes: Vec<usize> = group.iter().map(|column| column.field.index).collect();
        indexes.sort_unstable();
        indexes
    };
    groups.into_iter().map(sorted).collect()
}

/// Raters who each keep to one label, or to declared ones, may share none and still use one scale.
fn is_harmless(survey: &Survey, columns: &[&Profile]) -> bool {
    !survey.reading.categories.is_empty() || columns.iter().all(|column| column.labels.len() == 1)
}

/// Raters of measured scores can be far apart and share no value.
fn are_measured(columns: &[&Profile]) -> bool {
    columns.iter().all(|column| {
        column.is_numeric() && (names_rater(column.heading()) || column.field.has_heading() && column.distinct > 2)
    }) && (columns.iter().all(|column| names_rater(column.heading())) || families(columns).len() == 1)
}

/// Beside columns named as raters, those that neither are so named nor hold their labels are something else.
fn are_others_unlike(survey: &Survey, family: &Family, columns: &[&Profile]) -> bool {
    let members = survey.select(&family.columns);
    let mut others = columns.iter().filter(|column| !family.columns.contains(&column.field.index));
    members.iter().all(|member| names_rater(member.heading()))
        && alike_groups(&members).len() == 1
        && others.all(|other| !names_rater(other.heading()) && !members.iter().any(|member| member.is_like(other)))
}

fn unlike_columns_message(columns: &[&Profile]) -> String {
    let groups = alike_groups(columns);
    let examples =
        groups.iter().filter_map(|group| columns.iter().find(|column| column.field.index == group[0])).map(|column| {
            let labels: Vec<String> = column.field.texts().take(3).map(|(_, text, _)| quoted(text)).collect();
            format!("column {} has {}", quoted(column.field.name), labels.join(", "))
        });
    format!(
        "These columns do not use the same labels: {}. Which are the raters?",
        examples.take(4).collect::<Vec<_>>().join("; ")
    )
}
