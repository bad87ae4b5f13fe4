//! The command line. Results go to standard output, and progress and warnings to standard error.

mod actors;
mod arguments;
mod check;
mod directing;
mod doctor;
mod exporting;
mod gesture_sheets;
mod heads;
mod live;
mod piping;
mod script_arguments;
mod sparing;
mod voices;

use crate::capture::{Film, join, parts_in, record, still};
use crate::export::{Streamer, file_extension, find_actor, png};
use crate::overlay::Opening;
use crate::production::{Options, Production, store_reading, user_knowledge};
use crate::storage::{describe_error, is_same_file, progress_bar, remove_unfinished_outputs, write_atomically};
use crate::vocabulary::counted;
use anyhow::{Context, Result, ensure};
use arguments::{Cli, Command, ScriptArgs, WatchArgs};
use clap::{CommandFactory, Parser};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Without a desktop, Mesa's layer for choosing a GPU only prints errors about the lack of one.
        // SAFETY: no other thread has been started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    let stop = || {
        remove_unfinished_outputs();
        std::process::exit(130);
    };
    ctrlc::set_handler(stop).ok();
    if std::env::var_os(crate::overlay::FOLLOWS_PARENT).is_some() {
        std::thread::spawn(move || {
            std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).ok();
            stop()
        });
    }
    match run(cli.command).and_then(|result| print(&result)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(std::io::stderr(), "error: {}", describe_error(&error)).ok();
            ExitCode::FAILURE
        }
    }
}

fn print(result: &str) -> Result<()> {
    let mut output = std::io::stdout();
    match output.write_all(result.as_bytes()).and_then(|()| output.flush()) {
        // A reader that has stopped reading, as `head` does, is no failure.
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

impl ScriptArgs {
    fn open_quietly(&self, options: Options) -> Result<Production> {
        if piping::is_a_pipe(&self.script) {
            return piping::read_script(&self.script_format, options);
        }
        Production::open(&self.script, options)
    }

    fn open(&self) -> Result<Production> {
        self.open_with(self.options())
    }

    /// For a command that keeps something beside the script.
    fn open_to_change(&self) -> Result<Production> {
        ensure!(
            !piping::is_a_pipe(&self.script),
            "this keeps its work beside the script, so give the script as a file"
        );
        self.open()
    }

    /// Opens the script to perform it, and shows its warnings.
    fn open_with(&self, options: Options) -> Result<Production> {
        let production = self.open_quietly(options)?;
        for warning in
            production.reading.warnings.iter().filter(|warning| warning.message != crate::script::NO_DIALOGUE)
        {
            eprintln!("{}", warning.as_warning());
        }
        Ok(production)
    }

    /// Opens the script for a command that writes `output`, which must be none of the files that it is made from.
    fn open_for(&self, output: &Path) -> Result<Production> {
        let production = self.open()?;
        sparing::ensure_spared(output, || sparing::production_files(&production))?;
        Ok(production)
    }
}

fn wrote(output: &Path) -> String {
    format!("wrote {}\n", output.display())
}

fn ensure_extension(output: &Path, extension: &str) -> Result<()> {
    ensure!(
        file_extension(output)? == extension,
        "this writes a .{extension} file: end the output's name in .{extension}"
    );
    Ok(())
}

/// Returns what is to be printed.
fn run(command: Option<Command>) -> Result<String> {
    match command {
        None if crate::stage::has_display() => {
            let production = Production::demo(Options::default())?.into();
            crate::overlay::open(Opening::Script { production, directing: false }, None, None).map(|()| String::new())
        }
        None => {
            eprintln!("There is no display, so the demo is recorded.");
            let name = |number: u32| {
                if number == 1 { "greenroom-demo.mp4".to_owned() } else { format!("greenroom-demo-{number}.mp4") }
            };
            let output = (1..).map(name).find(|name| !Path::new(name).exists()).unwrap_or_default();
            film(
                Production::demo(Options::default())?,
                &Film { burn_subtitles: true, ..Film::default() },
                &std::path::absolute(output)?,
            )
        }
        Some(Command::Play(script)) => watch(&script, false),
        Some(Command::Rehearse(script)) => watch(&script, true),
        Some(Command::Record { script, output, picture, fps, from, to, subtitle_track, part }) => film(
            script.open_for(&output)?,
            &Film { rate: fps, from, to, subtitle_track, part, ..picture.film(script.performing.quality) },
            &output,
        ),
        Some(Command::Join { parts, output }) => {
            let parts = parts_in(&parts, &output)?;
            let is_a_part = parts.iter().any(|part| is_same_file(part, &output));
            ensure!(!is_a_part, "{} is one of the parts: name another output", output.display());
            join(&parts, &output).map(|()| wrote(&output))
        }
        Some(Command::Still { script, at, output, picture }) => {
            ensure_extension(&output, "png")?;
            let mut production = script.open_for(&output)?;
            let image = still(
                Arc::new(production.take()?),
                production.knowledge.clone(),
                &picture.film(script.performing.quality),
                at,
            )?;
            write_atomically(&output, png(&image)?).map(|()| wrote(&output))
        }
        Some(Command::Export(arguments)) => exporting::export(&arguments),
        Some(Command::Batch(arguments)) => exporting::batch(&arguments),
        Some(Command::Live(arguments)) => live::run(arguments).map(|()| String::new()),
        Some(Command::Cast { script, actor }) => {
            let mut production = script.open()?;
            let everybody: Vec<String> = production.reading.cast.iter().map(|part| part.name.clone()).collect();
            production.save_to_cast_file(if actor.is_empty() { &everybody } else { &actor }).map(|path| wrote(&path))
        }
        Some(Command::Check { script, json: true }) => check::json(&script.open_quietly(script.options())?),
        Some(Command::Check { script, .. }) => Ok(check::report(&script.open_quietly(script.options())?)),
        Some(Command::Read { script, again }) => read(&script, again),
        Some(Command::Explain { script, place, actor }) => {
            directing::explain(script.open()?, place.place(), actor.as_deref())
        }
        Some(Command::Direct(arguments)) => directing::direct(arguments.script.open_to_change()?, &arguments),
        Some(Command::Accept { script, go_back }) => directing::accept(script.open_to_change()?, go_back),
        Some(Command::Teach { script, all }) => script
            .open_to_change()?
            .teach(all)
            .map(|(path, lessons)| format!("{}\n{}", lessons.join("\n"), wrote(&path))),
        Some(Command::Actor(command)) => actors::run(command),
        Some(Command::Head(command)) => heads::run(command),
        Some(Command::Voices { json, knowledge }) => {
            voices::list(&user_knowledge(&Options { knowledge, ..Options::default() })?, json)
        }
        Some(Command::Doctor { strict }) => doctor::report(strict),
        Some(Command::Man { folder }) => {
            std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))?;
            Ok(wrote(&folder))
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "greenroom", &mut script);
            Ok(String::from_utf8(script)?)
        }
    }
}

fn watch(WatchArgs { script, me, streams }: &WatchArgs, directing: bool) -> Result<String> {
    let streams = streams.settings();
    let streamer = Streamer::start(&streams)?;
    let options = Options { me: me.clone(), ..script.options() };
    let quality = script.performing.quality;
    if script.script == Path::new(arguments::NO_SCRIPT) {
        return crate::overlay::open(Opening::StartScreen(options.into()), quality, streamer).map(|()| String::new());
    }
    let mut production = script.open_with(options)?;
    me.as_ref().map(|me| production.reading.name(me)).transpose()?;
    if let Some(name) = &streams.actor {
        ensure!(streams.is_wanted(), "--actor says whose performance --vmc or --live-link sends: give one of those");
        find_actor(&production.take()?, name)?;
    }
    match streamer {
        Some(streamer) if !directing && !crate::stage::has_display() => {
            eprintln!("There is no display, so the performance is only sent.");
            streamer.play_through(Arc::new(crate::animation::Animator::new(Arc::new(production.take()?))));
        }
        streamer => {
            crate::overlay::open(Opening::Script { production: production.into(), directing }, quality, streamer)?
        }
    }
    Ok(String::new())
}

fn read(script: &ScriptArgs, again: bool) -> Result<String> {
    let report = store_reading(&script.script, &script.options(), again)?;
    let counts = format!("{} read, {} kept\n", counted(report.scenes_read, "scene"), report.scenes_kept);
    let file =
        if report.was_written { wrote(&report.path) } else { format!("{} is up to date\n", report.path.display()) };
    Ok(counts + &file)
}

fn film(mut production: Production, film: &Film, output: &Path) -> Result<String> {
    let take = Arc::new(production.take()?);
    let bar = progress_bar(1, "Recording".to_owned(), "{pos}/{len} frames");
    let progress = |done: u64, total: u64| {
        bar.set_length(total);
        bar.set_position(done);
        // A log gets a line for each twentieth.
        if bar.is_hidden() && done * 20 / total > (done - 1) * 20 / total {
            eprintln!("Recording {done}/{total} frames");
        }
        Ok(())
    };
    let recorded = record(&production.soundtrack(take)?, production.knowledge.clone(), film, output, progress);
    bar.finish_and_clear();
    recorded.map(|()| wrote(output))
}
