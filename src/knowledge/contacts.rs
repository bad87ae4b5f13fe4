//! Deeds that are put together: a verb gives the stroke, and a noun the part of somebody on which it is made.

use super::{Knowledge, Meaning, PropPose, TouchPose, lists};
use serde::{Deserialize, Serialize};

/// The stroke of a verb that no other lists.
const USUAL_STROKE: &str = "work";
/// Rounds a second of a prop that a stroke moves to and fro.
const STROKING_RATE: f32 = 1.6;

/// A way to bring a hand, a foot or a held thing to bear.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stroke {
    pub name: String,
    /// In their plain form, parted by spaces.
    pub verbs: String,
    /// The action that makes it on another person, if that is not done by hand.
    pub on_a_person: Option<String>,
    /// The actions that make it on furniture or a thing where it lies, and with a thing in hand.
    pub on_furniture: String,
    pub with_a_thing: Option<String>,
    /// The action for when it is made on nothing, or on the ground.
    pub alone: Option<String>,
    /// Where it is made on somebody, if the script does not say.
    pub usual_part: String,
    /// "His arm" is somebody else's, where it might be the subject's own.
    pub is_for_others: bool,
    /// It can be made on one's own skin. Any other stroke only moves a limb ("throws a leg over"), or clothes.
    pub touches_oneself: bool,
    /// A thing that it takes somewhere stays there, or is poured out there.
    pub leaves_things: bool,
    pub pours: bool,
    /// Somebody whom it takes somewhere goes there.
    pub leads: bool,
    /// What it conveys, when it is made on somebody.
    pub means: Meaning,
    /// These take the place of a touch pose's own.
    pub curl: Option<f32>,
    pub points: bool,
    pub pumps: (f32, f32, f32),
    pub winds: (f32, f32, f32),
    pub reaction: Option<String>,
    pub drives_back: bool,
    pub lasts: Option<f32>,
}

/// A part of somebody, with the clothes that cover it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BodyPart {
    pub name: String,
    /// In the singular, parted by spaces.
    pub words: String,
    /// The touch pose for another's, and the action for one's own.
    pub touch: String,
    pub own: Option<String>,
    /// The prop poses in which a thing is held to another's, and to one's own.
    pub held_to_another: String,
    pub held_to_own: String,
    /// A thing that is put there is out of sight.
    pub hides_things: bool,
    /// A thing that is put there has been given.
    pub takes_things: bool,
    /// One's own can be the means of a deed: "lays a palm on the door". It then has its own `stroke`, or the verb's.
    pub is_a_means: bool,
    pub stroke: Option<String>,
}

/// How one deed is done, where its action leaves that open.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Contact {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// What the object is worked on with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}

impl Stroke {
    /// Whether its verbs mean a touch when their object is a person, and no part of one.
    pub fn is_made_on_people(&self) -> bool {
        self.touches_oneself || self.leads || self.is_for_others && !self.leaves_things
    }
}

impl Knowledge {
    pub fn stroke(&self, name: &str) -> Option<&Stroke> {
        self.strokes.iter().find(|stroke| stroke.name == name)
    }

    pub fn usual_stroke(&self) -> Option<&Stroke> {
        self.stroke(USUAL_STROKE)
    }

    pub fn stroke_of(&self, verb: &str) -> Option<&Stroke> {
        self.strokes.iter().rfind(|stroke| lists(&stroke.verbs, verb))
    }

    pub fn body_part(&self, name: &str) -> Option<&BodyPart> {
        self.body_parts.iter().find(|part| part.name == name)
    }

    pub fn body_part_called(&self, noun: &str) -> Option<&BodyPart> {
        let listing = |noun: &str| self.body_parts.iter().rfind(|part| lists(&part.words, noun));
        listing(noun).or_else(|| listing(&self.lexicon.singular(noun)?))
    }

    /// The touch pose of a name or, for a contact on somebody, that of the part with the stroke laid over it.
    pub fn touch_pose_for(&self, name: &str, contact: Option<&Contact>) -> Option<TouchPose> {
        let Some(part) = contact.and_then(|contact| self.body_part(contact.part.as_ref()?)) else {
            return self.touch_pose(name).cloned();
        };
        let mut pose = self.touch_pose(&part.touch)?.clone();
        let Some(stroke) = contact.and_then(|contact| self.stroke(contact.stroke.as_ref()?)) else { return Some(pose) };
        for hand in &mut pose.hands {
            hand.curl = stroke.curl.unwrap_or(hand.curl);
            hand.points = stroke.points;
        }
        if stroke.winds != Default::default() {
            pose.hands.truncate(1);
        }
        Some(TouchPose {
            pumps: stroke.pumps,
            winds: stroke.winds,
            reaction: stroke.reaction.clone(),
            drives_back: stroke.drives_back,
            lasts: stroke.lasts.unwrap_or(pose.lasts),
            ..pose
        })
    }

    /// The same for a prop's pose. `is_on_another` says whose the contact's part is.
    pub fn prop_pose_for(&self, name: &str, contact: Option<&Contact>, is_on_another: bool) -> Option<PropPose> {
        let part = contact.and_then(|contact| self.body_part(contact.part.as_ref()?));
        let name = part.map_or(name, |part| if is_on_another { &part.held_to_another } else { &part.held_to_own });
        let pose = self.prop_pose(name)?.clone();
        Some(match contact.and_then(|contact| self.stroke(contact.stroke.as_ref()?)) {
            Some(stroke) => PropPose { strokes: stroke.pumps, rate: STROKING_RATE, ..pose },
            None => pose,
        })
    }
}
