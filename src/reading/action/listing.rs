//! A scene's deeds, as `check` lists them.

use super::actions;
use crate::knowledge::{Contact, Fact, Knowledge, Meaning, Need, kind_of};
use crate::reading::{Happening, Moment, Reading, SceneReading};
use crate::vocabulary::Sight;
use serde::Serialize;

/// Something that an action line or a parenthetical has a character do.
#[derive(Debug, Clone, Serialize)]
pub struct Deed {
    pub scene: usize,
    /// The number of the last line before it, or 0.
    pub after: usize,
    pub actor: String,
    pub does: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The furniture or the prop at which it is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    #[serde(flatten)]
    pub contact: Option<Contact>,
    /// The sentence that tells of it, or the line that it goes with.
    pub text: String,
}

impl Reading {
    pub fn deeds(&self, knowledge: &Knowledge) -> Vec<Deed> {
        let mut deeds = Vec::new();
        let mut after = 0;
        for scene in &self.scenes {
            for moment in &scene.moments {
                for (does, action) in done_in(moment, scene, knowledge) {
                    let needs =
                        |need| knowledge.repertoire.get(action).is_some_and(|action| action.needs.contains(&need));
                    let is_aimed = [actions::LOOK_AT, actions::APPROACH, actions::POINT].contains(&action);
                    // A line's object may be only something that it mentions.
                    let is_at_scenery = action == actions::LOOK_AT && moment.meaning.looks == Some(Sight::Away);
                    let has_object = needs(Need::Object)
                        || actions::HANDLINGS.contains(&action)
                        || [actions::POINT, actions::CROSS].contains(&action)
                        || is_at_scenery
                        || moment.line().is_none();
                    let object = moment.object.as_deref().filter(|_| has_object).map(|name| kind_of(name).to_owned());
                    let hands_over = |fact: &Fact| matches!(fact, Fact::TargetHolds | Fact::TargetWears);
                    let has_target =
                        knowledge.repertoire.get(action).is_some_and(|it| it.effects.iter().any(hands_over))
                            || object.is_none() && (is_aimed || needs(Need::Target) || does == actions::LOOK_AT);
                    for actor in &moment.agents {
                        let others = moment.targets.iter().chain(&moment.agents);
                        deeds.push(Deed {
                            scene: scene.number,
                            after,
                            actor: actor.clone(),
                            does: does.to_owned(),
                            object: object.clone(),
                            to: others.into_iter().find(|other| has_target && *other != actor).cloned(),
                            at: moment.place.as_ref().map(|place| place.name().to_owned()),
                            contact: moment.contact.clone(),
                            text: moment.text.clone(),
                        });
                    }
                }
                after = moment.line().map_or(after, |line| line.speech.number);
            }
        }
        deeds
    }
}

/// What each deed of a moment is called, and the action that plays it.
fn done_in<'a>(moment: &'a Moment, scene: &SceneReading, knowledge: &'a Knowledge) -> Vec<(&'a str, &'a str)> {
    let named = |meaning: &'a Meaning| {
        let action = meaning.does.as_ref()?;
        // A prop may only have been mentioned: "looks up from his phone".
        let is_scenery = |object: &String| scene.props.iter().all(|prop| prop.object != *object);
        let is_at_scenery = moment.object.as_ref().is_some_and(is_scenery);
        let mut names = knowledge.deed_names.iter().filter(|name| is_at_scenery || !name.at_scenery);
        let name =
            names.rfind(|name| name.actions.contains(action) && name.act.is_none_or(|act| meaning.act == Some(act)));
        Some((name.map_or(action, |name| &name.name).as_str(), action.as_str()))
    };
    match &moment.kind {
        Happening::Enter => vec![("enter", "")],
        Happening::Exit => vec![("exit", "")],
        Happening::Event(_) => Vec::new(),
        Happening::Deed => named(&moment.meaning).into_iter().collect(),
        Happening::Line(line) => {
            let turns = line.turns.iter().map(|(_, meaning)| meaning);
            [&moment.meaning].into_iter().chain(turns).filter_map(named).collect()
        }
    }
}
