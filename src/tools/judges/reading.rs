//! From a file to its ratings, with the models told from the people.

use crate::ALWAYS_MISSING;
use crate::agreement::Ratings;
use crate::analysis::Request;
use crate::import::{File, Key};
use crate::params::Params;
use crate::refusal::Refusal;
use crate::text::{count, listed, quoted};
use crate::tools::{Sighting, Study, Tool};

const MAX_JUDGES: usize = 100;

/// Stands for every output that is not a label, when those are made a category.
const NO_LABEL: &str = "no label";

const MODEL_NAMES: &str =
    "gpt claude sonnet opus haiku gemini gemma llama mistral mixtral qwen deepseek grok phi llm model prompt judge ai";
const REFUSAL_WORDS: [&str; 13] = [
    "sorry",
    "unsure",
    "unknown",
    "cannot",
    "can't",
    "can’t",
    "unable",
    "refus",
    "error",
    "invalid",
    "timeout",
    "timed out",
    "as an ai",
];

pub fn read(files: &[File], mut params: Params, seen: &mut Sighting) -> Result<Study, Refusal> {
    let (named, mut settings) = (params.take("judge"), params.split_off(|name| name == "epsilon"));
    let treatment = params.take_with("non_labels", "missing, category or keep", |value| {
        ["missing", "category", "keep"].into_iter().find(|known| *known == value)
    })?;
    let mut request = Request::for_files(files, params)?;
    let mut dataset = seen.read(files, &request).or_else(|question| {
        request.reading.columns = people_and_judges(&question, &named).ok_or(question)?;
        seen.read(files, &request)
    })?;
    let is_judge = mark_judges(&dataset.ratings, &named, seen)?;

    let strays = if treatment == Some("keep") { Vec::new() } else { non_labels(&dataset.ratings, &is_judge) };
    let counts: Vec<(String, u64)> = count_by_rater(&dataset.ratings, &strays);
    if !strays.is_empty() {
        let labels = strays.iter().map(|&category| &dataset.ratings.categories().labels[category]);
        let target = if treatment.ok_or_else(|| ask_about(labels.clone(), &counts))? == "missing" {
            ALWAYS_MISSING
        } else {
            NO_LABEL
        };
        request.reading.relabels.extend(labels.map(|label| (label.clone(), target.to_owned())));
        dataset = seen.read(files, &request)?;
    }
    request.ask(&dataset)?;

    // A judge that gave nothing but refusals is no longer among the raters.
    let judges: Vec<&String> = seen.raters.iter().filter(|(_, is_judge)| *is_judge).map(|(name, _)| name).collect();
    for (number, name) in
        dataset.ratings.raters().unwrap_or_default().iter().enumerate().filter(|(_, name)| judges.contains(name))
    {
        let strays = counts.iter().find(|(other, _)| other == name).map_or(0, |&(_, count)| count);
        settings = settings.with("judge", number).with("non_labels", strays);
    }
    Ok(Study { tool: Tool::Judges, options: request.options, settings, datasets: vec![dataset] })
}

/// Models are named unlike the people beside them, so the importer asks whether they are raters too.
/// If they are the only columns in doubt, naming them as judges has answered that.
fn people_and_judges(question: &Refusal, judges: &[String]) -> Option<Vec<String>> {
    let [likeliest, .., all] = &question.choices[..] else { return None };
    let (people, all) = (likeliest.options.all("column"), all.options.all("column"));
    let is_settled =
        all.len() > people.len() && all.iter().all(|column| people.contains(column) || judges.contains(column));
    is_settled.then_some(all)
}

/// Whether each rater is a model. A name is only ever a suggestion: with none marked, this asks.
fn mark_judges(ratings: &Ratings, named: &[String], seen: &mut Sighting) -> Result<Vec<bool>, Refusal> {
    let names = ratings.raters().ok_or_else(|| Refusal::new("These data do not say who gave each rating. Use a column for each rater, or a column that names the rater."))?;
    let looks_like_model = |name: &String| {
        name.to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| MODEL_NAMES.split(' ').any(|model| word == model))
    };
    let is_named = |name: &String| {
        named.contains(name)
            || named.iter().any(|judge| !names.contains(judge) && judge.trim().eq_ignore_ascii_case(name))
    };
    let is_judge: Vec<bool> =
        names.iter().map(|name| if named.is_empty() { looks_like_model(name) } else { is_named(name) }).collect();
    seen.raters = names.iter().cloned().zip(is_judge.iter().copied()).collect();

    let marked: Vec<&String> = seen.raters.iter().filter(|(_, is_judge)| *is_judge).map(|(name, _)| name).collect();
    if let Some(unknown) = named.iter().find(|judge| !marked.iter().any(|name| judge.trim().eq_ignore_ascii_case(name)))
    {
        return Err(Refusal::new(format!(
            "There is no rater called {}. The raters are {}.",
            quoted(unknown),
            listed(names.iter().map(|name| quoted(name)))
        )));
    }
    if named.is_empty() {
        let mut question = Refusal::new("Which of the raters are models? The others are taken to be people.");
        if (1..names.len().min(MAX_JUDGES)).contains(&marked.len()) {
            question = question.choice(listed(&marked), Params::default().with_all("judge", &marked));
        }
        return Err(if names.len() <= MAX_JUDGES {
            question.choice("All of them", Params::default().with_all("judge", names))
        } else {
            question
        });
    }
    if marked.len() > MAX_JUDGES {
        return Err(Refusal::too_large(format!("At most {MAX_JUDGES} raters can be marked as models.")));
    }
    Ok(is_judge)
}

/// The categories that no person uses, and that read as a refusal, a sentence, a word among scores, or one judge's rare stray.
fn non_labels(ratings: &Ratings, is_judge: &[bool]) -> Vec<usize> {
    let (labels, totals, all) = (&ratings.categories().labels, ratings.category_totals(), ratings.total());
    let (mut is_used_by_people, mut is_shared) = (vec![false; labels.len()], vec![false; labels.len()]);
    let mut first_user = vec![None; labels.len()];
    for vote in ratings.votes().iter().flat_map(|votes| votes.iter()).flatten() {
        is_used_by_people[vote.category as usize] |= !is_judge[vote.rater as usize];
        is_shared[vote.category as usize] |=
            *first_user[vote.category as usize].get_or_insert(vote.rater) != vote.rater;
    }
    let is_number = |label: &String| Key::of(label).number().is_some();
    let scores: f64 = labels.iter().zip(&totals).filter(|(label, _)| is_number(label)).map(|(_, total)| total).sum();
    let is_stray = |&category: &usize| {
        let (label, share) = (labels[category].to_lowercase(), totals[category] / all);
        let is_sentence = label.split_whitespace().count() >= 6 && share < 0.1;
        let is_rare = share < 0.01 && !is_shared[category] && (is_judge.contains(&false) || totals[category] == 1.0);
        let is_odd =
            scores > 0.6 * all || is_sentence || is_rare || REFUSAL_WORDS.iter().any(|word| label.contains(word));
        share > 0.0 && !is_used_by_people[category] && !is_number(&labels[category]) && is_odd
    };
    (0..labels.len()).filter(is_stray).collect()
}

/// How often each rater who ever did so chose one of `categories`, which rise.
fn count_by_rater(ratings: &Ratings, categories: &[usize]) -> Vec<(String, u64)> {
    let mut counts: Vec<(String, u64)> =
        ratings.raters().unwrap_or_default().iter().map(|name| (name.clone(), 0)).collect();
    for (votes, &cases) in ratings.votes().iter().flat_map(|votes| votes.iter()).zip(ratings.frequencies()) {
        for vote in votes.iter().filter(|vote| categories.binary_search(&(vote.category as usize)).is_ok()) {
            counts[vote.rater as usize].1 += cases as u64;
        }
    }
    counts.retain(|&(_, count)| count > 0);
    counts
}

fn ask_about<'a>(labels: impl Iterator<Item = &'a String>, counts: &[(String, u64)]) -> Refusal {
    let treat = |how: &str| Params::default().with("non_labels", how);
    Refusal::new(format!(
        "Some of the judges' output looks like a refusal, or is no label that a person used: {}. That is {}. How should it count?",
        listed(labels.map(|label| quoted(label))),
        listed(counts.iter().map(|(name, times)| format!("{} from {name}", count(*times, "rating"))))
    ))
    .choice("As missing ratings", treat("missing"))
    .choice("As one more category, which counts against the judge", treat("category"))
    .choice("They are real labels", treat("keep"))
}
