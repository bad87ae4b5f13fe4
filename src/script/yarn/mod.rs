//! Yarn Spinner's branching dialogue. A script is one way through it.

mod covering;
mod program;
mod running;

use super::draft::Draft;
use super::speech::escaped;
use super::{Branching, Character, Choice, Form, Route};
use crate::storage::Source;
use crate::vocabulary::{Millis, normalised};
use anyhow::Result;
use program::Compiled;
use running::Step;
use std::collections::BTreeSet;
use yarnspinner::runtime::Line;

const NARRATOR: &str = "NARRATOR (V.O.)";
/// What stands before a colon is a speaker's name only if it is this short.
const NAME_WORDS: usize = 4;
const LONGEST_WAIT_SECONDS: f64 = 60.0;

/// Who says a line, and the words.
fn speaker_of(line: &Line) -> Option<(&str, &str)> {
    let (name, words) = line.text.split_once(':')?;
    let is_a_time = name.ends_with(|it: char| it.is_ascii_digit()) && words.starts_with(|it: char| it.is_ascii_digit());
    let is_a_name = (1..=NAME_WORDS).contains(&name.split_whitespace().count()) && !name.contains(['!', '?', ',']);
    (is_a_name && !is_a_time).then_some((name.trim(), words.trim()))
}

fn words_of(line: &Line) -> &str {
    speaker_of(line).map_or(&line.text, |(_, words)| words)
}

pub fn read(source: &Source, route: &Route) -> Result<Draft> {
    let compiled = Compiled::new(source)?;
    let title = route.node.as_deref().unwrap_or(compiled.first_title());
    let ways = match route.covers_every_line {
        true => compiled.stretches(title)?,
        false => vec![compiled.run(title, &route.choices, &BTreeSet::new())?],
    };
    let mut writer = Writer { compiled: &compiled, draft: Draft::new(source.clone()), choices: Vec::new(), wait: None };
    for name in &compiled.unknown_functions {
        let message = format!("{name}() is the game's own, so it gives false, 0 or no text here");
        writer.draft.warn(source.find(&format!("{name}("), 0), message, "`batch` still covers the lines that it hides");
    }
    // Whoever speaks on any way is cast on every way, so that nobody changes with a choice.
    for line in
        compiled.lines.iter().filter(|(_, line)| line.text.contains(':')).filter_map(|(id, _)| compiled.line_alone(id))
    {
        speaker_of(&line).inspect(|(name, _)| writer.draft.describe(name, Character::default()));
    }
    for steps in &ways {
        writer.write(steps);
    }
    let Writer { mut draft, choices, .. } = writer;
    let given = compiled.lines.iter().filter(|(_, line)| !line.is_implicit_tag);
    let ids = given.map(|(id, _)| plain_id(id).to_owned()).collect();
    draft.set_form(Form::Branching(Branching { choices, ids, nodes: compiled.titles.clone() }));
    Ok(draft)
}

fn plain_id(id: &str) -> &str {
    id.strip_prefix("line:").unwrap_or(id)
}

struct Writer<'a> {
    compiled: &'a Compiled,
    draft: Draft,
    choices: Vec<Choice>,
    /// What a `<<wait>>` asks of the next line.
    wait: Option<Millis>,
}

impl Writer<'_> {
    fn write(&mut self, steps: &[Step]) {
        self.draft.begin_scene(0..0);
        for (index, step) in steps.iter().enumerate() {
            match step {
                Step::Line(line) => self.say(line),
                Step::Command(command) => self.obey(command),
                Step::Choice(options, taken) => {
                    let texts = options.iter().map(|option| words_of(option).to_owned()).collect();
                    self.choices.push(Choice { after_line: self.draft.speech_count(), options: texts, taken: *taken });
                    let Some(option) = taken.map(|taken| &options[taken]) else { continue };
                    let is_said_next = matches!(steps.get(index + 1), Some(Step::Line(next))
                        if normalised(words_of(next)) == normalised(words_of(option)));
                    if speaker_of(option).is_some() {
                        self.say(option);
                    } else if !is_said_next {
                        self.draft.caption(&escaped(&option.text));
                    }
                }
            }
        }
    }

    fn say(&mut self, line: &Line) {
        let Some(written) = self.compiled.lines.get(&line.id.0) else { return };
        let (speaker, words) = speaker_of(line).unwrap_or((NARRATOR, &line.text));
        let Some(speech) = self.draft.speech(speaker, &escaped(words), false, self.compiled.span_of(written)) else {
            return;
        };
        speech.notes.pauses.extend(self.wait.take().map(|wait| (0, wait)));
        if written.is_implicit_tag {
            let before = self.compiled.lines.values().filter(|other| other.node_name == written.node_name);
            let number = before.filter(|other| other.line_number <= written.line_number).count();
            speech.notes.made_id = Some(format!("{}-{number}", written.node_name));
        } else {
            speech.notes.id = Some(plain_id(&line.id.0).to_owned());
        }
        for (key, value) in written.metadata.iter().filter_map(|tag| tag.split_once(':')) {
            if ["tone", "act", "to", "language", "direction"].contains(&key) {
                self.draft.annotate(key, &if key == "direction" { value.replace('_', " ") } else { value.to_owned() });
            }
        }
    }

    /// Any other command is the game's, and is passed over.
    fn obey(&mut self, command: &str) {
        match command.split_once(' ') {
            Some(("wait", seconds)) => {
                let seconds = seconds.trim().parse().ok().filter(|it| (0.0..=LONGEST_WAIT_SECONDS).contains(it));
                self.wait = seconds.map(Millis::from_seconds);
            }
            Some(("action", text)) => {
                let span = self.draft.source().find(text, 0);
                self.draft.action(&escaped(text.trim_matches(['"', ' '])), span);
            }
            _ => {}
        }
    }
}
