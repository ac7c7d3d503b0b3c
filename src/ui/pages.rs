//! What each page says.

use leptos::prelude::*;

use super::calculator::Calculator;
use crate::form::{Action, Form, Outcome};

pub struct Page {
    pub title: String,
    pub description: String,
    pub body: AnyView,
}

/// `action` is the button that was pressed, when the form came back without JavaScript.
pub fn calculator(form: Form, outcome: Outcome, action: Option<&Action>) -> Page {
    let has_failed = outcome.verdict.as_ref().is_some_and(|verdict| !verdict.is_result);
    let pressed = action.map(Action::to_string);
    Page {
        title: format!("{}Inter-rater agreement calculator · Concord", if has_failed { "Check your data: " } else { "" }),
        description: "Percent agreement, Cohen's, Fleiss' and free-marginal kappa and Krippendorff's alpha, with intervals that hold.".to_owned(),
        body: view! {
            <h1>"Inter-rater agreement calculator"</h1>
            <p class="intro">"Type, paste or upload ratings. Get kappa and alpha, with intervals you can publish."</p>
            <Calculator form outcome pressed />
        }
        .into_any(),
    }
}

pub fn run_locally() -> Page {
    Page {
        title: "Run Concord on your own computer".to_owned(),
        description: "How to run Concord so that your data never leave your computer.".to_owned(),
        body: view! {
            <article class="prose">
                <h1>"Run Concord on your own computer"</h1>
                <p>
                    "This site reads your data in memory, sends back the result and keeps nothing. "
                    "If your data must not leave your computer at all, run your own copy. It needs no network once it is built."
                </p>
                <ol>
                    <li>"Get Concord's source code from whoever runs this site."</li>
                    <li>"Install " <code>"make"</code> ", a C compiler, and either rustup or micromamba."</li>
                    <li>
                        "In the source folder, run " <code>"make run"</code>
                        ". The first build takes about ten minutes."
                    </li>
                    <li>"Open " <code>"http://127.0.0.1:3000"</code> ". Only your computer can reach that address."</li>
                </ol>
            </article>
        }
        .into_any(),
    }
}

pub fn not_found() -> Page {
    Page {
        title: "Page not found · Concord".to_owned(),
        description: String::new(),
        body: view! {
            <article class="prose">
                <h1>"Page not found"</h1>
                <p>"There is nothing at this address. " <a href="/">"Go to the calculator"</a> "."</p>
            </article>
        }
        .into_any(),
    }
}
