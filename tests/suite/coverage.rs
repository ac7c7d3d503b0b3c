//! A small slice of the coverage study. `make coverage` runs all of it.

#[path = "../../examples/coverage/design.rs"]
mod design;
#[path = "../../examples/coverage/study.rs"]
mod study;

use concord::agreement::{Id, Method};

use self::design::{Design, Scenario};
use self::study::{measure, truths};

#[test]
fn adjusted_intervals_hold_where_conventional_ones_fail() {
    let scenarios = [Scenario::Balanced, Scenario::Rare, Scenario::Missing, Scenario::Linear];
    let slice = Design::all()
        .into_iter()
        .filter(|design| scenarios.contains(&design.scenario) && design.cases == 20 && design.reliability == 0.95);
    for (seed, design) in (1..).zip(slice) {
        let truths = truths(design, 30_000);
        let [adjusted, student] =
            [Method::Adjusted, Method::T].map(|method| measure(design, seed, &truths, method, 300));
        for (id, record) in &adjusted {
            assert!(record.coverage() >= 0.92 && record.width() < 1.2, "{id} in {design:?}: {record:?}");
        }
        if design.scenario == Scenario::Rare {
            assert!(adjusted[&Id::FleissKappa].score() < student[&Id::FleissKappa].score());
        }
    }
}
