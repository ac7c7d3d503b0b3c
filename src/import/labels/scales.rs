//! Scales of words whose order everyone knows.

use super::key::folded;

/// Steps are separated by commas, and other words for the same step by bars.
const SCALES: [&str; 17] = [
    "none, very low, low|lo, medium|mid|middle|med|moderate|intermediate, high|hi, very high",
    "none|absent|normal|no, trace|minimal, mild|slight, moderate, marked|severe, very severe|extreme|critical|profound",
    "strongly disagree, disagree, somewhat disagree|slightly disagree, neutral|undecided|neither agree nor disagree, \
     somewhat agree|slightly agree, agree, strongly agree",
    "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
    "terrible|very poor|very bad, poor|bad, fair|okay|ok|average|acceptable|adequate, good, very good|great, excellent",
    "never, rarely|seldom, sometimes|occasionally, often|frequently, usually|very often, always",
    "very negative, negative, neutral, positive, very positive",
    "very unlikely, unlikely|doubtful, possible, likely|probable, very likely, certain|definite",
    "not at all, slightly|a little, somewhat|moderately, very|quite a bit, extremely",
    "very easy, easy, medium|moderate, hard|difficult, very hard|very difficult",
    "very small|tiny, small, medium, large, very large|huge",
    "much worse, worse, same|unchanged|no change, better, much better",
    "no, partly|partially|partial|somewhat|maybe, yes",
    "incorrect|wrong, partially correct|partly correct|partial, correct",
    "fail, borderline, pass, merit, distinction",
    "very weak, weak, moderate, strong, very strong",
    "i, ii, iii, iv, v, vi, vii",
];

/// Each label's step on the first well-known scale that holds them all.
pub fn known_steps(labels: &[impl AsRef<str>]) -> Option<Vec<usize>> {
    if !(2..=7).contains(&labels.len()) {
        return None;
    }
    let labels: Vec<String> = labels.iter().map(|label| folded(label.as_ref()).replace(['_', '-'], " ")).collect();
    SCALES.iter().find_map(|scale| {
        let step = |label: &String| scale.split(", ").position(|step| step.split('|').any(|word| word == label));
        let steps: Vec<usize> = labels.iter().map(step).collect::<Option<_>>()?;
        (0..steps.len()).all(|at| !steps[..at].contains(&steps[at])).then_some(steps)
    })
}
