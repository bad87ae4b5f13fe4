//! What is known of a scene while it is read: who is there, and what is on the set.

use super::{Happening, Moment, SceneReading};
use crate::knowledge::Knowledge;
use crate::script::Prop;
use crate::storage::Problem;
use std::collections::BTreeSet;

/// The scene as far as it has been read.
#[derive(Default)]
pub(super) struct Progress {
    pub scene: SceneReading,
    pub away: BTreeSet<String>,
    pub seen: BTreeSet<String>,
    /// Everybody who speaks in the scene.
    pub expected: Vec<String>,
    /// The speakers so far, in order.
    pub speakers: Vec<String>,
    /// Whom a pronoun most likely means.
    pub subject: Vec<String>,
    pub last_object: Option<String>,
    pub warnings: Vec<Problem>,
}

impl Progress {
    pub fn present(&self) -> Vec<String> {
        let yet_to_appear = self.expected.iter().filter(|name| !self.scene.company.contains(name));
        self.scene.company.iter().chain(yet_to_appear).filter(|name| !self.away.contains(*name)).cloned().collect()
    }

    pub fn join(&mut self, name: &String) -> bool {
        let new = !self.scene.company.contains(name);
        self.scene.company.extend(new.then(|| name.clone()));
        new
    }

    /// Somebody is seen to be there.
    pub fn notice(&mut self, name: &String) {
        self.join(name);
        self.seen.insert(name.clone());
    }

    /// Puts an object on the set, and returns its name there: "the camera" is the trick camera, if that is what there is.
    pub fn place(&mut self, object: &str, knowledge: &Knowledge) -> String {
        let is_it = |prop: &&Prop| prop.object == object || prop.object.ends_with(&format!("_{object}"));
        let name = self.scene.props.iter().find(is_it).map(|prop| prop.object.clone()).unwrap_or_else(|| {
            let object = knowledge.object(object).map_or(object, |known| &known.name).to_owned();
            self.scene.props.push_mut(Prop { object, ..Prop::default() }).object.clone()
        });
        self.last_object.insert(name).clone()
    }

    pub fn hand(&mut self, object: &str, holder: Option<&String>) {
        let unheld = self.scene.props.iter_mut().filter(|prop| prop.object == object && prop.holder.is_none());
        unheld.for_each(|prop| prop.holder = holder.cloned());
    }

    pub fn add(&mut self, mut moment: Moment) {
        match moment.kind {
            Happening::Enter => {
                for name in moment.agents.clone() {
                    let unseen = !self.seen.contains(&name);
                    self.notice(&name);
                    if !self.away.remove(&name) && unseen {
                        self.scene.latecomers.insert(name);
                    }
                }
            }
            Happening::Exit => {
                moment.agents.retain(|name| !self.away.contains(name));
                moment.agents.iter().for_each(|name| self.notice(name));
                self.away.extend(moment.agents.iter().cloned());
            }
            Happening::Line(_) => {}
            _ => {
                let had_agents = !moment.agents.is_empty();
                moment.agents.retain(|name| !self.away.contains(name));
                moment.targets.retain(|name| !self.away.contains(name));
                moment.agents.iter().chain(&moment.targets).for_each(|name| self.notice(name));
                if had_agents && moment.agents.is_empty() && matches!(moment.kind, Happening::Deed) {
                    return;
                }
            }
        }
        if moment.line().is_none() {
            let alike = |other: &&Moment| other.anchor.speaker.is_empty() && other.anchor.text == moment.anchor.text;
            moment.anchor.occurrence = self.scene.moments.iter().filter(alike).count() as u32;
        }
        self.scene.moments.push(moment);
    }
}
