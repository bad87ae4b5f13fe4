//! The figures of docs/performance.md. Run it with `scripts/bench [SECTION…]`.

#[path = "../../tests/greenroom/action_marking.rs"]
mod action_marking;
mod actions;
mod addressing;
mod building;
mod drawing;
#[path = "../../tests/greenroom/labelled_scenes.rs"]
mod labelled_scenes;
mod living;
mod note_checks;
mod notes;
mod posing;
mod reading;
mod reference;
mod rehearsing;
mod release;
mod scratch;
mod small_material;
mod speech;
mod staging;
mod taste;
mod understanding;
mod voices;
mod watching;

use anyhow::{Result, ensure};
use scratch::Scratch;

type Section = (&'static str, fn(&Scratch) -> Result<()>);

const SECTIONS: [Section; 22] = [
    ("record", drawing::record),
    ("draw", drawing::draw),
    ("crowd", drawing::crowd),
    ("play", watching::play),
    ("bodies", posing::run),
    ("people", building::run),
    ("rehearse", rehearsing::run),
    ("voices", voices::run),
    ("reading", reading::run),
    ("scenes", understanding::run),
    ("actions", actions::run),
    ("staging", staging::run),
    ("notes", notes::run),
    ("taste", taste::run),
    ("live", living::run),
    ("latency", living::latency),
    ("synthesis", reference::run),
    ("speech", speech::run),
    ("parts", speech::parts),
    ("long", drawing::long),
    ("release", release::run),
    ("fit-addressing", addressing::refit),
];
/// These run only when they are named.
const ON_REQUEST: [&str; 7] = ["latency", "release", "synthesis", "speech", "parts", "long", "fit-addressing"];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let names = SECTIONS.map(|(name, _)| name);
    ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the sections are {}", names.join(", "));
    let scratch = Scratch::new()?;
    for (name, run) in SECTIONS {
        if wanted.iter().any(|wanted| wanted == name) || wanted.is_empty() && !ON_REQUEST.contains(&name) {
            println!("\n{name}");
            run(&scratch)?;
        }
    }
    Ok(())
}
