//! The calculator's state in the browser, and what each event does to it.

mod requests;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{DragEvent, Event, SubmitEvent};

use super::dom;
use crate::form::{Action, Field, Form, Orientation, Outcome, Reading, Tab, Upload, Verdict};
use crate::params::Params;
use crate::text::listed;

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
    /// While a request is under way, the share of it that has been sent.
    pub progress: RwSignal<Option<f64>>,
    pub upload_mib: u32,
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
    pub fn new(form: Form, outcome: Outcome, pressed: Option<Action>, upload_mib: u32) -> Self {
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
            progress: RwSignal::new(None),
            upload_mib,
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
        if !dom::chosen_files().is_empty() {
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
        let name = listed(dom::chosen_files().iter().map(|(name, _)| name));
        let upload = (!name.is_empty()).then(|| Upload { name, carried: Vec::new() });
        self.change(|form| {
            form.choose_file(upload);
            true
        });
        self.forget_reading(Tab::Upload);
        self.after_render(|_| {});
        self.preview();
    }

    /// A browser reports choosing the same file again as a cancellation, though the file may have been mended.
    pub fn read_again(self) {
        if self.change(|form| form.upload.is_some()) {
            self.forget_reading(Tab::Upload);
            self.preview();
        }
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
            Action::Share(sharing) if sharing.store && self.progress.get_untracked().is_some() => {}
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
}
