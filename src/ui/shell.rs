//! The document around every page.

use leptos::prelude::*;

use super::pages::Page;
use crate::server::Site;

pub fn document(site: &Site, Page { title, description, body }: Page) -> AnyView {
    let options = site.options.clone();
    let scripts = site.is_hydrated.then(|| {
        view! {
            <AutoReload options=options.clone() />
            <HydrationScripts options islands=true />
        }
    });
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>{title}</title>
                <meta name="description" content=description />
                <link rel="icon" href="/favicon.svg" />
                <link rel="stylesheet" href="/style.css" />
                {scripts}
            </head>
            <body>
                <header class="masthead">
                    <a class="brand" href="/">
                        <img src="/favicon.svg" alt="" width="24" height="24" />
                        "Concord"
                    </a>
                </header>
                <main>{body}</main>
                <footer class="colophon">
                    <span>{concat!("Concord ", env!("CARGO_PKG_VERSION"))}</span>
                    <a href="/run-locally">"Run it yourself"</a>
                </footer>
            </body>
        </html>
    }
    .into_any()
}
