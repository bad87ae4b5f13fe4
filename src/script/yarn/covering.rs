//! Finds ways through a Yarn program that between them reach every line.

use super::program::Compiled;
use super::running::Step;
use anyhow::Result;
use std::collections::{BTreeSet, VecDeque};

/// A line is played after at most this many of the steps that lead to it.
const LEAD_IN_STEPS: usize = 12;

fn ids_in(step: &Step) -> Option<&String> {
    match step {
        Step::Line(line) => Some(&line.id.0),
        Step::Choice(options, taken) => Some(&options[(*taken)?].id.0),
        Step::Command(_) => None,
    }
}

impl Compiled {
    /// Each has some line that none before it has. They begin at the first node, then at each that was not reached.
    pub fn stretches(&self, first_title: &str) -> Result<Vec<Vec<Step>>> {
        let mut reached: BTreeSet<String> = BTreeSet::new();
        let mut planned = BTreeSet::new();
        let mut stretches = Vec::new();
        for title in [first_title].into_iter().chain(self.titles.iter().map(String::as_str)) {
            let is_unreached = |(id, line): (&String, &yarnspinner::compiler::StringInfo)| {
                line.node_name.eq_ignore_ascii_case(title) && !reached.contains(id)
            };
            let mut ways =
                VecDeque::from_iter((title == first_title || self.lines.iter().any(is_unreached)).then(Vec::new));
            while let Some(choices) = ways.pop_front() {
                let steps = self.run(title, &choices, &reached)?;
                let new: Vec<bool> =
                    steps.iter().map(|step| ids_in(step).is_some_and(|id| reached.insert(id.clone()))).collect();
                let mut so_far = Vec::new();
                for step in &steps {
                    let Step::Choice(options, taken) = step else { continue };
                    for (index, option) in options.iter().enumerate() {
                        if !reached.contains(&option.id.0) && planned.insert(option.id.0.clone()) {
                            ways.push_back([&so_far[..], &[index]].concat());
                        }
                    }
                    so_far.extend(*taken);
                }
                if let Some((first, last)) = new.iter().position(|it| *it).zip(new.iter().rposition(|it| *it)) {
                    stretches.push(steps[first.saturating_sub(LEAD_IN_STEPS)..=last].to_vec());
                }
            }
        }
        let mut unreached: Vec<_> = self.lines.iter().filter(|(id, _)| !reached.contains(*id)).collect();
        unreached.sort_by_key(|(_, line)| line.line_number);
        let alone = unreached.into_iter().filter(|(id, _)| !self.is_an_option_without_speaker(id));
        stretches.extend(alone.filter_map(|(id, _)| Some(vec![Step::Line(self.line_alone(id)?)])));
        Ok(stretches)
    }

    fn is_an_option_without_speaker(&self, id: &str) -> bool {
        self.options.contains(id) && self.line_alone(id).is_none_or(|line| super::speaker_of(&line).is_none())
    }
}
