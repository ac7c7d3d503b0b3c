//! Ratings made from other ratings.

use super::{Categories, Patterns, Ratings, Tally, Vote};

impl Ratings {
    /// The ratings of some of the named raters. `None` if that leaves nothing to compare.
    pub fn among(&self, is_kept: impl Fn(usize) -> bool) -> Option<Self> {
        let (mut names, mut numbers) = (Vec::new(), Vec::new());
        for (rater, name) in self.raters()?.iter().enumerate() {
            numbers.push(is_kept(rater).then_some(names.len() as u32));
            names.extend(is_kept(rater).then(|| name.clone()));
        }
        let patterns = self.revoted(|vote| Some(Vote { rater: numbers[vote.rater as usize]?, ..vote }))?;
        Self::named(self.categories().clone(), names, patterns).ok()
    }

    /// The ratings with category `merged` read as `kept`, which must come before it. Scores become ranks.
    pub fn merging(&self, kept: u32, merged: u32) -> Option<Self> {
        let mut labels = self.categories().labels.clone();
        labels.remove(merged as usize);
        let categories = Categories { labels, values: None, unnamed: self.categories().unnamed };
        self.recoded(categories, |category| {
            Some(if category == merged { kept } else { category - u32::from(category > merged) })
        })
    }

    /// The ratings on other categories. A rating that `recode` gives none becomes missing.
    pub fn recoded(&self, categories: Categories, recode: impl Fn(u32) -> Option<u32>) -> Option<Self> {
        if let Some(names) = self.raters() {
            let patterns = self.revoted(|vote| Some(Vote { category: recode(vote.category)?, ..vote }))?;
            return Self::named(categories, names.to_vec(), patterns).ok();
        }
        let (mut patterns, mut changed) = (Patterns::default(), Vec::new());
        for (tallies, &cases) in self.tallies().iter().zip(self.frequencies()) {
            changed.clear();
            changed
                .extend(tallies.iter().filter_map(|tally| Some(Tally { category: recode(tally.category)?, ..*tally })));
            changed.sort_unstable_by_key(|tally| tally.category);
            changed.dedup_by(|later, earlier| {
                let is_same = later.category == earlier.category;
                earlier.count += if is_same { later.count } else { 0 };
                is_same
            });
            if !changed.is_empty() {
                patterns.add(&changed, cases as u64);
            }
        }
        Self::unnamed(categories, patterns).ok()
    }

    fn revoted(&self, change: impl Fn(Vote) -> Option<Vote>) -> Option<Patterns<Vote>> {
        let (mut patterns, mut changed) = (Patterns::default(), Vec::new());
        for (votes, &cases) in self.votes()?.iter().zip(self.frequencies()) {
            changed.clear();
            changed.extend(votes.iter().copied().filter_map(&change));
            if !changed.is_empty() {
                patterns.add(&changed, cases as u64);
            }
        }
        Some(patterns)
    }
}
