//! How many cases a study needs. `coverage` checks the advice by simulation.

use crate::support::{assert_close, call, get, site};

#[test]
fn a_large_study_needs_what_the_classical_formula_says() {
    // Bloch and Kraemer (1989): n·var = (1 - κ)((1 - κ)(1 - 2κ) + κ(2 - κ) / (2p(1 - p))).
    let variance = 0.4 * (0.4 * -0.2 + 0.6 * 1.4 / (2.0 * 0.3 * 0.7));
    for (goal, z, distance) in [("width=0.05", 1.96, 0.025), ("threshold=0.57&power=0.9", 1.96 + 1.2816, 0.03_f64)] {
        let plan = get(&site(&[]), &format!("/api/v1/sample-size?kappa=0.6&shares=30,70&{goal}")).json;
        assert_close(plan["cases"].as_f64().unwrap() / (variance * (z / distance).powi(2)), 1.0, 0.08);
        let cases: Vec<u64> =
            plan["trade"].as_array().unwrap().iter().map(|trade| trade["cases"].as_u64().unwrap()).collect();
        assert!(cases.len() == 7 && cases.is_sorted_by(|a, b| a > b), "{cases:?}");
    }
}

#[test]
fn a_plan_that_cannot_be_met_says_why() {
    for (query, message) in [
        ("kappa=0.6&threshold=0.7", "must be below"),
        ("kappa=0.6", "either the width"),
        ("kappa=0.6&width=0.2&shares=100", "2 to 20 numbers"),
        ("kappa=0.6&threshold=0.5999", "more than 1,000,000"),
        ("kappa=0.6&width=0.2&raters=50&shares=1,1,1,1,1,1", "too many"),
    ] {
        call("sample-size", "", query).assert_refused(422, message);
    }
}
