//! Carries out a page's job, and renders what comes of it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Site, Visitor, work};
use crate::analysis::Request;
use crate::dataset::{Dataset, Layout, Undecodable};
use crate::export::{Calculated, Download, Exportable, Format};
use crate::form::{Action, Attachment, Job, Outcome, Reading, Sheet, Source, Verdict};
use crate::import::{self, File, Import, Typed};
use crate::note::Note;
use crate::params::Params;
use crate::refusal::Refusal;
use crate::share::{Content, Link, LinkError, MAX_CARRIED_LENGTH, Privacy};
use crate::text::{count, listed, quoted};
use crate::ui::sharing::{self, Inventory, Progress};
use crate::ui::{preview, refusal, results};

/// More categories than this are not offered for reordering and renaming.
const MAX_REORDERED: usize = 100;

/// A link that is packed, but not yet handed out or stored.
struct Draft {
    link: Result<String, LinkError>,
    inventory: Inventory,
}

impl Visitor {
    /// `attached` holds the files of a [`Source::Attached`]; `None` if they were past the limit.
    /// Gives nothing for a job that only another release of Concord could carry out.
    pub async fn perform(&self, job: Job, attached: Option<Vec<File>>) -> Option<Outcome> {
        let action = Action::parse(&job.action)?;
        let (pressed, site) = (action.clone(), self.site.clone());
        let (mut outcome, draft) = work::run(move || run(&site, job, &pressed, attached)).await.ok()?.ok()?;
        outcome.dialog_html = match (action, draft) {
            (Action::Share(sharing), Some(Draft { link, inventory })) => {
                let progress = match link {
                    Ok(link) if link.len() > MAX_CARRIED_LENGTH && !sharing.store => Progress::NeedsStoring,
                    Ok(link) => self.publish(link, sharing.store).await.map_or_else(Progress::Failed, Progress::Made),
                    Err(error) => Progress::Failed(error),
                };
                Some(sharing::html(&inventory, sharing, progress, &self.origin))
            }
            (Action::DeleteLink { link, key }, _) => Some(sharing::deleted(self.site.delete(&link, &key).await)),
            _ => None,
        };
        Some(outcome)
    }
}

fn run(
    site: &Site,
    job: Job,
    action: &Action,
    attached: Option<Vec<File>>,
) -> Result<(Outcome, Option<Draft>), Undecodable> {
    let Job { source, mut params, .. } = job;
    let refused = |verdict: Verdict| Ok((Outcome { verdict: Some(verdict), ..Outcome::default() }, None));
    let decode = |text: &str| BASE64_STANDARD.decode(text).map_err(|_| Undecodable);
    let carried =
        |(name, text): &(String, String)| decode(text).map(|bytes| File { name: name.clone(), bytes: bytes.into() });
    let files = match &source {
        Source::Faults(faults) => return refused(refusal::of_fields(faults)),
        Source::Carried(files) => Some(files.iter().map(carried).collect::<Result<Vec<_>, Undecodable>>()?),
        Source::Attached => attached,
        _ => None,
    };
    let size: usize = files.iter().flatten().map(|file| file.bytes.len()).sum();
    let files = files.filter(|_| size <= site.max_upload_bytes());
    let expected_categories = params.take("expected_categories").first().and_then(|k| k.parse().ok());
    let request = match Request::for_files(files.as_deref().unwrap_or_default(), params) {
        Ok(request) => request,
        Err(error) => return refused(refusal::verdict(&error, None)),
    };
    let mut import = match (&source, &files) {
        (Source::Grid { column_names, row_names, rows }, _) => {
            let layout = request.reading.layout.unwrap_or(Layout::Raters);
            import::read_typed(&Typed { layout, column_names, row_names, rows }, &request.reading)
        }
        (Source::Dataset(text), _) => {
            Import { dataset: Ok(Dataset::decode(&decode(text)?)?), preview: None, notes: Vec::new() }
        }
        (_, Some(files)) => request.read(files),
        _ => return refused(refusal::verdict(&site.upload_too_large(), None)),
    };

    let is_grid = matches!(source, Source::Grid { .. });
    // Pasted and uploaded data have their notes in the preview.
    let notes = if is_grid { std::mem::take(&mut import.notes) } else { Vec::new() };
    let concluded = match &import.dataset {
        _ if *action == Action::OpenInGrid => {
            Ok((Outcome { grid: Sheet::to_mend(&import), ..Outcome::default() }, None))
        }
        Err(error) => Err(error.clone()),
        Ok(_) if !action.calculates() => Ok(Default::default()),
        Ok(dataset) => ask_about_k(dataset, expected_categories, &request)
            .and_then(|()| conclude(dataset, &request, notes, action)),
    };
    let (outcome, draft) = concluded.unwrap_or_else(|error| {
        let verdict = refusal::verdict(&error, Some(if is_grid { "cell" } else { preview::CELL_PREFIX }));
        (Outcome { verdict: Some(verdict), ..Outcome::default() }, None)
    });
    let labels = import
        .dataset
        .iter()
        .filter(|dataset| dataset.layout != Layout::Totals)
        .map(|dataset| &dataset.ratings.categories().labels);
    let categories = labels.filter(|labels| labels.len() <= MAX_REORDERED).flatten().cloned().collect();
    Ok((Outcome { reading: files.map(|_| reading(&import, &request, size)), categories, ..outcome }, draft))
}

/// Calculates, and gives the result as a file or as part of the page.
fn conclude(
    dataset: &Dataset,
    request: &Request,
    notes: Vec<Note>,
    action: &Action,
) -> Result<(Outcome, Option<Draft>), Refusal> {
    let mut report = request.report(dataset)?;
    report.notes.extend(notes);
    report.explain(dataset, &request.options);
    let (result, mut draft) = (Calculated { dataset, options: &request.options, report: &report }, None);
    match action {
        Action::Export(format) => {
            let format = Params::default().with("format", format).take_variant("format")?.unwrap_or(Format::Json);
            let Download { bytes, .. } = <dyn Exportable>::download(&result, format)?;
            let (name, media_type) = (format.file_name().to_owned(), format.media_type().to_owned());
            let attachment = Some(Attachment { name, media_type, base64: BASE64_STANDARD.encode(bytes) });
            return Ok((Outcome { attachment, ..Outcome::default() }, None));
        }
        Action::Share(sharing) => {
            let privacy = Privacy { case_names: sharing.case_names, rater_names: !sharing.hides_raters };
            let link = Link::carrying(&Content::new(dataset.clone(), request.options, &report, privacy));
            draft = Some(Draft { link: link.map(|link| link.to_string()), inventory: Inventory::of(dataset) });
        }
        _ => {}
    }
    Ok((Outcome { verdict: Some(results::verdict(result)), ..Outcome::default() }, draft))
}

/// How text or files of `size` bytes were read.
fn reading(Import { dataset, preview, notes }: &Import, request: &Request, size: usize) -> Reading {
    // A dataset would come back without the options that its workbook holds.
    let encoded =
        dataset.iter().filter(|_| !request.has_saved_options).map(|dataset| BASE64_STANDARD.encode(dataset.encode()));
    Reading {
        preview_html: preview
            .as_ref()
            .map(|preview| preview::html(preview, dataset, notes, &request.reading))
            .unwrap_or_default(),
        columns: preview.as_ref().map(preview::columns).unwrap_or_default(),
        detected: preview.iter().fold(Params::default(), |detected, preview| {
            detected.with_all("layout", preview.layout).with("header", preview.header_row.is_some())
        }),
        dataset: encoded.into_iter().find(|text| text.len() < size),
    }
}

/// Free-marginal kappa depends on k, so a typed k that the data do not show is asked about.
fn ask_about_k(dataset: &Dataset, typed: Option<usize>, request: &Request) -> Result<(), Refusal> {
    let labels = &dataset.ratings.categories().labels;
    let is_settled = request.reading.category_count.is_some()
        || !request.reading.categories.is_empty()
        || dataset.layout == Layout::Totals;
    let Some(typed) = typed.filter(|&typed| typed != labels.len() && !is_settled) else { return Ok(()) };
    let (found, named) = (labels.len(), listed(labels.iter().map(|label| quoted(label))));
    let mut question = Refusal::new(format!(
        "You typed {}, but the data show {found}: {named}. Which is meant? Free-marginal kappa depends on it.",
        count(typed as u64, "category")
    ));
    if typed > found {
        question =
            question.choice(format!("Raters could choose from {typed}"), Params::default().with("categories", typed));
    }
    Err(question.choice(format!("Use the {found} found"), Params::default().with("expected_categories", "")))
}
