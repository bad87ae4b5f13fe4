//! The emotions of one appraisal (Ortony, Clore and Collins), and how personality tempers them.

use super::Persona;
use crate::knowledge::{Impact, Knowledge};
use crate::vocabulary::{Emotion, Feelings, Role, Trait};

/// How much another's conduct matters to somebody whom it is not aimed at.
const BYSTANDER_CONCERN: f32 = 0.7;
/// What is left of an event's and of a deed's own emotion once the two have fused.
const FUSED_EVENT_LEFT: f32 = 0.5;
const FUSED_DEED_LEFT: f32 = 0.4;
/// Another's verdict on one's conduct counts for this much of one's own.
const VERDICT_WEIGHT: f32 = 0.5;
const SELF_JUDGEMENT: f32 = 0.7;
/// Below this liking, another's bad luck is welcome.
const DISLIKED_BELOW: f32 = -0.1;
/// How much the fortunes of somebody neither liked nor disliked matter.
const FELLOW_FEELING: f32 = 0.4;
/// How far an act's appeal sways somebody indifferent, and somebody set against it.
const USUAL_SWAY: f32 = 0.5;
const LEAST_SWAY: f32 = 0.1;
/// The share of anger at a far superior that turns to fear.
const ANGER_TO_FEAR: f32 = 0.6;
// What a trait or the other's status, at its height, adds to or takes from a feeling.
const NEUROTIC_GAIN: f32 = 0.35;
const EXTRAVERT_GAIN: f32 = 0.3;
const AGREEABLE_RESTRAINT: f32 = 0.45;
const STATUS_RESTRAINT: f32 = 0.4;

/// How much the appraiser likes each party, from −1 to 1.
#[derive(Default, Clone, Copy)]
pub struct Likings {
    pub agent: f32,
    pub target: f32,
}

pub fn emotions_of(impact: &Impact, role: Role, likings: Likings) -> Feelings {
    let mut feelings = Feelings::default();
    let mut feel =
        |degree: f32, good: Emotion, bad: Emotion| feelings.stir(if degree > 0.0 { good } else { bad }, degree.abs());
    let (own_fortune, other_fortune, liking) = match role {
        Role::Speaker => (impact.for_agent, impact.for_target, likings.target),
        Role::Addressee => (impact.for_target, impact.for_agent, likings.agent),
        Role::Bystander if impact.for_target.abs() > impact.for_agent.abs() => (0.0, impact.for_target, likings.target),
        Role::Bystander => (0.0, impact.for_agent, likings.agent),
    };
    let (own_conduct, other_conduct) = match role {
        Role::Speaker => (impact.conduct, impact.verdict),
        Role::Addressee => (impact.verdict, impact.conduct),
        Role::Bystander => (0.0, impact.conduct * BYSTANDER_CONCERN),
    };

    // Where an event and a deed agree, they fuse into a compound emotion, and leave less of themselves.
    let fused = |deed: f32| own_fortune.signum() * (own_fortune * deed).max(0.0).sqrt();
    let with_own = fused(own_conduct);
    let with_other = fused(other_conduct);
    let event_left = if with_own == 0.0 && with_other == 0.0 { 1.0 } else { FUSED_EVENT_LEFT };
    let deed_left = if with_other == 0.0 { 1.0 } else { FUSED_DEED_LEFT };
    let own_weight = if role == Role::Speaker { 1.0 } else { VERDICT_WEIGHT };
    feel(with_own * own_weight, Emotion::Gratification, Emotion::Remorse);
    feel(with_other, Emotion::Gratitude, Emotion::Anger);
    feel(own_fortune * event_left, Emotion::Joy, Emotion::Distress);
    feel(own_conduct * SELF_JUDGEMENT, Emotion::Pride, Emotion::Shame);
    feel(other_conduct * deed_left, Emotion::Admiration, Emotion::Reproach);

    let means_to_hurt = role == Role::Speaker && other_fortune < 0.0;
    if liking < DISLIKED_BELOW {
        feel(other_fortune * (FELLOW_FEELING - liking).min(1.0), Emotion::Resentment, Emotion::Gloating);
    } else if !means_to_hurt {
        feel(other_fortune * (FELLOW_FEELING + liking).min(1.0), Emotion::HappyFor, Emotion::Pity);
    }
    if role == Role::Addressee {
        let sway = (USUAL_SWAY + likings.agent * impact.appeal.signum()).clamp(LEAST_SWAY, 1.0);
        feel(impact.appeal * sway, Emotion::Love, Emotion::Hate);
    }
    feelings
}

/// The neurotic feel bad things more and the extravert good ones. Anger at a superior turns partly to fear.
pub fn tempered(mut feelings: Feelings, persona: &Persona, other_status: f32, knowledge: &Knowledge) -> Feelings {
    let lean = |factor| persona.traits.lean(factor);
    feelings.stir(Emotion::Fear, feelings.get(Emotion::Anger) * other_status.max(0.0) * ANGER_TO_FEAR);
    feelings.scale(|emotion| {
        let mood = knowledge.emotion(emotion).mood;
        let gain = if mood.pleasure() < 0.0 {
            NEUROTIC_GAIN * lean(Trait::Neuroticism)
        } else {
            EXTRAVERT_GAIN * lean(Trait::Extraversion)
        };
        let restrained = 1.0 - AGREEABLE_RESTRAINT * lean(Trait::Agreeableness) - STATUS_RESTRAINT * other_status;
        (1.0 + gain) * if mood.is_hostile() { restrained } else { 1.0 }
    });
    feelings
}
