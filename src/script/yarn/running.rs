//! Runs a Yarn program from a node to its end, taking one option at each choice.

use super::program::Compiled;
use crate::storage::quietly;
use crate::vocabulary::{Chance, suggestion};
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use yarnspinner::core::{LineId, Program};
use yarnspinner::runtime::{Dialogue, DialogueEvent, Language, Line, MemoryVariableStorage, StringTableTextProvider};

/// A way through is given up as endless after this many lines, commands and jumps.
const STEP_LIMIT: usize = 20_000;

#[derive(Clone)]
pub enum Step {
    Line(Line),
    /// The options that were open, and the index of the one that was taken, unless the way ended there.
    Choice(Vec<Line>, Option<usize>),
    Command(String),
}

/// Chance gives the same at every run, so that a script plays the same way each time.
fn dialogue_of(program: Program, compiled: &Compiled) -> Dialogue {
    let mut texts = StringTableTextProvider::new();
    texts.extend_base_language(compiled.lines.iter().map(|(id, line)| (LineId(id.clone()), line.text.clone())));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.set_language_code(Language::new("en"));
    dialogue.replace_program(program);
    let chance = Arc::new(Mutex::new(Chance::new(0, &["yarn"])));
    let draw = move || chance.lock().map_or(0.0, |mut chance| chance.between(0.0, 1.0));
    let [for_range, for_floats, for_dice] = [draw.clone(), draw.clone(), draw.clone()];
    let library = dialogue.library_mut();
    library.add_function("random", draw);
    library.add_function("random_range", move |low: f32, high: f32| {
        (low + for_range() * (high - low + 1.0)).floor().min(high)
    });
    library.add_function("random_range_float", move |low: f32, high: f32| low + for_floats() * (high - low));
    library.add_function("dice", move |sides: f32| (for_dice() * sides).floor() + 1.0);
    dialogue
}

impl Compiled {
    /// `choices` are indices among the open options. After them, it takes the first option that is neither `known` nor
    /// taken already, else the first not taken already, and ends where there is none.
    pub fn run(&self, title: &str, choices: &[usize], known: &BTreeSet<String>) -> Result<Vec<Step>> {
        let title = self
            .titles
            .iter()
            .find(|own| own.eq_ignore_ascii_case(title))
            .with_context(|| format!("the script has no node {title}: {}", suggestion(title, &self.titles)))?;
        self.run_program(self.program.clone(), title, choices, known)
    }

    /// A line that no way leads to, with its variables as they begin.
    pub fn line_alone(&self, id: &str) -> Option<Line> {
        let steps = self.run_program(self.only(id)?, &self.lines.get(id)?.node_name, &[], &BTreeSet::new()).ok()?;
        steps.into_iter().find_map(|step| match step {
            Step::Line(line) => Some(line),
            Step::Choice(options, _) => options.into_iter().next(),
            Step::Command(_) => None,
        })
    }

    fn run_program(
        &self,
        program: Program,
        title: &str,
        choices: &[usize],
        known: &BTreeSet<String>,
    ) -> Result<Vec<Step>> {
        let run = || walk(dialogue_of(program, self), title, choices, known);
        quietly(run).with_context(|| format!("Yarn cannot run the node {title}: check its expressions and markup"))?
    }
}

fn walk(mut dialogue: Dialogue, title: &str, choices: &[usize], known: &BTreeSet<String>) -> Result<Vec<Step>> {
    let failure = |error| anyhow!("Yarn cannot run on from the node {title}: {error}");
    dialogue.set_node(title).map_err(failure)?;
    let mut steps = Vec::new();
    let mut taken = BTreeSet::new();
    let mut choices = choices.iter().zip(1..);
    for _ in 0..STEP_LIMIT {
        for event in dialogue.continue_().map_err(failure)? {
            match event {
                DialogueEvent::Line(line) => steps.push(Step::Line(line)),
                DialogueEvent::Command(command) => steps.push(Step::Command(command.raw)),
                DialogueEvent::Options(mut options) => {
                    if options.iter().any(|option| option.is_available) {
                        options.retain(|option| option.is_available);
                    }
                    let ids = || options.iter().map(|option| &option.line.id.0);
                    let chosen = match choices.next() {
                        Some((index, number)) => {
                            let listed: Vec<_> =
                                options.iter().zip(1..).map(|(it, n)| format!("{n} “{}”", it.line.text)).collect();
                            ensure!(
                                *index < options.len(),
                                "choice {number} has no option {}: take {}",
                                index + 1,
                                listed.join(", ")
                            );
                            Some(*index)
                        }
                        None => ids()
                            .position(|id| !taken.contains(id) && !known.contains(id))
                            .or(ids().position(|id| !taken.contains(id))),
                    };
                    steps.push(Step::Choice(options.iter().map(|option| option.line.clone()).collect(), chosen));
                    let Some(option) = chosen.map(|index| &options[index]) else { return Ok(steps) };
                    taken.insert(option.line.id.0.clone());
                    dialogue.set_selected_option(option.id).map_err(failure)?;
                }
                DialogueEvent::DialogueComplete => {
                    let unused = choices.next().map(|(_, number)| number);
                    ensure!(unused.is_none(), "the dialogue ends before choice {}: give fewer", unused.unwrap_or(0));
                    return Ok(steps);
                }
                _ => {}
            }
        }
    }
    Err(anyhow!("the dialogue never ends from the node {title}: its jumps go round in a circle with no choice"))
}
