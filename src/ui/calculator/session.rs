//! The calculator's state in the browser, and what each event does to it.

use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{Blob, DragEvent, Event, SubmitEvent};

use super::{dom, remote};
use crate::MAX_INPUT_BYTES;
use crate::form::{Action, Field, Form, Job, Orientation, Outcome, Reading, Source, Tab, Upload, Verdict};
use crate::params::Params;

/// How long typing must pause before pasted text is previewed.
const PREVIEW_DELAY: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub struct Session {
    pub form: RwSignal<Form>,
    pub orientation: Memo<Orientation>,
    pub tab: Memo<Tab>,
    pub element: NodeRef<html::Form>,
    /// Hydration has finished.
    pub is_live: RwSignal<bool>,
    pub verdict: RwSignal<Option<Verdict>>,
    pub is_outdated: Memo<bool>,
    /// The contents of the share dialog, while it is open.
    pub dialog: RwSignal<Option<String>>,
    pub is_busy: RwSignal<bool>,
    pub has_failed: RwSignal<bool>,
    /// How each tab's data were last read, and with which options.
    readings: RwSignal<[Option<(Params, Reading)>; 3]>,
    /// Counts the changes to the form. A verdict is current while this equals `judged`.
    revision: RwSignal<u64>,
    judged: RwSignal<u64>,
    /// Counts the requests. Only the reply to the latest is shown.
    requests: StoredValue<u64>,
    pressed: StoredValue<Option<Action>>,
}

impl Session {
    pub fn new(form: Form, outcome: Outcome, pressed: Option<Action>) -> Self {
        let mut readings = [None, None, None];
        readings[form.tab as usize] = outcome.reading.map(|reading| (form.reading_params(), reading));
        let (form, verdict) = (RwSignal::new(form), RwSignal::new(outcome.verdict));
        let (revision, judged) = (RwSignal::new(0), RwSignal::new(0));
        let session = Self {
            form,
            orientation: Memo::new(move |_| form.with(|form| form.orientation)),
            tab: Memo::new(move |_| form.with(|form| form.tab)),
            element: NodeRef::new(),
            is_live: RwSignal::new(false),
            verdict,
            is_outdated: Memo::new(move |_| {
                revision.get() != judged.get()
                    && verdict.with(|verdict| verdict.as_ref().is_some_and(|verdict| verdict.is_result))
            }),
            dialog: RwSignal::new(outcome.dialog_html),
            is_busy: RwSignal::new(false),
            has_failed: RwSignal::new(false),
            readings: RwSignal::new(readings),
            revision,
            judged,
            requests: StoredValue::new(0),
            pressed: StoredValue::new(pressed),
        };
        session.element.on_load(move |_| session.take_over());
        session
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// A field's present value, for an input that the browser then owns.
    pub fn value(self, field: Field) -> String {
        self.form.with_untracked(|form| form.get(field))
    }

    /// How the open tab's data were read, unless they or their options have changed since.
    pub fn reading<T>(self, read: impl Fn(&Reading) -> T) -> Option<T> {
        let tab = self.tab.get();
        self.readings.with(|readings| readings[tab as usize].as_ref().map(|(_, reading)| read(reading)))
    }

    /// What a post without JavaScript needs besides the visible fields.
    pub fn saved_state(self) -> String {
        self.form.with_untracked(|form| serde_json::to_string(form).unwrap_or_default())
    }

    /// The button that sent the form without JavaScript.
    pub fn pressed(self) -> Option<Action> {
        self.pressed.get_value()
    }

    pub fn opens_on_result(self) -> bool {
        self.pressed().is_some_and(|action| action.calculates()) && self.dialog.with_untracked(Option::is_none)
    }

    /// Takes in whatever was typed or chosen before the WebAssembly arrived.
    fn take_over(self) {
        for control in dom::controls(self.element) {
            self.edit(control.field, &control.value());
        }
        if dom::chosen_file().is_some() {
            self.on_file();
        }
        self.is_live.set(true);
    }

    pub fn on_input(self, event: &Event) {
        match dom::Control::of_event(event) {
            Some(control) => self.edit(control.field, &control.value()),
            None if dom::is_file_event(event) => self.on_file(),
            None => {}
        }
    }

    fn edit(self, field: Field, value: &str) {
        if self.change(|form| form.set(field, value)) {
            if field == Field::Paste {
                self.forget_reading(Tab::Paste);
            }
            self.preview_soon();
        }
    }

    fn on_file(self) {
        let upload = dom::chosen_file().map(|file| Upload { name: file.name(), carried: None });
        self.change(|form| {
            form.choose_file(upload);
            true
        });
        self.forget_reading(Tab::Upload);
        self.after_render(|_| {});
        self.preview();
    }

    pub fn on_drop(self, event: &DragEvent) {
        if dom::choose_dropped_file(event) {
            self.change(|form| form.apply(&Action::Open(Tab::Upload)));
            self.on_file();
        }
    }

    pub fn on_submit(self, event: &SubmitEvent) {
        event.prevent_default();
        let action = dom::pressed(event).unwrap_or(Action::Calculate);
        if self.change(|form| form.apply(&action)) {
            // A question or a list of problems is about the data as they were.
            if !action.calculates() && !matches!(action, Action::Swap(_) | Action::AddCategory) {
                self.verdict.update(|verdict| drop(verdict.take_if(|verdict| !verdict.is_result)));
            }
            let button = dom::focused_id();
            self.after_render(move |_| dom::keep_focus(&button));
        }
        match action {
            // A second press would store a second link, and lose the key to the first.
            Action::Share(sharing) if sharing.store && self.is_busy.get_untracked() => {}
            _ if action.calculates() => self.send(action),
            _ => self.preview(),
        }
    }

    /// Posts the form as a browser without JavaScript would, which works across releases.
    pub fn reload(self) {
        dom::post(self.element, &self.saved_state());
    }

    fn change(self, change: impl FnOnce(&mut Form) -> bool) -> bool {
        let has_changed = change(&mut self.form.write_untracked());
        if has_changed {
            self.form.notify();
            *self.revision.write() += 1;
        }
        has_changed
    }

    fn forget_reading(self, tab: Tab) {
        self.readings.write()[tab as usize] = None;
        // A reply on its way is about the old data.
        self.requests.update_value(|requests| *requests += 1);
        self.is_busy.set(false);
    }

    /// Once the views have caught up, writes the form's values into the inputs and calls `then`.
    fn after_render(self, then: impl FnOnce(Self) + 'static) {
        spawn_local(async move {
            leptos::task::tick().await;
            for control in dom::controls(self.element) {
                control.show(&self.value(control.field));
            }
            then(self);
        });
    }

    fn preview_soon(self) {
        let seen = (self.revision.get_untracked(), self.requests.get_value());
        let unless_overtaken = move || {
            if seen == (self.revision.get_untracked(), self.requests.get_value()) {
                self.preview();
            }
        };
        set_timeout(unless_overtaken, PREVIEW_DELAY);
    }

    fn preview(self) {
        if self.form.with_untracked(Form::has_preview) && self.held_reading().is_none() {
            self.send(Action::Update);
        }
    }

    /// The open tab's reading, if it was made with the present options.
    fn held_reading(self) -> Option<Reading> {
        let (tab, params) = self.form.with_untracked(|form| (form.tab, form.reading_params()));
        self.readings
            .with_untracked(|readings| readings[tab as usize].clone())
            .filter(|(used, _)| *used == params)
            .map(|(_, reading)| reading)
    }

    fn send(self, action: Action) {
        let ((job, attached), calculates) = (self.job(&action), action.calculates());
        let (tab, params) = self.form.with_untracked(|form| (form.tab, form.reading_params()));
        self.requests.update_value(|requests| *requests += 1);
        let (request, revision) = (self.requests.get_value(), self.revision.get_untracked());
        self.is_busy.set(true);
        spawn_local(async move {
            let outcome = remote::send(&job, attached.as_ref()).await;
            if request != self.requests.get_value() {
                return;
            }
            if outcome.is_none() && matches!(job.source, Source::Dataset(_)) {
                // A newer server may not read this dataset, but it can read the file.
                self.forget_reading(tab);
                return self.send(action);
            }
            self.is_busy.set(false);
            self.has_failed.set(outcome.is_none());
            let pressed = dom::focused_id();
            self.dialog.set(outcome.as_ref().and_then(|outcome| outcome.dialog_html.clone()));
            if let Some(Outcome { verdict, reading, categories, .. }) = outcome {
                if let Some(reading) = reading {
                    self.readings.write()[tab as usize] = Some((params, reading));
                }
                // Text is often still being typed, so its problems wait for Calculate.
                self.show(verdict.filter(|_| calculates || tab == Tab::Upload), categories, revision);
            }
            if calculates {
                self.after_render(move |session| {
                    let has_dialog = session.dialog.with_untracked(Option::is_some);
                    dom::show_dialog(has_dialog);
                    if !has_dialog {
                        dom::show_result();
                    } else if pressed.starts_with("share-") {
                        dom::keep_focus(&pressed);
                    }
                });
            }
        });
    }

    fn job(self, action: &Action) -> (Job, Option<Blob>) {
        let mut job = self.form.with_untracked(|form| form.job(action));
        if !matches!(job.source, Source::Attached | Source::Carried(_)) {
            return (job, None);
        }
        if let Some(dataset) = self.held_reading().and_then(|reading| reading.dataset) {
            job.source = Source::Dataset(dataset);
            return (job, None);
        }
        let attached = self.form.with_untracked(|form| match form.tab {
            Tab::Paste => dom::blob_of(&form.paste),
            _ => dom::chosen_file().map(Blob::from),
        });
        match &attached {
            Some(blob) if blob.size() > MAX_INPUT_BYTES as f64 => job.source = Source::TooLarge,
            None if job.source == Source::Attached => {
                job.source = Source::Faults(vec![("file".to_owned(), "Choose the file again.".to_owned())])
            }
            _ => {}
        }
        let is_attached = job.source == Source::Attached;
        (job, attached.filter(|_| is_attached))
    }

    fn show(self, verdict: Option<Verdict>, categories: Vec<String>, revision: u64) {
        if revision == self.revision.get_untracked() {
            self.form.write().categories = categories;
        }
        match verdict {
            Some(verdict) => {
                self.verdict.set(Some(verdict));
                self.judged.set(revision);
            }
            None => self.verdict.update(|verdict| drop(verdict.take_if(|verdict| !verdict.is_result))),
        }
    }
}
