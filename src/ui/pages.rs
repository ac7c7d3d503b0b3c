//! What each page says.

use leptos::prelude::*;

use super::calculator::Calculator;
use super::shell::Page;
use crate::form::{Action, Form, Outcome};
use crate::server::Site;

/// `action` is the button that was pressed, when the form came back without JavaScript.
pub fn calculator(form: Form, outcome: Outcome, action: Option<&Action>) -> Page {
    let has_failed = outcome.verdict.as_ref().is_some_and(|verdict| !verdict.is_result);
    let upload_mib = expect_context::<Site>().settings.upload_mib;
    let pressed = action.map(Action::to_string);
    Page {
        title: format!(
            "{}Inter-rater agreement calculator · Concord",
            if has_failed { "Check your data: " } else { "" }
        ),
        description: "Percent agreement, Cohen's, Fleiss' and free-marginal kappa and Krippendorff's alpha, \
            with intervals that hold."
            .to_owned(),
        introduction: Some((
            "Inter-rater agreement calculator",
            "Type, paste or upload ratings. Get kappa and \
            alpha, with intervals you can publish.",
        )),
        body: view! { <Calculator form outcome pressed upload_mib /> }.into_any(),
        is_hydrated: true,
    }
}

pub fn run_locally() -> Page {
    Page {
        title: "Run Concord on your own computer".to_owned(),
        description: "How to run Concord so that your data never leave your computer.".to_owned(),
        introduction: None,
        is_hydrated: false,
        body: view! {
            <article class="prose">
                <h1>"Run Concord on your own computer"</h1>
                <p>
                    "This site reads your data in memory, sends back the result, and keeps nothing unless you \
                        ask it to store a link. "
                    "If your data must not leave your computer at all, run your own copy. It needs no network \
                        once it is built."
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

/// A page that only says what happened.
pub fn message(title: &'static str, text: String) -> Page {
    Page {
        title: format!("{title} · Concord"),
        description: text.clone(),
        introduction: None,
        body: view! {
            <article class="prose">
                <h1>{title}</h1>
                <p>{text}</p>
                <p>
                    <a href="/" target="_top">
                        "Go to the calculator"
                    </a>
                </p>
            </article>
        }
        .into_any(),
        is_hydrated: false,
    }
}
