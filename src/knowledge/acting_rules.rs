//! An actor's craft: emotion memory, acting rules, and the repertoire of parameterised actions.

use super::{Consumption, Dependency, Fact, Knowledge, Sense, Tool};
use crate::vocabulary::{
    Act, AgeGroup, Desire, Display, Effort, Feelings, Hour, Kin, Millis, Place, Prosody, Role, Sex, Sight, Stimulus,
    Theme, Traits, Weights, named,
};
use serde::{Deserialize, Serialize};

macro_rules! situation_for_rules {
    ($($(#[$doc:meta])* $field:ident: $kind:ty,)*) => {
        /// The situation that a rule is written for. A list means "any of"; what is left out does not matter.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Condition {
            $($(#[$doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $kind,)*
        }
    };
}

situation_for_rules! {
    role: Vec<Role>,
    acts: Vec<Act>,
    stimulus: Vec<Stimulus>,
    /// Acting rules only: emotion memory is consulted before there is an intention.
    intentions: Vec<Desire>,
    /// Felt at least this strongly.
    feels: Feelings,
    /// Above 0.5, at least this high; below, at most.
    traits: Traits,
    /// Towards the other party. Above 0, at least this; below, at most.
    liking: Option<f32>,
    /// The other party's, as `liking`: above 0 they stand higher.
    status: Option<f32>,
    kin: Vec<Kin>,
    theme: Vec<Theme>,
    place: Vec<Place>,
    time: Vec<Hour>,
    age: Vec<AgeGroup>,
    sex: Vec<Sex>,
    /// The scene's, as `traits`.
    tension: Option<f32>,
    /// The same person has lately done the same at least this many times before.
    repeats: Option<u32>,
    /// The speaker is lying, or the listener believes so.
    lie: Option<bool>,
    /// Members of the company, for a rule that is taught to some only.
    actors: Vec<String>,
}

named! {
    /// The parts of a condition.
    Attribute {
        Role, Acts, Actors, Stimulus, Intentions, Feels, Traits, Liking, Status, Kin, Theme, Place, Time, Age, Sex,
        Tension, Repeats, Lie,
    }
}

/// How far a rule lies from a situation that wholly misses this one attribute.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchingWeight {
    pub attribute: Attribute,
    pub weight: f32,
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Emotion memory: what such a situation makes one feel at once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    pub id: String,
    pub when: Condition,
    pub feels: Feelings,
    /// Displays that no OCC emotion brings: `surprise`, `confusion`, `interest`, `disgust`, `pain`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shows: Weights<Display>,
    /// From 0 to 1: how far it is preferred to other memories that fit as well.
    #[serde(default, skip_serializing_if = "is_default")]
    pub favour: f32,
}

/// An acting rule: what to do in such a situation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub when: Condition,
    /// The plan: actions in order.
    pub does: Vec<String>,
    /// How the plan is carried out, and how a line is said with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub manner: Effort,
    #[serde(default, skip_serializing_if = "is_default")]
    pub voice: Prosody,
    /// From 0 to 1: how far it is preferred to other rules that fit as well.
    #[serde(default, skip_serializing_if = "is_default")]
    pub favour: f32,
}

impl Rule {
    /// A rule with no condition and no manner of its own.
    pub fn plain(id: &str, does: Vec<String>) -> Self {
        let id = id.to_owned();
        Self { id, when: Condition::default(), does, manner: Effort::default(), voice: Prosody::default(), favour: 0.0 }
    }
}

named! {
    /// How an action comes across, in five pairs of opposites. A director's taste is learned in these terms.
    Quality { Warm, Cold, Big, Small, Toward, Away, Quick, Slow, Playful, Earnest }
}

named! {
    /// What must hold for an action: somebody to aim at, a third person, an object, not speaking, speaking, or
    /// somebody who may be courted.
    Need { Target, Other, Object, Silence, Speech, Romance }
}

named! {
    /// What ends an action before its steps are over, or makes it fail.
    Signal { LineEnds, TargetLeaves, TargetLooksAway, TargetLooksBack, ObjectChanges, ObjectTaken }
}

/// One movement of an action: exactly one of `play`, `look` and `show`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// A clip.
    pub play: Option<String>,
    pub look: Option<Sight>,
    pub show: Option<Display>,
    /// Seconds from the action's start.
    pub at: f32,
    /// Seconds. Unless given, a clip lasts its own length, and a look or display 1.5.
    pub hold: Option<f32>,
    /// 1 unless given.
    pub size: Option<f32>,
}

impl Step {
    pub const USUAL_HOLD_SECONDS: f32 = 1.5;
}

/// A parameterised action (PAR). What it leaves out, it inherits from its parent.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    pub name: String,
    pub parent: Option<String>,
    /// In the third person, with `{target}` and `{object}`: "glares at {target}".
    pub says: String,
    /// Each replaces its opposite among the parent's.
    pub qualities: Vec<Quality>,
    /// The desires that it serves (up to 1) and offends (down to −1). The personality filter reads these.
    pub serves: Weights<Desire>,
    /// Applicability.
    pub needs: Vec<Need>,
    /// Applicability on the set: what must hold already.
    pub given: Vec<Fact>,
    /// Preparation: what the actor first brings about, by other actions.
    pub requires: Vec<Fact>,
    /// Whether the planner may use it in preparing for another.
    pub prepares: bool,
    /// What holds afterwards.
    pub effects: Vec<Fact>,
    /// Seconds from its start to its effects. A move takes as long as the way is.
    pub takes: f32,
    pub consumes: Option<Consumption>,
    /// The pose in which it holds its object.
    pub uses: Option<String>,
    /// What the other hand works on the object with. It comes out of a pocket, unless one is in hand.
    pub tool: Option<Tool>,
    /// The pose in which it lays hands on its target, its object or the furniture.
    pub touch: Option<String>,
    /// Its movement of the head says something, so it is made larger and slower where an action line asks for it.
    pub is_a_sign: bool,
    /// The action that takes its place for a thing that is too big to be worth picking up.
    pub where_it_lies: Option<String>,
    /// Metres that its object flies, if it is let go of and not set down: 0 drops it.
    pub throws: Option<f32>,
    /// The action that finishes it, as a bottle is put down after pouring.
    pub then: Option<String>,
    /// It only suggests what the script says, so the sentence is captioned too.
    pub captioned: bool,
    /// How the others perceive it.
    pub seen_as: Vec<Dependency>,
    /// Preparation: where the eyes must be first. The actor turns there if they are not.
    pub facing: Option<Sight>,
    /// When the script or the director asks for it, somebody on their feet turns their whole body from the target.
    pub turns_away: bool,
    /// Termination.
    pub until: Vec<Signal>,
    /// Failure, and the action that then takes over.
    pub fails: Vec<Signal>,
    pub otherwise: Option<String>,
    pub manner: Effort,
    /// A display put on over what is felt, which leaks briefly first. `neutral` is a poker face.
    pub mask: Option<Display>,
    /// What the hands do, and what they do in its place where the way of sitting or standing does not suit it.
    pub gesture: Option<String>,
    pub gestures_instead: Vec<String>,
    /// An action with no steps is only a family for others.
    pub steps: Vec<Step>,
    /// Its ancestors, nearest first.
    #[serde(skip)]
    pub families: Vec<String>,
    /// It is being done only for the sake of the next.
    #[serde(skip)]
    pub is_preparation: bool,
}

impl Action {
    pub const LONGEST_SECONDS: f32 = 30.0;

    /// How long its steps take.
    pub fn length(&self, effort: Effort, knowledge: &Knowledge) -> Millis {
        let end_of = |step: &Step| {
            let clip = step.play.as_ref().and_then(|clip| knowledge.clip(clip));
            step.at + step.hold.or(clip.map(|clip| clip.length)).unwrap_or(Step::USUAL_HOLD_SECONDS)
        };
        let seconds = self.steps.iter().map(end_of).fold(0.0, f32::max);
        Millis::from_seconds(seconds.min(Self::LONGEST_SECONDS) * effort.slowness())
    }

    /// Its movements alone, for when there is nothing to do it with.
    pub fn mimed(self) -> Self {
        Self {
            given: Vec::new(),
            requires: Vec::new(),
            effects: Vec::new(),
            consumes: None,
            tool: None,
            then: None,
            ..self
        }
    }

    pub(super) fn inherit(&mut self, parent: &Self) {
        fn or_else<T: Default + PartialEq + Clone>(own: &mut T, parents: &T) {
            if is_default(own) {
                own.clone_from(parents);
            }
        }
        let pair = |quality: &Quality| *quality as usize / 2;
        let unopposed: Vec<_> =
            parent.qualities.iter().filter(|q| self.qualities.iter().all(|own| pair(own) != pair(q))).collect();
        self.qualities.extend(unopposed);
        self.serves = self.serves.or(&parent.serves);
        self.families.push(parent.name.clone());
        or_else(&mut self.says, &parent.says);
        or_else(&mut self.needs, &parent.needs);
        or_else(&mut self.given, &parent.given);
        or_else(&mut self.requires, &parent.requires);
        or_else(&mut self.effects, &parent.effects);
        or_else(&mut self.takes, &parent.takes);
        or_else(&mut self.consumes, &parent.consumes);
        or_else(&mut self.uses, &parent.uses);
        or_else(&mut self.tool, &parent.tool);
        or_else(&mut self.touch, &parent.touch);
        or_else(&mut self.throws, &parent.throws);
        or_else(&mut self.then, &parent.then);
        or_else(&mut self.seen_as, &parent.seen_as);
        or_else(&mut self.facing, &parent.facing);
        or_else(&mut self.until, &parent.until);
        or_else(&mut self.fails, &parent.fails);
        or_else(&mut self.otherwise, &parent.otherwise);
        or_else(&mut self.manner, &parent.manner);
        or_else(&mut self.mask, &parent.mask);
        or_else(&mut self.gesture, &parent.gesture);
        or_else(&mut self.gestures_instead, &parent.gestures_instead);
        or_else(&mut self.captioned, &parent.captioned);
        or_else(&mut self.turns_away, &parent.turns_away);
        or_else(&mut self.steps, &parent.steps);
    }
}

/// A member of the company, apart from any role.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Actor")]
pub struct CompanyActor {
    pub name: String,
    pub about: String,
    pub personality: Traits,
    /// Strengths from 0 to 1. Those left out follow from the personality.
    pub desires: Weights<Desire>,
    /// From −1 (shows little) to 1 (shows everything), on top of what extraversion gives.
    pub expressiveness: f32,
    pub effort: Effort,
    /// Actions, families and gestures that are not in this actor's repertoire.
    pub never: Vec<String>,
    pub senses: Vec<Sense>,
    pub memories: Vec<Memory>,
    pub rules: Vec<Rule>,
    /// Rules of deliberation of its own, in the rule language.
    pub thinks: String,
}
