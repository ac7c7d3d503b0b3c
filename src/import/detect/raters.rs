//! Which of the candidate columns are raters of one variable.

use super::Survey;
use super::families::{Family, families};
use super::profile::Profile;
use super::roles::Roles;
use crate::import::layouts::number_cases;
use crate::import::words::{heads_raters, names_case, names_covariate, names_frequency, names_rater};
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

    let (plain, doubtful): (Vec<&Profile>, Vec<&Profile>) =
        rated.iter().partition(|column| !is_doubtful(column, &rated));
    let options = match &families[..] {
        [family] if family.columns.len() == rated.len() => return Ok(candidates.clone()),
        [family] if are_others_unlike(survey, family, &rated) => return Ok(family.columns.clone()),
        [] if !doubtful.is_empty() && plain.len() >= 2 => {
            vec![Family { name: String::new(), columns: plain.iter().map(|column| column.field.index).collect() }]
        }
        [] if are_all_alike || rated.len() == 2 => return Ok(candidates.clone()),
        [] => groups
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
        || columns.iter().any(|column| column.field.list_name().is_some())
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

/// A column that holds the raters' labels, but that its name, its order or its place marks as something else.
fn is_doubtful(column: &Profile, all: &[&Profile]) -> bool {
    let is_arranged = |column: &Profile| {
        let codes = &column.field.column.codes;
        let in_blocks = codes.chunk_by(|a, b| a == b).count() == column.distinct;
        let in_turns = codes.iter().zip(&codes[column.distinct.min(codes.len())..]).all(|(a, b)| a == b);
        codes.len() >= 8 && column.distinct * 2 <= codes.len() && (in_blocks || in_turns)
    };
    let is_beside = column.fullness() < 0.5
        && column.field.column.position - all[0].field.column.position
            > (column.field.index - all[0].field.index) as u32;
    let is_out_of_step = is_arranged(column) && all.iter().filter(|other| !is_arranged(other)).count() >= 2;
    !names_rater(column.heading()) && (names_covariate(column.heading()) || is_beside || is_out_of_step)
}

/// Rows that are all different, beside a column called "count", may each stand for many cases.
pub fn ask_about_frequencies(survey: &Survey, roles: &Roles) -> Result<(), Refusal> {
    let is_frequency = |column: &&Profile| {
        names_frequency(column.heading()) && column.is_numeric() && !survey.items.contains(&column.field.index)
    };
    let Some(column) =
        survey.profiles.iter().find(is_frequency).filter(|_| survey.frequency.is_none() && survey.columns.is_empty())
    else {
        return Ok(());
    };
    let raters: Vec<usize> = roles.candidates.iter().copied().filter(|&other| other != column.field.index).collect();
    let is_total = !roles.candidates.contains(&column.field.index)
        && survey.select(&raters).iter().all(|other| other.is_numeric() && other.distinct > 2);
    if raters.len() < 2 || is_total || number_cases(&survey.frame.select(&raters)).1 < survey.frame.row_count() {
        return Ok(());
    }
    let columns = Params::default().with_all("column", survey.names(&raters));
    Err(Refusal::new(format!("Does the column {} say how many cases each row stands for?", quoted(column.field.name)))
        .choice("Yes, count each row that many times", columns.clone().with("frequency", column.field.name))
        .choice("No, ignore it", columns))
}

/// Beside columns named as raters, those that neither are so named nor hold their labels are something else.
fn are_others_unlike(survey: &Survey, family: &Family, columns: &[&Profile]) -> bool {
    let members = survey.select(&family.columns);
    let mut others = columns.iter().filter(|column| !family.columns.contains(&column.field.index));
    members.iter().all(|member| names_rater(member.heading()))
        && alike_groups(&members).len() == 1
        && others.all(|other| {
            !names_rater(other.heading())
                && (names_covariate(other.heading()) || !members.iter().any(|member| member.is_like(other)))
        })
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
