//! Labelled inputs for the forms that are only rendered on the server.

use leptos::prelude::*;

pub fn select<T: Into<String>>(
    name: &str,
    label: &'static str,
    choices: impl IntoIterator<Item = (T, &'static str)>,
    chosen: &str,
) -> AnyView {
    view! {
        <div class="field">
            <label for=name.to_owned()>{label}</label>
            <select id=name.to_owned() name=name.to_owned()>
                {options(choices, chosen)}
            </select>
        </div>
    }
    .into_any()
}

pub fn options<T: Into<String>, L: Into<String>>(choices: impl IntoIterator<Item = (T, L)>, chosen: &str) -> AnyView {
    let entry = |(value, text): (T, L)| {
        let value: String = value.into();
        view! {
            <option selected=value == chosen value=value.clone()>
                {text.into()}
            </option>
        }
    };
    choices.into_iter().map(entry).collect_view().into_any()
}

pub fn text(name: &str, label: &'static str, value: &str, is_number: bool) -> AnyView {
    view! {
        <div class="field" class:numeric=is_number>
            <label for=name.to_owned()>{label}</label>
            <input
                type="text"
                id=name.to_owned()
                name=name.to_owned()
                value=value.to_owned()
                inputmode=is_number.then_some("decimal")
            />
        </div>
    }
    .into_any()
}

/// `kind` is `checkbox` or `radio`.
pub fn tick(kind: &'static str, name: &str, value: &str, label: &str, is_ticked: bool) -> AnyView {
    view! {
        <label class="tick">
            <input type=kind name=name.to_owned() value=value.to_owned() checked=is_ticked />
            {label.to_owned()}
        </label>
    }
    .into_any()
}
