//! Infers the analysis record, and what each character wants.

use super::annotation::CharacterAnnotation;
use super::{Aim, Moment, SceneReading};
use crate::knowledge::{Knowledge, tokens};
use crate::vocabulary::{Act, Analysis, Circumstances, Place, Theme, Weights, normalised};

/// `earlier` is the scene before, which a heading such as "LATER" continues.
pub fn circumstances(
    written: Analysis,
    scene: &SceneReading,
    earlier: Option<Circumstances>,
    knowledge: &Knowledge,
) -> Circumstances {
    let words = tokens(&scene.heading);
    let settings: Vec<_> =
        knowledge.matchers.settings.find(&words).iter().map(|hit| &knowledge.settings[hit.entry]).collect();
    let outside = words.first().is_some_and(|word| word.text == "ext");
    let is_open = |place: &Place| matches!(place, Place::Street | Place::Outdoors | Place::Shore);
    let mut places = settings.iter().filter_map(|setting| setting.place);
    let place = match words.first().map(|word| word.text.as_str()) {
        _ if outside => places.rfind(is_open).or(Some(Place::Outdoors)),
        Some("int") => places.rfind(|place| !is_open(place)),
        _ => places.next_back().or(earlier.map(|earlier| earlier.place)),
    };
    let time = settings.iter().filter_map(|setting| setting.time).next_back().or(earlier.map(|earlier| earlier.time));
    let lines: Vec<&Moment> = scene.moments.iter().filter(|moment| moment.line().is_some()).collect();
    let marked = knowledge
        .themes
        .iter()
        .filter(|lore| lore.share > 0.0)
        .map(|lore| (lore.theme, share(&lines, &lore.acts) / lore.share));
    let theme =
        marked.collect::<Weights<Theme>>().above(1.0).strongest().filter(|_| lines.len() > 2).map(|(theme, _)| theme);
    let theme = written.theme.or(theme).unwrap_or_default();
    Circumstances {
        theme,
        place: written.place.or(place).unwrap_or_default(),
        time: written.time.or(time).unwrap_or_default(),
        style: written.style.unwrap_or_default(),
        stance: written.stance.unwrap_or(knowledge.theme(theme).stance),
    }
}

fn share(lines: &[&Moment], acts: &[Act]) -> f32 {
    lines.iter().flat_map(|line| acts.iter().map(|act| line.acts.get(*act))).sum::<f32>() / lines.len().max(1) as f32
}

/// The objective that a writer's own words describe, or whose first tactic is the desire that they name.
pub fn objective_in(text: &str, knowledge: &Knowledge) -> Option<usize> {
    let by_name = knowledge.objectives.iter().position(|objective| normalised(&objective.name) == normalised(text));
    let by_words = || knowledge.matchers.objectives.find(&tokens(text)).first().map(|hit| hit.entry);
    let by_desire = || {
        let desire = normalised(text).replace(' ', "_").parse().ok()?;
        knowledge.objectives.iter().position(|objective| objective.tactics.first() == Some(&desire))
    };
    by_name.or_else(by_words).or_else(by_desire)
}

/// `wants` and `obstacle` are what the writer gave.
pub fn aim(
    name: &str,
    wants: Option<usize>,
    obstacle: Option<&String>,
    read: &CharacterAnnotation,
    scene: &SceneReading,
    knowledge: &Knowledge,
) -> Aim {
    // Below this share of a character's lines, no objective is marked enough to replace the default.
    const LEAST_SHARE: f32 = 0.2;
    let own: Vec<&Moment> =
        scene.moments.iter().filter(|moment| moment.line().is_some() && moment.agents[0] == name).collect();
    let marked =
        knowledge.objectives.iter().enumerate().skip(1).map(|(index, objective)| (index, share(&own, &objective.acts)));
    let inferred = marked.collect::<Weights<usize>>().above(LEAST_SHARE).strongest().map_or(0, |(index, _)| index);
    let objective = wants.or_else(|| objective_in(read.wants.as_ref()?, knowledge)).unwrap_or(inferred);
    let others = || scene.company.iter().filter(|other| *other != name);
    let spoken_to = |other: &&String| own.iter().filter(|line| line.targets.contains(other)).count();
    let is_named = |other: &&String| {
        obstacle.is_some_and(|text| {
            format!(" {} ", normalised(text).replace("'s", "")).contains(&format!(" {} ", normalised(other)))
        })
    };
    let opponent = others().find(is_named).or(others().rev().max_by_key(spoken_to)).cloned();
    let usual = || knowledge.objectives[objective].obstacle.replace("{other}", opponent.as_deref().unwrap_or("nobody"));
    Aim {
        objective,
        obstacle: obstacle.cloned().unwrap_or_else(usual),
        written: wants.is_some() || obstacle.is_some(),
        opponent,
        fears: read.fears,
        hides: read.hides,
        standing: read.feels.clamped(),
    }
}
