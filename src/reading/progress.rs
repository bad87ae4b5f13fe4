//! What is known of a scene while it is read: who is there, and what is on the set.

use super::action::Discourse;
use super::{Happening, Moment, SceneReading, Told};
use crate::knowledge::{Knowledge, kind_of};
use crate::script::{Presence, Prop};
use crate::storage::Problem;
use std::collections::{BTreeMap, BTreeSet};

/// Deeds put no more things than this on one set.
const PROP_LIMIT: usize = 64;

/// The scene as far as it has been read.
#[derive(Default)]
pub(super) struct Progress {
    pub scene: SceneReading,
    pub away: BTreeSet<String>,
    pub seen: BTreeSet<String>,
    /// Those who have been taken to be there, though the script has not shown them.
    presumed: BTreeSet<String>,
    /// Everybody who speaks in the scene.
    pub expected: Vec<String>,
    /// The speakers so far, in order.
    pub speakers: Vec<String>,
    pub discourse: Discourse,
    /// How many wordless moments each text has anchored.
    occurrences: BTreeMap<String, u32>,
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

    /// Whether the script has shown somebody to be there, and not had them leave.
    pub fn is_there(&self, name: &String) -> bool {
        self.seen.contains(name) && !self.away.contains(name) && !self.presumed.contains(name)
    }

    /// Somebody is about to be given a part in a moment by guesswork, which an entrance of theirs will undo.
    pub fn presume(&mut self, name: &String) {
        if !self.seen.contains(name) {
            self.presumed.insert(name.clone());
        }
    }

    pub fn confirm(&mut self, name: &String) {
        self.presumed.remove(name);
    }

    pub fn has_room_for(&self, object: &str) -> bool {
        self.scene.props.len() < PROP_LIMIT || self.scene.props.iter().any(|prop| prop.object == object)
    }

    /// Puts an object on the set, and returns its name there: "the camera" is the trick camera, if that is what there is.
    pub fn place(&mut self, object: &str, knowledge: &Knowledge) -> String {
        let is_it = |prop: &&Prop| prop.object == object || prop.object.ends_with(&format!("_{object}"));
        self.scene.props.iter().find(is_it).map(|prop| prop.object.clone()).unwrap_or_else(|| {
            let known = knowledge.object(object).filter(|_| kind_of(object) == object);
            let object = known.map_or(object, |known| &known.name).to_owned();
            self.scene.props.push_mut(Prop { object, ..Prop::default() }).object.clone()
        })
    }

    pub fn hand(&mut self, object: &str, holder: Option<&String>) {
        let unheld = self.scene.props.iter_mut().filter(|prop| prop.object == object && prop.holder.is_none());
        unheld.for_each(|prop| prop.holder = holder.cloned());
    }

    /// Notes a sentence of action, before any moment that comes of it.
    pub fn tell(&mut self, text: String) {
        self.scene.told.push(Told { text, before_moment: self.scene.moments.len() });
    }

    pub fn add(&mut self, mut moment: Moment) {
        match &moment.kind {
            Happening::Enter => {
                for name in &moment.agents {
                    self.enter(name);
                }
            }
            Happening::Exit => {
                moment.agents.retain(|name| !self.away.contains(name));
                if moment.agents.is_empty() {
                    return;
                }
                for name in &moment.agents {
                    self.notice(name);
                    self.confirm(name);
                    self.away.insert(name.clone());
                }
            }
            Happening::Line(line) => {
                if line.speech.presence == Presence::OnScreen {
                    self.confirm(&line.speech.speaker);
                }
            }
            Happening::Deed | Happening::Event(_) => {
                let had_agents = !moment.agents.is_empty();
                moment.agents.retain(|name| !self.away.contains(name));
                moment.targets.retain(|name| !self.away.contains(name));
                if had_agents && moment.agents.is_empty() && matches!(moment.kind, Happening::Deed) {
                    return;
                }
                for name in moment.agents.iter().chain(&moment.targets) {
                    self.notice(name);
                }
            }
        }
        if moment.line().is_none() {
            let earlier = self.occurrences.entry(moment.anchor.text.clone()).or_default();
            moment.anchor.occurrence = *earlier;
            *earlier += 1;
        }
        self.scene.moments.push(moment);
    }

    /// Lets go of all that only grows, but for the latest few of what is looked back on.
    pub fn forget(&mut self, kept: usize) {
        fn keep_last<T>(list: &mut Vec<T>, count: usize) {
            list.drain(..list.len().saturating_sub(count));
        }
        keep_last(&mut self.speakers, kept);
        keep_last(&mut self.discourse.arrived, kept);
        self.occurrences.clear();
        self.warnings.clear();
        self.scene.told.clear();
        self.scene.unplayed.clear();
        self.scene.film_notes.clear();
    }

    /// Whoever enters, and has not left, was not there before.
    fn enter(&mut self, name: &String) {
        let was_presumed = self.presumed.remove(name);
        if was_presumed {
            for earlier in self.scene.moments.iter_mut().filter(|moment| moment.line().is_none()) {
                earlier.agents.retain(|agent| agent != name);
                earlier.targets.retain(|target| target != name);
            }
        }
        if !self.away.remove(name) && (was_presumed || !self.seen.contains(name)) {
            self.scene.latecomers.insert(name.clone());
        }
        self.notice(name);
    }
}
