//! Ratings made from other ratings.

use super::{Categories, Patterns, Ratings, Tally, Vote};

pub struct Derived {
    pub ratings: Ratings,
    /// What each of the old patterns became, if anything is left of it.
    pub patterns: Vec<Option<u32>>,
}

impl Ratings {
    /// The ratings of some of the named raters. `None` if that leaves nothing to compare.
    pub fn among(&self, is_kept: impl Fn(u32) -> bool) -> Option<Self> {
        let keep = |vote: Vote| is_kept(vote.rater).then_some(vote.category);
        Some(self.derive(self.frequencies(), self.categories().clone(), keep)?.ratings)
    }

    /// The ratings with category `merged` read as `kept`, which must come before it. Scores become ranks.
    pub fn merging(&self, kept: u32, merged: u32) -> Option<Self> {
        let mut labels = self.categories().labels.clone();
        labels.remove(merged as usize);
        let categories = Categories { labels, values: None, unnamed: self.categories().unnamed };
        let merge = |Vote { category, .. }| {
            Some(if category == merged { kept } else { category - u32::from(category > merged) })
        };
        Some(self.derive(self.frequencies(), categories, merge)?.ratings)
    }

    /// The ratings with `label` wherever one of the marked raters gave none. A new label comes last.
    pub fn filling(&self, is_marked: &[bool], label: &str) -> Option<Derived> {
        let mut categories = self.categories().clone();
        let category = categories.labels.iter().position(|known| known == label).unwrap_or_else(|| {
            categories.labels.push(label.to_owned());
            categories.values = None;
            categories.labels.len() - 1
        }) as u32;
        let fillers: Vec<Vote> = (0..)
            .zip(is_marked)
            .filter_map(|(rater, is_marked)| is_marked.then_some(Vote { rater, category }))
            .collect();
        let (patterns, numbers) = collect(self.votes()?.iter(), self.frequencies(), |votes, filled: &mut Vec<Vote>| {
            filled.extend(votes.iter().chain(&fillers));
            // The sort is stable, so a rater's own vote is the one kept.
            filled.sort_by_key(|vote| vote.rater);
            filled.dedup_by_key(|vote| vote.rater);
        });
        Some(Derived { ratings: Self::named(categories, self.raters()?.to_vec(), patterns).ok()?, patterns: numbers })
    }

    /// These patterns with other frequencies, and each rating read as the category that `recode` gives, if it gives one.
    /// Raters who are left with no rating are dropped, and unnamed ones are all rater 0. `None` if nothing is left to compare.
    pub fn derive(
        &self,
        frequencies: &[f64],
        categories: Categories,
        recode: impl Fn(Vote) -> Option<u32>,
    ) -> Option<Derived> {
        let (Some(names), Some(votes)) = (self.raters(), self.votes()) else {
            let (patterns, numbers) =
                collect(self.tallies().iter(), frequencies, |tallies, changed: &mut Vec<Tally>| {
                    let recoded = |tally: &Tally| {
                        Some(Tally { category: recode(Vote { rater: 0, category: tally.category })?, ..*tally })
                    };
                    changed.extend(tallies.iter().filter_map(recoded));
                    changed.sort_unstable_by_key(|tally| tally.category);
                    changed.dedup_by(|later, earlier| {
                        let is_same = later.category == earlier.category;
                        earlier.count += if is_same { later.count } else { 0 };
                        is_same
                    });
                });
            return Some(Derived { ratings: Self::unnamed(categories, patterns).ok()?, patterns: numbers });
        };

        let mut has_rated = vec![false; names.len()];
        for (votes, _) in votes.iter().zip(frequencies).filter(|(_, cases)| **cases > 0.0) {
            votes.iter().for_each(|&vote| has_rated[vote.rater as usize] |= recode(vote).is_some());
        }
        let (mut kept, mut places) = (Vec::new(), Vec::new());
        for (name, has_rated) in names.iter().zip(has_rated) {
            places.push(kept.len() as u32);
            kept.extend(has_rated.then(|| name.clone()));
        }
        let (patterns, numbers) = collect(votes.iter(), frequencies, |votes, changed| {
            changed.extend(
                votes
                    .iter()
                    .filter_map(|&vote| Some(Vote { rater: places[vote.rater as usize], category: recode(vote)? })),
            );
        });
        Some(Derived { ratings: Self::named(categories, kept, patterns).ok()?, patterns: numbers })
    }
}

fn collect<'a, T: Copy + Eq + std::hash::Hash + 'a>(
    old: impl Iterator<Item = &'a [T]>,
    frequencies: &[f64],
    change: impl Fn(&[T], &mut Vec<T>),
) -> (Patterns<T>, Vec<Option<u32>>) {
    let (mut patterns, mut changed) = (Patterns::default(), Vec::new());
    let number = |(pattern, &cases): (&[T], &f64)| {
        changed.clear();
        if cases > 0.0 {
            change(pattern, &mut changed);
        }
        (!changed.is_empty()).then(|| patterns.add(&changed, cases as u64))
    };
    let numbers = old.zip(frequencies).map(number).collect();
    (patterns, numbers)
}
