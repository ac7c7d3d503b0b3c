//! Raters in columns.

use super::{Cases, Source, note_unrated_cases};
use crate::agreement::Vote;
use crate::dataset::{Dataset, Layout};
use crate::import::labels::{self, Coding};
use crate::note::Note;
use crate::refusal::Refusal;
use crate::text::{grouped, listed, quoted};

const MAX_RATER_COLUMNS: usize = 2000;

pub fn build(source: &Source, notes: &mut Vec<Note>) -> Result<Dataset, Refusal> {
    let Source { frame, reading, values, .. } = source;
    match values.len() {
        0 | 1 => return Err(too_few_columns(source)),
        2..=MAX_RATER_COLUMNS => {}
        _ => {
            let limit = grouped(MAX_RATER_COLUMNS as u64);
            return Err(Refusal::too_large(format!(
                "There may be at most {limit} columns of raters. Save the data with one rating a row."
            )));
        }
    }
    let Coding { scale, categories_by_code } = labels::code(frame, values, reading, notes)?;
    let (raters, silent): (Vec<_>, Vec<_>) =
        values.iter().zip(&categories_by_code).partition(|(_, categories)| categories.iter().any(Option::is_some));
    if !silent.is_empty() {
        let names = listed(silent.iter().map(|(field, _)| quoted(field.name)));
        notes.push(Note::new("silent_raters", format!("Left out {names}, who rated nothing.")));
    }

    let names = raters
        .iter()
        .map(|(field, _)| if field.has_heading() { field.name.to_owned() } else { format!("Rater {}", field.name) });
    let mut cases = Cases::new(source, Some(names.collect()));
    let (mut votes, mut missing, mut unrated) = (Vec::new(), 0, 0);
    for row in 0..frame.row_count() {
        votes.clear();
        for (rater, (field, categories)) in (0..).zip(&raters) {
            if let Some(category) = categories[field.column.codes[row] as usize] {
                votes.push(Vote { rater, category });
            }
        }
        if votes.is_empty() {
            unrated += 1;
        } else {
            missing += (raters.len() - votes.len()) as u64;
            let pattern = cases.add_votes(&votes, 1);
            cases.list(pattern, row);
        }
    }
    note_unrated_cases(unrated, notes);
    cases.finish(Layout::Raters, scale, missing)
}

fn too_few_columns(source: &Source) -> Refusal {
    Refusal::new(match source.frame.fields().len() {
        1 => "The data have only one column. Separate the raters with tabs, commas or semicolons.",
        _ => "Agreement needs at least two columns of ratings, and fewer were found. Say which columns are the raters.",
    })
}
