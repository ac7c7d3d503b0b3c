//! The pages, as a browser without JavaScript gets them.

use axum::body::Body;
use axum::http::Request;

use crate::support::{Reply, send};

fn post(path: &str, fields: &[(&str, &str)]) -> Reply {
    let part = |(name, value): &(&str, &str)| {
        format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    };
    let body = fields.iter().map(part).collect::<String>() + "--cut--\r\n";
    send(
        Request::post(path).header("content-type", "multipart/form-data; boundary=cut").body(Body::from(body)).unwrap(),
    )
}

#[test]
fn pasted_text_stays_text() {
    let label = "</textarea><script>alert(1)</script>";
    let page = post("/", &[("tab", "paste"), ("paste", &format!("r1,r2\n{label},{label}\nb,b\nb,{label}\n"))]);
    assert!(page.text.contains("Cohen&#x27;s kappa") || page.text.contains("Cohen's kappa"));
    assert!(!page.text.contains("<script>alert"));
}

#[test]
fn a_state_from_another_release_loses_no_visible_field() {
    let cells = [("cell-1-1", "43"), ("cell-1-2", "7")];
    let page = post("/", &[&[("state", "{\"sheets\":7}"), ("orientation", "totals")], &cells[..]].concat());
    assert!(page.text.contains("86.00%") && page.text.contains("value=\"43\""));
}

#[test]
fn malformed_posts_are_client_errors() {
    for path in ["/", "/page/job"] {
        assert_eq!(send(Request::post(path).body(Body::from("x")).unwrap()).status, 415);
    }
    assert_eq!(post("/page/job", &[("job", "{}")]).status, 400);
}

#[test]
fn an_unknown_address_is_a_real_404() {
    let page = send(Request::get("/Cargo.toml").body(Body::empty()).unwrap());
    assert_eq!(page.status, 404);
    assert!(page.text.contains("Page not found"));
}

#[test]
fn run_time_defaults_agree_with_the_build_settings() {
    let build = include_str!("../../Cargo.toml");
    for line in include_str!("../../Leptos.toml")
        .lines()
        .filter(|line| line.starts_with("site-") || line.starts_with("output-"))
    {
        assert!(build.contains(line), "{line}");
    }
}
