//! Sets the scene for a score, and checks the names in it.

use super::Reading;
use crate::knowledge::Knowledge;
use crate::script::{Conduct, Prop, Score, Script, VIEWER};
use crate::vocabulary::{same_name, suggestion};

pub fn read(score: &Score, script: &Script, knowledge: &Knowledge, reading: &mut Reading) {
    let scene = &mut reading.scenes[0];
    scene.company = reading.cast.iter().map(|part| part.name.clone()).collect();
    scene.unseen.clear();
    for behaviour in &score.behaviours {
        let mut warn =
            |message, advice| reading.warnings.push(script.source.problem(behaviour.span.clone(), message, advice));
        match &behaviour.conduct {
            Conduct::Play(clips, _) => {
                for (name, _) in clips.iter().filter(|(name, _)| knowledge.clip(name).is_none()) {
                    let advice = suggestion(name, knowledge.clips.iter().map(|clip| &clip.name));
                    warn(format!("a bust cannot play the lexeme `{}`", name.to_uppercase()), advice);
                }
            }
            Conduct::Look(target, _) => match knowledge.object(target) {
                _ if scene.company.iter().map(String::as_str).chain(VIEWER).any(|name| same_name(name, target)) => {}
                Some(object) if scene.props.iter().any(|prop| prop.object == object.name) => {}
                Some(object) => scene.props.push(Prop { object: object.name.clone(), ..Prop::default() }),
                None => warn(
                    format!("there is no `{target}` on the set, so the actor looks aside"),
                    "name a character, an object of the library, or the camera".to_owned(),
                ),
            },
            Conduct::Say(_) | Conduct::Wait(_) => {}
        }
    }
}
