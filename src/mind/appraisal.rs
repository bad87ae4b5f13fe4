//! Cognitive emotions, by OCC appraisal: events against goals, deeds against standards, and things against likes.

use super::beliefs::Span;
use super::deliberation::Intentions;
use super::emotions::{Expectation, Stirring};
use super::inference::revise;
use super::occ::{Likings, emotions_of, tempered};
use super::{
    Beliefs, Desires, Emotions, Focus, People, Persona, Relations, SharedKnowledge, ShownFace, Situation, Standpoint,
};
use crate::knowledge::{Impact, MemoryKind};
use crate::reading::Happening;
use crate::vocabulary::{Act, Display, Emotion, Feelings, Role, Stimulus, Term, Trait, spaced};
use bevy::ecs::query::QueryData;
use bevy::prelude::{Query, Res};

/// Appraisal adds to what memory has already stirred, so it counts for less than its full degree.
const APPRAISAL_FORCE: f32 = 0.5;
/// What is at stake where the desire touched is at its weakest.
const LEAST_STAKE: f32 = 0.5;
const OBJECT_APPEAL: f32 = 0.3;
const SURPRISE_SHOWN: f32 = 0.6;
/// The anger that comes with an old grudge, for each part of resentment.
const GRUDGE_ANGER: f32 = 0.5;
/// How far a deed moves the liking of a bystander, and how much conduct counts in that beside appeal.
const BYSTANDER_SWAY: f32 = 0.3;
const CONDUCT_IN_LIKING: f32 = 0.5;

/// A fact that the director gives strikes once, and after that only rankles.
const NEW_FACT_FORCE: f32 = 0.8;
const KNOWN_FACT_FORCE: f32 = 0.2;
const FACT_IN_LIKING: f32 = 2.0;

/// What a lie that is seen through counts for, as a deed and as an event.
const LIE_CONDUCT: f32 = -0.7;
const LIE_FOR_TARGET: f32 = -0.3;
/// The share of that blame which the most conscientious liar takes.
const LIAR_SELF_BLAME: f32 = 0.6;

const FACE_FORCE: f32 = 0.45;
const AGREEABLE_EMPATHY: f32 = 0.5;
/// A display tells of an emotion that shows it more strongly than this.
const TELLING_DISPLAY: f32 = 0.5;
/// What a hostile face counts for, as an event and as a deed.
const GLARE_FOR_TARGET: f32 = 0.4;
const GLARE_CONDUCT: f32 = 0.2;

const PROSPECT_BEATS: u32 = 6;
const PROSPECT_FORCE: f32 = 0.6;
const OUTCOME_FORCE: f32 = 0.9;
/// The share of a hope or fear that its outcome takes away.
const SETTLED_SHARE: f32 = 0.7;
/// An event confirms a prospect if their desirabilities, multiplied, are above this.
const CONFIRMS_ABOVE: f32 = 0.1;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Appraiser {
    persona: &'static Persona,
    desires: &'static Desires,
    intentions: &'static Intentions,
    relations: &'static mut Relations,
    beliefs: &'static mut Beliefs,
    focus: &'static mut Focus,
    emotions: &'static mut Emotions,
}

pub fn appraise(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    people: People,
    mut actors: Query<Appraiser>,
) {
    for actor in &mut actors {
        let AppraiserItem { persona, desires, intentions, mut relations, mut beliefs, mut focus, mut emotions } = actor;
        let Some(experience) = focus.fresh(situation.now) else { continue };
        let mut stirring = Stirring { emotions: &mut emotions, experience, knowledge: &knowledge };
        stirring.take_given_facts(&mut beliefs, &mut relations);
        let standpoint = Standpoint {
            felt: &stirring.emotions.felt,
            urges: &desires.urges(),
            traits: &persona.traits,
            intention: intentions.committed,
        };
        revise(knowledge.thoughts_of(&persona.actor.name), &standpoint, &mut beliefs, &mut stirring.experience.why);
        if !stirring.experience.is_noticed() {
            continue;
        }
        let impact = stirring.impact_on(persona);
        stirring.appraise(&impact, persona, desires, &relations);
        if stirring.experience.role != Role::Speaker {
            stirring.answer_the_doer(&impact, &mut relations);
        }
        stirring.settle_prospects(&impact);
        stirring.raise_prospect(&impact);
        stirring.read_face(&people, persona, &relations);
    }
}

impl Stirring<'_> {
    fn take_given_facts(&mut self, beliefs: &mut Beliefs, relations: &mut Relations) {
        for (who, act) in self.experience.guidance.facts.clone() {
            let known = self.knowledge.act(act);
            let term = Term::of("speak", &[&who, &act, &"self"]);
            self.experience.why.beliefs.push((term.to_string(), 1.0));
            let is_news = !beliefs.is_lasting(MemoryKind::Episodic, term.clone());
            beliefs.hold(MemoryKind::Episodic, term, 1.0, Span::Lasting);
            if is_news {
                relations.remember(&who, FACT_IN_LIKING * (known.impact.conduct + known.impact.appeal));
            }
            let feelings = emotions_of(&known.impact, Role::Addressee, Likings::default());
            let force = if is_news { NEW_FACT_FORCE } else { KNOWN_FACT_FORCE };
            self.feel(&feelings, force, &format!("knowing that {who} {} them", known.verb));
        }
    }

    /// The moment's impact, as this actor sees it.
    fn impact_on(&self, persona: &Persona) -> Impact {
        let experience = &*self.experience;
        let is_own = experience.role == Role::Speaker;
        let mut impact = experience.impact(self.knowledge).clone();
        if experience.role == Role::Addressee && impact.for_target == 0.0 && experience.act != Act::Ask {
            impact.for_target = experience.news(self.knowledge);
        }
        if experience.lie && is_own {
            impact.conduct = LIE_CONDUCT * (persona.traits.level(Trait::Conscientiousness) * LIAR_SELF_BLAME);
            impact.for_target = impact.for_target.min(0.0);
        } else if experience.lie {
            impact.conduct = LIE_CONDUCT;
            impact.for_target = impact.for_target.min(LIE_FOR_TARGET);
        } else if is_own && impact.for_target < 0.0 {
            // Whoever means to hurt does not, for now, hold it against themselves.
            impact.conduct = impact.conduct.max(0.0);
        }
        impact
    }

    fn appraise(&mut self, impact: &Impact, persona: &Persona, desires: &Desires, relations: &Relations) {
        let experience = &*self.experience;
        let liking = |names: &[String]| names.first().map_or(0.0, |name| relations.with(Some(name)).liking);
        let likings = Likings { agent: liking(&experience.moment.agents), target: liking(&experience.moment.targets) };
        let other_status = relations.with(experience.other_name()).status;
        let mut felt = tempered(emotions_of(impact, experience.role, likings), persona, other_status, self.knowledge);
        if let Some(object) = experience.object_name().and_then(|name| self.knowledge.object(name)) {
            let emotion = if object.appeal > 0.0 { Emotion::Love } else { Emotion::Hate };
            felt.stir(emotion, object.appeal.abs() * OBJECT_APPEAL);
        }
        let stake = impact.touches.map_or(1.0, |desire| LEAST_STAKE + desires.strength(experience.fitting(desire)));
        self.come_to_feel(&felt, APPRAISAL_FORCE * stake * experience.force, "appraisal");
    }

    /// An old grudge flares, news surprises, and the doer is liked more or less from now on.
    fn answer_the_doer(&mut self, impact: &Impact, relations: &mut Relations) {
        if let Some(grudge) = self.experience.other_name().and_then(|other| self.emotions.old_scores.remove(other)) {
            let feelings = Feelings::from([(Emotion::Resentment, grudge), (Emotion::Anger, GRUDGE_ANGER * grudge)]);
            self.feel(&feelings, 1.0, "an old grudge");
        }
        let experience = &*self.experience;
        let news = if experience.repeats == 0 { (experience.force - 1.0).max(0.0) } else { 0.0 };
        let surprise = impact.surprise * SURPRISE_SHOWN * experience.force.min(1.0) + news;
        self.emotions.startle.stir(Display::Surprise, surprise);
        let sway = if experience.role == Role::Addressee { 1.0 } else { BYSTANDER_SWAY };
        for agent in &experience.moment.agents {
            relations.remember(agent, sway * (impact.appeal + CONDUCT_IN_LIKING * impact.conduct) * experience.force);
        }
    }

    /// The other party's face is news of their fortunes or, if it is hostile, a mild attack.
    fn read_face(&mut self, people: &People, persona: &Persona, relations: &Relations) {
        let other = self.experience.other.as_ref().and_then(|other| people.get(other.entity));
        let Some(other) = other.filter(|other| !other.is_unseen) else { return };
        let ShownFace { display, strength } = *other.face;
        let emotions = self.knowledge.emotions.iter();
        let likeliest = emotions.max_by(|a, b| a.displays.get(display).total_cmp(&b.displays.get(display)));
        let Some(likeliest) = likeliest.filter(|known| known.displays.get(display) > TELLING_DISPLAY) else { return };

        let bond = relations.with(Some(&other.persona.name));
        let likings = Likings { agent: bond.liking, target: 0.0 };
        let degree = likeliest.mood.pleasure().signum() * strength * strength;
        let feelings = if likeliest.mood.is_hostile() {
            let glare =
                Impact { for_target: GLARE_FOR_TARGET * degree, conduct: GLARE_CONDUCT * degree, ..Impact::default() };
            emotions_of(&glare, Role::Addressee, likings)
        } else if self.experience.harm_done(self.knowledge) > 0.0 {
            // Whoever means to hurt is not moved by the hurt.
            return;
        } else {
            emotions_of(&Impact { for_agent: degree, ..Impact::default() }, Role::Bystander, likings)
        };
        let empathy = FACE_FORCE * (1.0 + AGREEABLE_EMPATHY * persona.traits.lean(Trait::Agreeableness));
        let cause = format!("the {display} on {}'s face", other.persona.name);
        self.feel(&tempered(feelings, persona, bond.status, self.knowledge), empathy, &cause);
    }

    /// Hope and fear become satisfaction, disappointment, fear confirmed or relief.
    fn settle_prospects(&mut self, impact: &Impact) {
        for mut open in std::mem::take(&mut self.emotions.expectations) {
            let Some(outcome) = self.outcome_of(&open, impact) else {
                open.beats_left -= 1;
                if open.beats_left > 0 {
                    self.emotions.expectations.push(open);
                }
                continue;
            };
            let desirability = open.prospect.desirability;
            let settled = Feelings::from([(hope_or_fear(desirability), -SETTLED_SHARE), (outcome, desirability.abs())]);
            self.feel(&settled, OUTCOME_FORCE, &format!("{} settles a prospect", spaced(&open.source)));
        }
    }

    fn outcome_of(&self, open: &Expectation, impact: &Impact) -> Option<Emotion> {
        let moment = &self.experience.moment;
        let is_event = self.experience.stimulus == Stimulus::Event;
        let is_its_event = is_event && moment.object.as_ref() == Some(&open.source);
        if !is_its_event && !moment.agents.contains(&open.source) {
            return None;
        }
        let befalls = is_event && impact.for_target * open.prospect.desirability > CONFIRMS_ABOVE;
        let is_hope = open.prospect.desirability > 0.0;
        if befalls || open.prospect.confirmed_by.contains(&self.experience.act) {
            Some(if is_hope { Emotion::Satisfaction } else { Emotion::FearConfirmed })
        } else if matches!(moment.kind, Happening::Exit) || open.prospect.ended_by.contains(&self.experience.act) {
            Some(if is_hope { Emotion::Disappointment } else { Emotion::Relief })
        } else {
            None
        }
    }

    fn raise_prospect(&mut self, impact: &Impact) {
        let Some(prospect) = impact.prospect.as_ref().filter(|prospect| prospect.of == self.experience.role) else {
            return;
        };
        let Some(source) = self.experience.other_name().or(self.experience.object_name()).cloned() else { return };
        let raised = Feelings::only(hope_or_fear(prospect.desirability), prospect.desirability.abs());
        self.come_to_feel(&raised, PROSPECT_FORCE * self.experience.force, "a prospect");
        let expectations = &mut self.emotions.expectations;
        expectations.retain(|open| open.source != source || open.prospect.desirability * prospect.desirability < 0.0);
        expectations.push(Expectation { source, prospect: prospect.clone(), beats_left: PROSPECT_BEATS });
    }
}

fn hope_or_fear(desirability: f32) -> Emotion {
    if desirability > 0.0 { Emotion::Hope } else { Emotion::Fear }
}
