//! Does to a posted form what the browser would have done with JavaScript.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Visitor;
use super::submission::Submission;
use crate::form::{Action, Field, Form, Outcome, Place, Source, Tab, Upload};
use crate::import::File;
use crate::text::listed;

/// A file up to this size travels with the page, and need not be chosen again.
const MAX_CARRIED_BYTES: usize = 2 << 20;

/// Returns the form, what came of it, and the button that was pressed.
pub async fn replay(visitor: &Visitor, submission: Submission) -> (Form, Outcome, Action) {
    let mut form = form_of(&submission);
    let action = submission.field("action").and_then(Action::parse).unwrap_or(Action::Calculate);
    form.apply(&action);
    if !action.calculates() && !form.has_preview() && submission.is_whole {
        return (form, Outcome::default(), action);
    }

    let mut job = form.job(&action);
    if !submission.is_whole {
        job.source = Source::TooLarge;
    } else if job.source == Source::Attached && form.tab == Tab::Upload && submission.files.is_empty() {
        let advice = format!(
            "Choose the file again. Without JavaScript, the page can hold only {} MiB of it.",
            MAX_CARRIED_BYTES >> 20
        );
        job.source = Source::Faults(vec![("file".to_owned(), advice)]);
    }
    let attached = match form.tab {
        Tab::Paste => Some(vec![File::unnamed(form.paste.clone())]),
        _ => submission.into_files(),
    };
    let outcome = visitor.perform(job, attached).await.unwrap_or_default();
    form.take_in(&outcome);
    // A problem links to its cell, which must be in the page.
    let faults = outcome.verdict.iter().flat_map(|verdict| &verdict.faults);
    if let Some(place) = faults.filter_map(|id| Place::of(Field::parse(id)?)).next() {
        form.reveal(place.row.saturating_sub(1)..place.row);
    }
    (form, outcome, action)
}

fn form_of(submission: &Submission) -> Form {
    // A page from an earlier release may hold a state that no longer fits. Its fields still do.
    let mut form: Form =
        submission.field("state").and_then(|state| serde_json::from_str(state).ok()).unwrap_or_default();
    form.orientation = submission.field("orientation").and_then(|name| name.parse().ok()).unwrap_or(form.orientation);
    form.tab = submission.field("tab").and_then(|name| name.parse().ok()).unwrap_or(form.tab);
    // A tick box is sent after a hidden field of the same name, which stands for "not ticked".
    let sent = submission.fields.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
    // Only what the visitor changed is set: a list that merely showed an answer must not turn it into a choice.
    let edits: Vec<(Field, &String)> = sent
        .filter_map(|(name, value)| Some((Field::parse(name)?, value)))
        .filter(|(field, value)| form.get(*field) != **value)
        .collect();
    for (field, value) in edits {
        form.set(field, value);
    }
    if !submission.files.is_empty() {
        let name = listed(submission.files.iter().map(|file| &file.name));
        let is_small = submission.files.iter().map(|file| file.bytes.len()).sum::<usize>() <= MAX_CARRIED_BYTES;
        let carried = submission
            .files
            .iter()
            .filter(|_| is_small)
            .map(|file| (file.name.clone(), BASE64_STANDARD.encode(&file.bytes)));
        // A large file that is chosen again keeps its answers.
        if form.upload.as_ref().is_none_or(|earlier| earlier.name != name || !earlier.carried.is_empty()) {
            form.choose_file(Some(Upload { name, carried: carried.collect() }));
        }
    }
    form
}
