//! The command line's grammar.

pub use super::script_arguments::{BatchArgs, ExportArgs, LiveArgs, ScriptArgs, WatchArgs};

use crate::capture::{Film, Part, SIZE_LIMIT};
use crate::export::SoundFormat;
use crate::knowledge::Bearing;
use crate::production::BeatNumber;
use crate::stage::{Background, Quality};
use crate::vocabulary::{Beard, BodyForm, Clothes, Colour, FrameRate, Glasses, Hair, Sex};
use clap::{ArgGroup, Args, Parser, Subcommand};
use std::path::PathBuf;

/// Stands for a script that is not given. No file can have this name.
pub const NO_SCRIPT: &str = "\0";

const EXAMPLES: &str = "\
Examples:
  greenroom                                    play the demo scene
  greenroom play pilot.fountain                watch a screenplay, and see it again each time that you save
  greenroom rehearse pilot.fountain            direct it
  greenroom record pilot.fountain -o pilot.mp4 --subtitles
  greenroom explain pilot.fountain --line 4
  greenroom direct pilot.fountain --line 4 --actor ben --note \"hide your fear\"
  greenroom export pilot.fountain -o ben.csv --actor ben
  greenroom batch barks.csv -o barks           sound and animation for each of a game's lines";

/// Autonomous actors perform your screenplay, with voices, faces and hands.
#[derive(Parser)]
#[command(name = "greenroom", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Watch a script in a window
    Play(WatchArgs),
    /// Watch and direct a script, in the director's overlay. With no script, it opens on a start screen
    #[command(mut_arg("script", |script| script.required(false).default_value(NO_SCRIPT).hide_default_value(true)))]
    Rehearse(WatchArgs),
    /// Record a video
    Record {
        #[command(flatten)]
        script: ScriptArgs,
        /// A .mp4, .webm, .mov or .gif file, or a folder for PNG frames
        #[arg(short, long)]
        output: PathBuf,
        #[command(flatten)]
        picture: PictureArgs,
        #[arg(long, default_value = "24")]
        fps: FrameRate,
        /// Start at this many seconds
        #[arg(long, default_value = "0", value_parser = seconds, value_name = "S")]
        from: f64,
        /// Stop before this many seconds
        #[arg(long, value_parser = seconds, value_name = "S")]
        to: Option<f64>,
        /// Add subtitles as a track that a player can turn on
        #[arg(long)]
        subtitle_track: bool,
        /// One of N equal shares of the film, counted from 1, for `join`
        #[arg(long, value_name = "I/N")]
        part: Option<Part>,
    },
    /// Make the parts that `record --part` made into one film
    Join {
        /// The parts in any order, or a folder of them
        #[arg(required = true)]
        parts: Vec<PathBuf>,
        /// A file of the same kind as the parts
        #[arg(short, long)]
        output: PathBuf,
    },
    /// Draw one frame
    Still {
        #[command(flatten)]
        script: ScriptArgs,
        /// The time in seconds
        #[arg(long, default_value = "0", value_parser = seconds, value_name = "S")]
        at: f64,
        /// A .png file
        #[arg(short, long)]
        output: PathBuf,
        #[command(flatten)]
        picture: PictureArgs,
    },
    /// Write the performance for another tool
    Export(ExportArgs),
    /// Write each line as sound, curves and an animation, for a game
    Batch(BatchArgs),
    /// Keep actors alive, and give them lines as JSON on standard input
    Live(LiveArgs),
    /// Fix a script's characters for every script in its folder, in greenroom.cast.ron
    Cast {
        #[command(flatten)]
        script: ScriptArgs,
        /// [default: everybody]
        #[arg(long, value_name = "NAME")]
        actor: Vec<String>,
    },
    /// Find mistakes in a script, and show how it was read
    Check {
        #[command(flatten)]
        script: ScriptArgs,
        #[arg(long)]
        json: bool,
    },
    /// Store how a script is read in NAME.reading.ron, for you to correct
    Read {
        #[command(flatten)]
        script: ScriptArgs,
        /// Read the scenes that have not changed too. Your corrections are kept
        #[arg(long)]
        again: bool,
    },
    /// Say why each actor did what it did
    Explain {
        #[command(flatten)]
        script: ScriptArgs,
        #[command(flatten)]
        place: PlaceArgs,
        #[arg(long, value_name = "NAME")]
        actor: Option<String>,
    },
    /// Give an actor a verdict or a note
    Direct(DirectArgs),
    /// Keep a take as it is, whatever is learned or taught later
    Accept {
        #[command(flatten)]
        script: ScriptArgs,
        /// Go back to the take that was accepted
        #[arg(long = "return")]
        go_back: bool,
    },
    /// Turn a directed script into rules that carry to other scripts
    Teach {
        #[command(flatten)]
        script: ScriptArgs,
        /// Teach the whole company, and not only the actors who were directed
        #[arg(long)]
        all: bool,
    },
    /// List, make and reset the actors of the company
    #[command(subcommand)]
    Actor(ActorCommand),
    /// Inspect, picture and build heads
    #[command(subcommand)]
    Head(HeadCommand),
    /// List the voices that can be cast
    Voices {
        #[arg(long)]
        json: bool,
        /// A folder of more knowledge, with voices of your own
        #[arg(long, value_name = "DIR")]
        knowledge: Vec<PathBuf>,
    },
    /// Say what is installed, what is missing, and how to mend it
    Doctor {
        /// Exit with status 1 if anything is missing or damaged
        #[arg(long)]
        strict: bool,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Man { folder: PathBuf },
}

#[derive(Args)]
pub struct SoundArgs {
    /// Samples a second of a sound file [default: 22050 for .wav, 44100 for .mp3 and .m4a]
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(u32).range(8_000..=192_000))]
    pub sample_rate: Option<u32>,
    /// The loudness of a sound file, from -40 to -14 [default: -18]
    #[arg(long, value_name = "LUFS", allow_negative_numbers = true, value_parser = loudness)]
    loudness: Option<f32>,
}

impl SoundArgs {
    pub fn format(&self) -> SoundFormat {
        SoundFormat { hertz: self.sample_rate, loudness: self.loudness.unwrap_or(SoundFormat::default().loudness) }
    }
}

#[derive(Args)]
pub struct PictureArgs {
    #[arg(long, default_value = "1280x720", value_parser = size)]
    size: (u32, u32),
    /// Burn subtitles into the picture
    #[arg(long)]
    subtitles: bool,
    /// What is behind the actors: set, transparent, or a colour such as "#00b140"
    #[arg(long, default_value = "set", value_parser = background)]
    background: Background,
}

impl PictureArgs {
    pub fn film(&self, quality: Option<Quality>) -> Film {
        Film {
            size: self.size,
            burn_subtitles: self.subtitles,
            background: self.background,
            quality,
            ..Film::default()
        }
    }
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct PlaceArgs {
    /// A line, counted from 1
    #[arg(long, value_name = "N")]
    line: Option<usize>,
    /// A wordless moment, by the number that `explain --line` gives those near a line
    #[arg(long, value_name = "N")]
    moment: Option<usize>,
}

impl PlaceArgs {
    pub fn place(&self) -> BeatNumber {
        self.line.map_or(BeatNumber::Moment(self.moment.unwrap_or(0)), BeatNumber::Line)
    }
}

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true)))]
pub struct DirectArgs {
    #[command(flatten)]
    pub script: ScriptArgs,
    #[command(flatten)]
    pub place: PlaceArgs,
    #[arg(long, value_name = "NAME")]
    pub actor: String,
    /// Keep this beat, and do more like it
    #[arg(long, group = "what")]
    pub like: bool,
    /// Change this beat, and do less like it
    #[arg(long, group = "what")]
    pub dislike: bool,
    /// A note in plain words: "angrier", "hide your fear", "whenever BEN lies, look away"
    #[arg(long, group = "what", value_name = "TEXT")]
    pub note: Option<String>,
    /// Remove this actor's direction for this beat, and what its likes and dislikes taught
    #[arg(long, group = "what")]
    pub clear: bool,
    /// Let the verdict be on this one of the beat's gestures, as `explain` names it
    #[arg(long, value_name = "NAME", conflicts_with_all = ["note", "clear"])]
    pub gesture: Option<String>,
    /// Let the whole company learn from the verdict
    #[arg(long, conflicts_with_all = ["note", "clear"])]
    pub all: bool,
    /// Let the note hold up to this line
    #[arg(long, value_name = "N", requires = "note")]
    pub until: Option<usize>,
    /// Let the note hold for the whole scene
    #[arg(long, requires = "note", conflicts_with = "until")]
    pub whole_scene: bool,
    /// The number of your answer, if the note raised a question
    #[arg(long, value_name = "N", requires = "note")]
    pub answer: Option<std::num::NonZeroUsize>,
}

#[derive(Subcommand)]
pub enum ActorCommand {
    /// List the company
    List,
    /// Make an actor, as a file for you to edit
    New { name: String },
    /// Make an actor from another, with its rules, repertoire and learning
    Copy { from: String, name: String },
    /// Forget what was learned from likes and dislikes
    Reset {
        /// One actor. With none, the whole company
        name: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum HeadCommand {
    /// Say what a head can do, what it lacks, and what that costs
    Inspect {
        /// A GLB, glTF or VRM file, or a stock actor's name
        file: PathBuf,
        /// A folder of more knowledge, such as names of morph targets
        #[arg(long, value_name = "DIR")]
        knowledge: Vec<PathBuf>,
    },
    /// Picture a head's expressions and visemes, or a figure's gestures
    Sheet {
        /// A GLB, glTF or VRM file, a stock actor's name, or a look such as '(age: 9, hair: bob)'
        head: PathBuf,
        /// With full, picture a whole figure's poses
        #[arg(long, default_value = "bust", value_name = "bust|full", value_parser = choice::<BodyForm>)]
        body: BodyForm,
        /// A .png file
        #[arg(short, long)]
        output: PathBuf,
        /// The size of each picture
        #[arg(long, default_value = "280x350", value_parser = size)]
        size: (u32, u32),
        #[arg(long)]
        no_labels: bool,
        #[command(flatten)]
        gestures: GestureArgs,
        /// A folder of more knowledge, such as gestures of your own
        #[arg(long, value_name = "DIR")]
        knowledge: Vec<PathBuf>,
        #[arg(long)]
        quality: Option<Quality>,
    },
    /// Build a head from a look. What is not given is drawn from the seed
    New {
        /// A .glb file
        #[arg(short, long)]
        output: PathBuf,
        /// A stock actor's name, a .ron file, or a look such as '(skin: 0.7, eyes: "#54789a")'
        #[arg(long)]
        look: Option<String>,
        #[arg(long)]
        seed: Option<u64>,
        /// In years
        #[arg(long, value_parser = clap::value_parser!(u8).range(1..=120))]
        age: Option<u8>,
        #[arg(long, value_parser = choice::<Sex>)]
        sex: Option<Sex>,
        #[arg(long, value_parser = choice::<Hair>)]
        hair: Option<Hair>,
        #[arg(long, value_parser = choice::<Beard>)]
        beard: Option<Beard>,
        #[arg(long, value_parser = choice::<Glasses>)]
        glasses: Option<Glasses>,
        #[arg(long, value_parser = choice::<Clothes>)]
        clothes: Option<Clothes>,
        /// With full, build the whole figure
        #[arg(long, default_value = "bust", value_name = "bust|full", value_parser = choice::<BodyForm>)]
        body: BodyForm,
        /// A folder of more knowledge, such as outfits of your own
        #[arg(long, value_name = "DIR")]
        knowledge: Vec<PathBuf>,
    },
}

#[derive(Args)]
#[command(group = ArgGroup::new("gesturing"))]
pub struct GestureArgs {
    /// Picture these gestures, or these kinds of gesture such as `emblems`, or with no names all of them
    #[arg(long, value_name = "NAME,…", num_args = 0..=1, value_delimiter = ',', group = "gesturing")]
    pub gestures: Option<Vec<String>>,
    /// Picture one gesture, and the path of its hand, under each of the eight extremes of Effort
    #[arg(long, value_name = "GESTURE", group = "gesturing")]
    pub efforts: Option<String>,
    /// The pictures of each gesture, through its movement [default: 1, at its stroke]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16), requires = "gesturing")]
    pub frames: Option<u32>,
    /// Degrees that the camera is round to the figure's left [default: -20]
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(i16).range(-180..=180))]
    #[arg(allow_negative_numbers = true, requires = "gesturing")]
    pub angle: Option<i16>,
    /// standing, sitting, at_table or lying [default: standing]
    #[arg(long, value_parser = choice::<Bearing>, requires = "gesturing")]
    pub bearing: Option<Bearing>,
}

pub fn choice<T: std::str::FromStr + strum::VariantArray + std::fmt::Display>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| crate::vocabulary::suggestion(text, T::VARIANTS))
}

fn background(text: &str) -> Result<Background, String> {
    match text.trim().to_lowercase().as_str() {
        "set" => Ok(Background::Set),
        "transparent" => Ok(Background::Transparent),
        // A shell takes an unquoted # for a comment, so it may be left out.
        colour => Colour::try_from(format!("#{}", colour.trim_start_matches('#')))
            .map(Background::Plain)
            .map_err(|_| "give set, transparent, or a colour as \"#rrggbb\"".to_owned()),
    }
}

fn seconds(text: &str) -> Result<f64, String> {
    text.trim_end_matches('s')
        .parse()
        .ok()
        .filter(|seconds| (0.0..1e9).contains(seconds))
        .ok_or("give seconds from 0, such as 2.5".to_owned())
}

fn loudness(text: &str) -> Result<f32, String> {
    let lufs = text.parse().ok().filter(|lufs| (-40.0..=-14.0).contains(lufs));
    lufs.ok_or("give LUFS from -40 to -14, such as -23".to_owned())
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (16..=SIZE_LIMIT).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or(format!("give a size such as 1280x720, with sides from 16 to {SIZE_LIMIT}"))
}
