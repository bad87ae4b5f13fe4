//! Who takes after whom.

use super::people::People;
use crate::script::Script;

/// The birth of somebody with no age, in years before the story.
const USUAL_BIRTH_YEARS: f32 = -35.0;

/// A character, and the older relatives by blood whom it looks like.
pub struct Descent {
    pub name: String,
    pub elders: Vec<String>,
}

impl People {
    /// From the eldest down, so that a likeness is had before it is handed on.
    pub fn elders_by_blood(&self, script: &Script) -> Vec<Descent> {
        let birth = |name: &str| self.timeline.birth(name, 0).unwrap_or(USUAL_BIRTH_YEARS);
        let mut names: Vec<&str> = script.cast.iter().map(|(name, _)| name.as_str()).collect();
        names.sort_by(|a, b| birth(a).total_cmp(&birth(b)));
        let mut descents = Vec::new();
        for (place, name) in names.iter().enumerate() {
            let mut parents = Vec::new();
            let mut others = Vec::new();
            for tie in self.ties.iter().filter(|tie| tie.by_blood && (tie.name == *name || tie.other == *name)) {
                let relative = if tie.name == *name { &tie.other } else { &tie.name };
                if names[..place].contains(&relative.as_str()) {
                    let list = if tie.is_parenthood() { &mut parents } else { &mut others };
                    list.push(relative.clone());
                }
            }
            let elders = if parents.is_empty() { others } else { parents };
            if !elders.is_empty() {
                descents.push(Descent { name: (*name).to_owned(), elders });
            }
        }
        descents
    }

    /// The ancestry and skin that the script gives a child are its elders' too, where it gives them none.
    pub fn share_ancestry(&mut self, descents: &[Descent], script: &Script) {
        for Descent { name, elders } in descents.iter().rev() {
            let written = script.cast.iter().find(|(own, _)| own == name).map(|(_, written)| written.look.clone());
            let stated = written.unwrap_or_default().or(&self.portraits[name].look);
            for elder in elders {
                let look = &mut self.portraits.entry(elder.clone()).or_default().look;
                if look.ancestry.is_none() && look.skin.is_none() {
                    look.ancestry.clone_from(&stated.ancestry);
                    look.skin = stated.skin;
                }
            }
        }
    }
}
