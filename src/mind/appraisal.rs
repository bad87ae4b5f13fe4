//! Cognitive emotions, by OCC appraisal: events against goals, deeds against standards, and things against likes.

use super::beliefs::Span;
use super::deliberation::{Intentions, revise};
use super::emotions::Expectation;
use super::experience::{Experience, Focus};
use super::*;
use crate::knowledge::{Impact, MemoryKind};
use crate::reading::Happening;
use crate::vocabulary::{Display, *};
use Emotion::*;

/// Appraisal adds to what memory has already stirred, so it counts for less than its full degree.
const WEIGHT: f32 = 0.5;
const FACE_WEIGHT: f32 = 0.45;
const PROSPECT_BEATS: u32 = 6;
/// What a lie that is seen through counts for, as a deed.
const LIE_CONDUCT: f32 = -0.7;

type Appraiser<'a> =
    (&'a Persona, &'a Desires, &'a Intentions, &'a mut Relations, &'a mut Beliefs, &'a mut Focus, &'a mut Emotions);

pub fn appraise(situation: Res<Situation>, lore: Res<Lore>, mut actors: Query<Appraiser>) {
    for (persona, desires, intentions, mut relations, mut beliefs, mut focus, mut emotions) in &mut actors {
        let Some(experience) = focus.fresh(situation.now) else { continue };
        for (who, act) in experience.guidance.facts.clone() {
            let (impact, term) = (&lore.act(act).impact, Term::of("speak", &[&who, &act, &"self"]));
            experience.why.beliefs.push((term.to_string(), 1.0));
            // It strikes once, and after that only rankles.
            let is_news = !beliefs.is_lasting(MemoryKind::Episodic, term.clone());
            beliefs.hold(MemoryKind::Episodic, term, 1.0, Span::Lasting);
            if is_news {
                relations.remember(&who, 2.0 * (impact.conduct + impact.appeal));
            }
            emotions.feel(
                &occ(impact, Role::Addressee, 0.0, 0.0),
                if is_news { 0.8 } else { 0.2 },
                &format!("knowing that {who} {} them", lore.act(act).verb),
                experience,
                &lore,
            );
        }
        let standpoint = Standpoint {
            felt: &emotions.felt,
            urges: &desires.urges(),
            traits: &persona.traits,
            intention: intentions.committed,
        };
        revise(lore.thoughts_of(&persona.actor.name), &standpoint, &mut beliefs, &mut experience.why);
        if experience.force == 0.0 {
            continue;
        }
        let mut impact = experience.impact(&lore).clone();
        if experience.role == Role::Addressee && impact.for_target == 0.0 && experience.act != Act::Ask {
            impact.for_target = experience.news(&lore);
        }
        if experience.lie {
            impact.conduct = LIE_CONDUCT
                * if experience.role == Role::Speaker {
                    persona.traits.level(Trait::Conscientiousness) * 0.6
                } else {
                    1.0
                };
            impact.for_target = impact.for_target.min(if experience.role == Role::Speaker { 0.0 } else { -0.3 });
        } else if experience.role == Role::Speaker && impact.for_target < 0.0 {
            // Whoever means to hurt does not, for now, hold it against themselves.
            impact.conduct = impact.conduct.max(0.0);
        }
        let liking = |names: &[String]| names.first().map_or(0.0, |name| relations.with(Some(name)).liking);
        let feelings =
            occ(&impact, experience.role, liking(&experience.moment.agents), liking(&experience.moment.targets));
        let stake = impact.touches.map_or(1.0, |desire| 0.5 + desires.strength(experience.fitting(desire)));
        let mut felt = tempered(feelings, persona, relations.with(experience.other.as_ref()).status, &lore);
        let appeal = experience.object.as_ref().and_then(|name| lore.object(name)).map_or(0.0, |object| object.appeal);
        felt.stir(if appeal > 0.0 { Love } else { Hate }, appeal.abs() * 0.3);
        emotions.feel(&felt, WEIGHT * stake * experience.force, "appraisal", experience, &lore);
        if experience.role != Role::Speaker {
            let score = experience.other.as_ref().and_then(|other| emotions.old_scores.remove(other)).unwrap_or(0.0);
            emotions.feel(
                &[(Resentment, score), (Anger, 0.5 * score)].into_iter().collect(),
                1.0,
                "an old grudge",
                experience,
                &lore,
            );
            let news = (experience.force - 1.0).max(0.0) * f32::from(experience.repeats == 0);
            emotions.startle.stir(Display::Surprise, impact.surprise * 0.6 * experience.force.min(1.0) + news);
            let share = if experience.role == Role::Addressee { 1.0 } else { 0.3 };
            experience.moment.agents.iter().for_each(|agent| {
                relations.remember(agent, share * (impact.appeal + 0.5 * impact.conduct) * experience.force)
            });
        }
        settle_prospects(&impact, experience, &mut emotions, &lore);
        read_face(&situation, persona, &relations, experience, &mut emotions, &lore);
    }
}

/// The other party's face is news of their fortunes or, if it is hostile, a mild attack.
fn read_face(
    situation: &Situation,
    persona: &Persona,
    relations: &Relations,
    experience: &mut Experience,
    emotions: &mut Emotions,
    lore: &Lore,
) {
    let seen = experience.other.as_ref().filter(|other| !situation.unseen.contains(*other));
    let Some((other, &(display, strength))) = seen.and_then(|other| situation.faces.get_key_value(other)) else {
        return;
    };
    let likeliest = lore.emotions.iter().max_by(|a, b| a.displays.get(display).total_cmp(&b.displays.get(display)));
    let Some(Mood(pleasure, _, dominance)) =
        likeliest.filter(|lore| lore.displays.get(display) > 0.5).map(|lore| lore.mood)
    else {
        return;
    };
    let (bond, degree) = (relations.with(Some(other)), pleasure.signum() * strength * strength);
    let feelings = if pleasure < 0.0 && dominance > 0.0 {
        occ(
            &Impact { for_target: 0.4 * degree, conduct: 0.2 * degree, ..Impact::default() },
            Role::Addressee,
            bond.liking,
            0.0,
        )
    } else if experience.harm_done(lore) > 0.0 {
        // Whoever means to hurt is not moved by the hurt.
        return;
    } else {
        occ(&Impact { for_agent: degree, ..Impact::default() }, Role::Bystander, bond.liking, 0.0)
    };
    let empathy = FACE_WEIGHT * (1.0 + 0.5 * persona.traits.lean(Trait::Agreeableness));
    emotions.feel(
        &tempered(feelings, persona, bond.status, lore),
        empathy,
        &format!("the {display} on {other}'s face"),
        experience,
        lore,
    );
}

/// The emotions of one appraisal. `agent` and `target` are how much the appraiser likes each.
fn occ(impact: &Impact, role: Role, agent: f32, target: f32) -> Feelings {
    let mut feelings = Feelings::default();
    let mut signed =
        |degree: f32, good: Emotion, bad: Emotion| feelings.stir(if degree > 0.0 { good } else { bad }, degree.abs());
    let (own, other_fortune, liking) = match role {
        Role::Speaker => (impact.for_agent, impact.for_target, target),
        Role::Addressee => (impact.for_target, impact.for_agent, agent),
        Role::Bystander if impact.for_target.abs() > impact.for_agent.abs() => (0.0, impact.for_target, target),
        Role::Bystander => (0.0, impact.for_agent, agent),
    };
    let (own_conduct, other_conduct) = match role {
        Role::Speaker => (impact.conduct, impact.verdict),
        Role::Addressee => (impact.verdict, impact.conduct),
        Role::Bystander => (0.0, impact.conduct * 0.7),
    };
    // Where an event and a deed agree, they fuse into a compound emotion, and leave less of themselves.
    let fused = |deed: f32| if own * deed > 0.0 { own.signum() * (own * deed).sqrt() } else { 0.0 };
    let (with_own, with_other) = (fused(own_conduct), fused(other_conduct));
    signed(with_own * if role == Role::Speaker { 1.0 } else { 0.5 }, Gratification, Remorse);
    signed(with_other, Gratitude, Anger);
    signed(own * if with_own == 0.0 && with_other == 0.0 { 1.0 } else { 0.5 }, Joy, Distress);
    signed(own_conduct * 0.7, Pride, Shame);
    signed(other_conduct * if with_other == 0.0 { 1.0 } else { 0.4 }, Admiration, Reproach);
    let means_it = role == Role::Speaker && other_fortune < 0.0;
    match (liking < -0.1, means_it) {
        (true, _) => signed(other_fortune * (0.4 - liking).min(1.0), Resentment, Gloating),
        (false, false) => signed(other_fortune * (0.4 + liking).min(1.0), HappyFor, Pity),
        (false, true) => {}
    }
    if role == Role::Addressee {
        signed(impact.appeal * (0.5 + agent * impact.appeal.signum()).clamp(0.1, 1.0), Love, Hate);
    }
    feelings
}

/// The neurotic feel bad things more and the extravert good ones. Anger at a superior turns partly to fear.
fn tempered(mut feelings: Feelings, persona: &Persona, other_status: f32, lore: &Lore) -> Feelings {
    let lean = |factor| persona.traits.lean(factor);
    feelings.stir(Fear, feelings.get(Anger) * other_status.max(0.0) * 0.6);
    feelings.scale(|emotion| {
        let mood = lore.emotion(emotion).mood;
        let hostile = mood.pleasure() < 0.0 && mood.dominance() > 0.0;
        let by_valence =
            if mood.pleasure() < 0.0 { 0.35 * lean(Trait::Neuroticism) } else { 0.3 * lean(Trait::Extraversion) };
        (1.0 + by_valence) * if hostile { 1.0 - 0.45 * lean(Trait::Agreeableness) - 0.4 * other_status } else { 1.0 }
    });
    feelings
}

/// Hope and fear become satisfaction, disappointment, fear confirmed or relief.
fn settle_prospects(impact: &Impact, experience: &mut Experience, emotions: &mut Emotions, lore: &Lore) {
    let moment = experience.moment.clone();
    let leaves = matches!(moment.kind, Happening::Exit);
    for mut open in std::mem::take(&mut emotions.expectations) {
        let concerns = moment.agents.contains(&open.source)
            || moment.object.as_ref() == Some(&open.source) && experience.stimulus == Stimulus::Event;
        let befalls = experience.stimulus == Stimulus::Event && impact.for_target * open.prospect.desirability > 0.1;
        let hopeful = open.prospect.desirability > 0.0;
        let outcome = if concerns && (open.prospect.confirmed_by.contains(&experience.act) || befalls) {
            if hopeful { Satisfaction } else { FearConfirmed }
        } else if concerns && (open.prospect.ended_by.contains(&experience.act) || leaves) {
            if hopeful { Disappointment } else { Relief }
        } else {
            open.beats_left -= 1;
            emotions.expectations.extend((open.beats_left > 0).then_some(open));
            continue;
        };
        let settled = [(if hopeful { Hope } else { Fear }, -0.7), (outcome, open.prospect.desirability.abs())];
        emotions.feel(
            &settled.into_iter().collect(),
            0.9,
            &format!("{} settles a prospect", spaced(&open.source)),
            experience,
            lore,
        );
    }
    let source = experience.other.as_ref().or(experience.object.as_ref()).cloned();
    if let Some((prospect, source)) =
        impact.prospect.as_ref().filter(|prospect| prospect.of == experience.role).zip(source)
    {
        let raised = [(if prospect.desirability > 0.0 { Hope } else { Fear }, prospect.desirability.abs())];
        emotions.feel(&raised.into_iter().collect(), 0.6 * experience.force, "a prospect", experience, lore);
        emotions
            .expectations
            .retain(|open| open.source != source || open.prospect.desirability * prospect.desirability < 0.0);
        emotions.expectations.push(Expectation { source, prospect: prospect.clone(), beats_left: PROSPECT_BEATS });
    }
}
