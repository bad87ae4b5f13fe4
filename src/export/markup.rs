//! BML 1.0, and the XML timeline.

use crate::take::{AWAY, Cue, Take};
use crate::vocabulary::{Display, *};

/// Text for an attribute or an element. XML cannot hold most control characters at all.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn cues<'a>(take: &'a Take, actor: Option<&'a str>) -> impl Iterator<Item = &'a Cue> {
    take.cues.iter().filter(move |cue| actor.is_none_or(|actor| cue.actor == actor))
}

/// One block. With several characters, each behaviour names its own.
pub fn bml(take: &Take, actor: Option<&str>) -> String {
    let who = |name: &str| format!(" characterId=\"{}\"", escaped(name));
    let own = |name: &str| if actor.is_some() { String::new() } else { who(name) };
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<bml xmlns=\"http://www.bml-initiative.org/bml/bml-1.0\" xmlns:gr=\"urn:greenroom:bml\" id=\"take\"{}>\n",
        actor.map(who).unwrap_or_default()
    );
    for line in take.lines.iter().filter(|line| actor.is_none_or(|actor| line.read.speaker == actor)) {
        let words = line
            .read
            .text
            .split(' ')
            .enumerate()
            .map(|(index, word)| format!("<sync id=\"w{}\"/>{}", index + 1, escaped(word)));
        let words = words.collect::<Vec<_>>().join(" ");
        text += &format!(
            "  <speech id=\"line{}\"{} start=\"{}\"><text>{words}</text></speech>\n",
            line.read.line,
            own(&line.read.speaker),
            line.start.seconds()
        );
    }
    for (index, cue) in cues(take, actor).enumerate() {
        let (name, amount) = (escaped(&cue.name()), cue.strength.min(1.0));
        let (element, attributes) = match cue.channel() {
            Channel::Speech | Channel::Camera => continue,
            Channel::Gaze if cue.name() == AWAY => {
                let (left, up) = cue.aside;
                let direction = if up.abs() > left.abs() {
                    ["DOWN", "UP"][usize::from(up > 0.0)]
                } else {
                    ["RIGHT", "LEFT"][usize::from(left > 0.0)]
                };
                (
                    "gaze",
                    format!(
                        "target=\"{}\" offsetAngle=\"{:.0}\" offsetDirection=\"{direction}\"",
                        escaped(cue.other.as_deref().unwrap_or("camera")),
                        left.hypot(up)
                    ),
                )
            }
            Channel::Gaze => ("gaze", format!("target=\"{name}\"")),
            Channel::Head if name.contains("nod") || name.contains("accent") => {
                ("head", format!("lexeme=\"NOD\" amount=\"{amount}\""))
            }
            Channel::Head if name.contains("shake") => ("head", format!("lexeme=\"SHAKE\" amount=\"{amount}\"")),
            Channel::Face if cue.name().parse::<Display>().is_ok() => {
                ("faceLexeme", format!("lexeme=\"{}\" amount=\"{amount}\"", name.to_uppercase()))
            }
            // The core standard has no words for the other clips.
            channel => ("gr:clip", format!("channel=\"{channel}\" name=\"{name}\" amount=\"{amount}\"")),
        };
        text += &format!(
            "  <{element} id=\"cue{}\"{} {attributes} start=\"{}\" end=\"{}\"/>\n",
            index + 1,
            own(&cue.actor),
            cue.start.seconds(),
            cue.end.seconds()
        );
    }
    text + "</bml>\n"
}

pub fn timeline(take: &Take, actor: Option<&str>) -> String {
    let times = |start: Millis, end: Millis| format!("start=\"{}\" end=\"{}\"", start.seconds(), end.seconds());
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<timeline title=\"{}\" duration=\"{}\">\n",
        escaped(&take.title),
        take.duration.seconds()
    );
    for scene in &take.scenes {
        text += &format!(
            "  <scene number=\"{}\" heading=\"{}\" {}/>\n",
            scene.scene,
            escaped(&scene.heading),
            times(scene.start, scene.end)
        );
    }
    for performer in take.cast.iter().filter(|performer| actor.is_none_or(|actor| performer.name == actor)) {
        text += &format!("  <actor name=\"{}\">\n", escaped(&performer.name));
        for line in take.lines.iter().filter(|line| line.read.speaker == performer.name) {
            text += &format!(
                "    <speech line=\"{}\" {}>{}</speech>\n",
                line.read.line,
                times(line.start, line.end),
                escaped(&line.read.text)
            );
        }
        for cue in cues(take, Some(&performer.name)).filter(|cue| cue.channel() != Channel::Speech) {
            text += &format!(
                "    <animation channel=\"{}\" name=\"{}\" strength=\"{}\" {}/>\n",
                cue.channel(),
                escaped(&cue.name()),
                cue.strength,
                times(cue.start, cue.end)
            );
        }
        text += "  </actor>\n";
    }
    text + "</timeline>\n"
}
