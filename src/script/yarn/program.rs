//! A Yarn file compiled, and made safe to run without its game.

use crate::storage::quietly;
use crate::storage::{Problem, Source};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use yarnspinner::compiler::{Compilation, Compiler, Diagnostic, File, StringInfo};
use yarnspinner::core::{Instruction, Library, Node, Program, Type};

// The operations of Yarn's virtual machine that are looked for or written here.
const RUN_LINE: i32 = 2;
const RUN_COMMAND: i32 = 3;
const ADD_OPTION: i32 = 4;
const SHOW_OPTIONS: i32 = 5;
const PUSH_STRING: i32 = 6;
const PUSH_FLOAT: i32 = 7;
const PUSH_BOOL: i32 = 8;
const POP: i32 = 11;
const CALL_FUNCTION: i32 = 12;
const PUSH_VARIABLE: i32 = 13;
const STOP: i32 = 15;

/// Every node begins with this command, so that jumps in a circle can be counted and stopped.
const ARRIVED: &str = "greenroom_arrived";
const DIALOGUES_OWN_FUNCTIONS: [&str; 2] = ["visited", "visited_count"];
const ADVICE: &str = "Greenroom reads the syntax of Yarn Spinner 2";
const NEWER_COMMANDS: [&str; 4] = ["once", "endonce", "detour", "return"];

pub struct Compiled {
    pub program: Program,
    /// By Yarn's own ID, which begins with `line:`.
    pub lines: BTreeMap<String, StringInfo>,
    /// The nodes' titles, in the file's order.
    pub titles: Vec<String>,
    /// The IDs of the lines that are options.
    pub options: BTreeSet<String>,
    /// Those that the game would supply.
    pub unknown_functions: BTreeSet<String>,
    line_starts: Vec<usize>,
}

fn text_operand(instruction: &Instruction) -> Option<String> {
    instruction.operands.first()?.clone().try_into().ok()
}

/// The node with each instruction replaced by any number of others, and its labels moved to suit.
fn rewrite(node: &mut Node, mut replace: impl FnMut(usize, &[Instruction]) -> Vec<Instruction>) {
    let old = std::mem::take(&mut node.instructions);
    let mut moved_to = Vec::new();
    for index in 0..old.len() {
        moved_to.push(node.instructions.len() as i32);
        node.instructions.extend(replace(index, &old));
    }
    let end = node.instructions.len() as i32;
    for place in node.labels.values_mut() {
        *place = moved_to.get(*place as usize).copied().unwrap_or(end);
    }
}

/// Yarn Spinner allows comments between nodes, and its Rust compiler does not. They become empty lines in the next
/// body, so that each line of dialogue keeps its number.
fn without_outer_comments(text: &str) -> String {
    let mut is_in_a_body = false;
    let mut kept = String::new();
    let mut left_out = String::new();
    for line in text.lines() {
        if !is_in_a_body && (line.trim().is_empty() || line.trim_start().starts_with("//")) {
            left_out.push('\n');
            continue;
        }
        is_in_a_body = line.trim() == "---" || is_in_a_body && line.trim() != "===";
        kept.extend([line.trim_end(), "\n"]);
        if is_in_a_body {
            kept.push_str(&std::mem::take(&mut left_out));
        }
    }
    kept
}

impl Compiled {
    pub fn new(source: &Source) -> Result<Self, Problem> {
        let at_fault = |fault: &Diagnostic| {
            let place = fault.range.as_ref().map(|range| source.at(range.start.line + 1, range.start.character + 1));
            source.problem(place.unwrap_or(0..0), format!("this is not valid Yarn: {}", fault.message), ADVICE)
        };
        let unreadable = || source.problem(0..0, "this is not valid Yarn", ADVICE);
        let file = File { file_name: "script".to_owned(), source: without_outer_comments(&source.text) };
        let compiled = quietly(|| Compiler::new().add_file(file).compile()).ok_or_else(unreadable)?;
        let compilation = compiled.map_err(|faults| faults.0.first().map_or_else(unreadable, at_fault))?;
        let Compilation { program, string_table, declarations, .. } = compilation;
        let program = program.filter(|program| !program.nodes.is_empty()).ok_or_else(unreadable)?;
        let line_starts = [0].into_iter().chain(source.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let written_titles = source.text.lines().filter_map(|line| Some(line.trim().strip_prefix("title:")?.trim()));
        let instructions = program.nodes.values().flat_map(|node| &node.instructions);
        let mut compiled = Self {
            options: instructions.filter(|it| it.opcode == ADD_OPTION).filter_map(text_operand).collect(),
            titles: written_titles.filter(|title| program.nodes.contains_key(*title)).map(str::to_owned).collect(),
            lines: string_table.into_iter().map(|(id, line)| (id.0, line)).collect(),
            program,
            unknown_functions: BTreeSet::new(),
            line_starts,
        };
        compiled.refuse_newer_syntax(source)?;
        let returns = |name: &str| match &declarations.iter().find(|declared| declared.name == name)?.r#type {
            Type::Function(function) => (*function.return_type).clone(),
            _ => None,
        };
        compiled.make_safe(returns);
        Ok(compiled)
    }

    /// Version 2 would take it for words to say, or for a command of the game's.
    fn refuse_newer_syntax(&self, source: &Source) -> Result<(), Problem> {
        let grouped = self.lines.values().filter(|line| line.text.starts_with("=>")).map(|line| self.span_of(line));
        let instructions = self.program.nodes.values().flat_map(|node| &node.instructions);
        let commands = instructions.filter(|it| it.opcode == RUN_COMMAND).filter_map(text_operand);
        let newer = commands.filter(|it| it.split(' ').next().is_some_and(|name| NEWER_COMMANDS.contains(&name)));
        let places = grouped.chain(newer.map(|command| source.find(&format!("<<{command}"), 0)));
        let first = places.min_by_key(|span| span.start);
        first.map_or(Ok(()), |span| Err(source.problem(span, "this is Yarn Spinner 3's", ADVICE)))
    }

    /// A call of the game's own gives false, 0 or nothing.
    fn make_safe(&mut self, returns: impl Fn(&str) -> Option<Type>) {
        let standard = Library::standard_library();
        let is_unknown =
            |name: &String| !standard.contains_function(name) && !DIALOGUES_OWN_FUNCTIONS.contains(&&**name);
        for node in self.program.nodes.values_mut() {
            rewrite(node, |index, all| {
                let called = text_operand(&all[index]).filter(|_| all[index].opcode == CALL_FUNCTION);
                let Some(name) = called.filter(is_unknown) else { return vec![all[index].clone()] };
                let count = all[..index].last().and_then(|it| f32::try_from(it.operands.first()?.clone()).ok());
                let mut stand_in =
                    vec![Instruction { opcode: POP, operands: Vec::new() }; 1 + count.unwrap_or(0.0) as usize];
                stand_in.push(match returns(&name) {
                    Some(Type::Number) => Instruction { opcode: PUSH_FLOAT, operands: vec![0.0_f32.into()] },
                    Some(Type::String) => Instruction { opcode: PUSH_STRING, operands: vec![String::new().into()] },
                    _ => Instruction { opcode: PUSH_BOOL, operands: vec![false.into()] },
                });
                self.unknown_functions.insert(name);
                stand_in
            });
            let arrived =
                Instruction { opcode: RUN_COMMAND, operands: vec![ARRIVED.to_owned().into(), 0.0_f32.into()] };
            rewrite(node, |index, all| {
                (index == 0).then(|| arrived.clone()).into_iter().chain([all[index].clone()]).collect()
            });
        }
    }

    /// The node that a game would begin with.
    pub fn first_title(&self) -> &str {
        let start = self.titles.iter().find(|title| title.eq_ignore_ascii_case("start"));
        start.or(self.titles.first()).or(self.program.nodes.keys().next()).map_or("", String::as_str)
    }

    pub fn span_of(&self, line: &StringInfo) -> Range<usize> {
        let start = self.line_starts.get(line.line_number.saturating_sub(1)).copied().unwrap_or(0);
        start..self.line_starts.get(line.line_number).map_or(start, |next| next - 1)
    }

    /// A program of one node that gives a line whatever conditions stand before it.
    pub fn only(&self, id: &str) -> Option<Program> {
        let node = self.program.nodes.get(&self.lines.get(id)?.node_name)?;
        let gives_it =
            |it: &Instruction| [RUN_LINE, ADD_OPTION].contains(&it.opcode) && text_operand(it).as_deref() == Some(id);
        let at = node.instructions.iter().position(gives_it)?;
        let is_of_an_expression = |it: &Instruction| {
            [PUSH_STRING, PUSH_FLOAT, PUSH_BOOL, CALL_FUNCTION, PUSH_VARIABLE, POP].contains(&it.opcode)
        };
        let mut from =
            node.instructions[..at].iter().rposition(|it| !is_of_an_expression(it)).map_or(0, |last| last + 1);
        // What an earlier statement left is not there to be taken off.
        while node.instructions[from].opcode == POP {
            from += 1;
        }
        let mut instructions = node.instructions[from..=at].to_vec();
        instructions.extend([SHOW_OPTIONS, STOP].map(|opcode| Instruction { opcode, operands: Vec::new() }));
        let alone = Node { name: node.name.clone(), instructions, ..Node::default() };
        Some(Program {
            name: String::new(),
            nodes: [(alone.name.clone(), alone)].into(),
            initial_values: self.program.initial_values.clone(),
        })
    }
}
