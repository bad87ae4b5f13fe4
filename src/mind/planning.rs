//! Chooses a plan for the committed intention, among the actions that this character would take.

use super::acting::Plan;
use super::deliberation::Intentions;
use super::experience::{Experience, Focus};
use super::matching::{RuleContext, within};
use super::*;
use crate::knowledge::{Action, Condition, Need, Quality, Rule};
use crate::take::{Beat, Candidate};
use crate::vocabulary::{Display, *};
use std::borrow::Cow;

/// An action is out of character below this coherence.
const LEAST_COHERENCE: f32 = -0.3;
const RUNNERS_UP: usize = 5;
/// How strongly learned confidence counts against closeness.
const TASTE_POWER: i32 = 3;

type Planner<'a> =
    (&'a Persona, &'a Relations, &'a Intentions, &'a Emotions, &'a mut Desires, &'a mut Focus, &'a mut Agenda);

pub fn plan(
    situation: Res<Situation>,
    lore: Res<Lore>,
    objects: Query<&SmartObject>,
    mut record: ResMut<Record>,
    mut actors: Query<Planner>,
) {
    for (persona, relations, intentions, emotions, mut desires, mut focus, mut agenda) in &mut actors {
        let settled = |desire: &Desire| intentions.pertinence.get(*desire) >= intentions.pertinence.peak();
        let Some(intention) = intentions.committed.filter(|_| focus.is_some()).filter(settled) else { continue };
        let Some(mut experience) = focus.take() else { continue };
        let bond = relations.with(experience.other.as_ref());
        let standing = RuleContext {
            experience: &experience,
            persona,
            situation: &situation,
            felt: &emotions.felt,
            bond,
            intention: Some(intention),
        };
        let chooser = Chooser {
            standing,
            lore: &lore,
            urges: desires.urges(),
            temper: emotions.temper(&lore),
            recent: &agenda.recent,
        };
        let offered = objects
            .iter()
            .filter(|object| experience.object.as_ref() == Some(&object.name))
            .flat_map(|object| affordances(object, &lore))
            .chain(straight_faces(&lore).filter(|_| experience.meaning.hides));
        let Choice { rule, candidates, filtered } = chooser.choose(offered.collect());
        let actions: Vec<Action> = rule.does.iter().filter_map(|name| lore.repertoire.get(name)).cloned().collect();
        let says = |action: &Action| {
            let is_about_a_thing = experience.guidance.object.is_some() && experience.meaning.looks.is_some();
            let target =
                if is_about_a_thing { "{object}" } else { experience.other.as_deref().unwrap_or("the others") };
            let says = action.says.replace("{target}", target);
            (
                action.name.clone(),
                says.replace("{object}", &format!("the {}", spaced(experience.object.as_deref().unwrap_or("thing"))))
                    .replace("the the ", "the "),
            )
        };
        experience.why.plan = actions.iter().map(says).collect();
        (experience.why.candidates, experience.why.filtered) = (candidates, filtered);
        let effort = persona
            .effort(&emotions.uppermost(), &lore, &mut experience.chance)
            .plus(rule.manner, 0.7)
            .plus(experience.meaning.manner, 1.0);
        let showing = persona.showing(situation.circumstances.style) * (0.8 * experience.meaning.size).exp2();
        let face = Expression::compose(&experience, &actions, emotions, showing, effort, &lore);
        (experience.why.masked, experience.why.face) = (face.masked, face.displays.above(0.0));
        desires.satisfy(intention);
        record.beats.push(Beat {
            line: experience.moment.line().map(|line| line.speech.number),
            actor: persona.name.clone(),
            role: experience.role,
            emotions: emotions.felt.above(0.03),
            display: face.displays.strongest().map_or(Display::Neutral, |(display, _)| display),
            intention,
            action: rule.does.first().cloned().unwrap_or_default(),
            rule: rule.id.clone(),
            time: experience.time,
            act: experience.act,
            moment: None,
            anchor: experience.moment.anchor.clone(),
            directed: experience.directed,
            why: std::mem::take(&mut experience.why),
        });
        let size = showing.sqrt() * mix(0.75, 1.1, emotions.fresh.peak().min(1.0));
        let plan = Plan::new(experience, actions, rule.voice, effort, size, face, record.beats.len() - 1);
        agenda.adopt(plan, situation.now);
    }
}

/// What an object offers, as rules: so a new object needs no retraining.
fn affordances(object: &SmartObject, lore: &Lore) -> Vec<Rule> {
    let offers = lore.object(&object.name).into_iter().flat_map(|known| &known.affords);
    let possible = offers.filter(|offer| {
        offer.requires.iter().all(|(attribute, value)| object.attributes.get(attribute) == Some(value))
    });
    let rule = |offer: &crate::knowledge::Affordance| Rule {
        when: Condition { intentions: offer.intentions.clone(), ..Condition::default() },
        favour: 0.65,
        ..plain_rule(format!("{}-affords-{}", object.name, offer.action).replace('_', "-"), vec![offer.action.clone()])
    };
    possible.map(rule).collect()
}

/// Whoever is asked to hide a feeling has these to fall back on.
fn straight_faces(lore: &Lore) -> impl Iterator<Item = Rule> {
    let straight = lore.repertoire.values().filter(|action| action.mask == Some(Display::Neutral));
    straight.map(|action| Rule { favour: 0.65, ..plain_rule("hides-a-feeling".to_owned(), vec![action.name.clone()]) })
}

fn betrays_feeling(action: &Action) -> bool {
    action.mask.is_none()
        && (action.qualities.contains(&Quality::Big) || action.steps.iter().any(|step| step.show.is_some()))
}

fn plain_rule(id: String, does: Vec<String>) -> Rule {
    Rule { id, when: Condition::default(), does, manner: Effort::default(), voice: Prosody::default(), favour: 0.0 }
}

struct Chooser<'a> {
    standing: RuleContext<'a>,
    lore: &'a Lore,
    urges: Weights<Desire>,
    temper: Mood,
    recent: &'a [String],
}

struct Choice {
    rule: Rule,
    candidates: Vec<Candidate>,
    filtered: Vec<String>,
}

/// Applicability.
fn applies(action: &Action, experience: &Experience, situation: &Situation) -> bool {
    action.needs.iter().all(|need| match need {
        Need::Target => experience.other.is_some() || situation.present.len() > 1,
        Need::Other => situation.present.len() > 2,
        Need::Object => experience.object.is_some(),
        Need::Silence => !experience.speaks(),
        Need::Speech => experience.speaks(),
        Need::Romance => experience.may_court,
    })
}

impl Chooser<'_> {
    /// The personality filter: how far an action agrees with the character's desires, feelings and liking, from −1 to 1.
    fn coherence(&self, action: &Action) -> f32 {
        use Quality::{Big, Cold, Warm};
        let has = |quality| f32::from(action.qualities.contains(&quality));
        let by_desire: f32 =
            action.serves.iter().map(|(desire, serves)| serves * (self.urges.get(desire) - 0.45)).sum();
        let by_feeling = (has(Warm) - has(Cold)) * (0.5 * self.temper.pleasure() + 0.15 * self.standing.bond.liking);
        let by_size = has(Big)
            * (0.15 * self.standing.persona.traits.lean(Trait::Extraversion)
                + 0.4 * (self.standing.felt.peak() - 0.55));
        // Nobody looks kindly on somebody while insulting them.
        let by_line = has(Warm) * 1.5 * self.standing.experience.harm_done(self.lore);
        (0.8 * by_desire + by_feeling + by_size - by_line).clamp(-1.0, 1.0)
    }

    fn choose(&self, offered: Vec<Rule>) -> Choice {
        let RuleContext { experience, persona, situation, .. } = &self.standing;
        let known = self
            .lore
            .rules
            .iter()
            .chain(&persona.actor.rules)
            .map(Cow::Borrowed)
            .chain(offered.into_iter().map(Cow::Owned));
        let first_action = |rule: &Rule| self.lore.repertoire.get(rule.does.first()?);
        let possible = |rule: &Cow<Rule>| {
            first_action(rule).is_some_and(|action| {
                applies(action, experience, situation) && !experience.guidance.avoid.contains(&action.name)
            }) && rule
                .does
                .iter()
                .filter_map(|name| self.lore.repertoire.get(name))
                .all(|action| persona.can(action) && !(experience.meaning.hides && betrays_feeling(action)))
        };
        let mut options: Vec<_> = known
            .filter(possible)
            .map(|rule| {
                let fit = self.standing.fit(&rule.when);
                (rule, fit)
            })
            .collect();
        within(&mut options, situation.threshold);
        // Each rule's luck hangs on the moment and the rule alone, so that learning one thing reshuffles nothing else.
        let luck = stable_hash(
            situation.seed ^ stable_hash(experience.guidance.retake, &[]),
            &[&persona.name, &experience.moment.anchor.key()],
        );
        let mut filtered = Vec::new();
        let mut ranked: Vec<(f32, Candidate, Cow<Rule>)> = Vec::new();
        for (rule, fit) in options {
            let Some(action) = first_action(&rule) else { continue };
            let confidence = persona.taste.confidence(&rule.id, action, experience.role, experience.act);
            let coherence = self.coherence(action);
            let in_character = coherence >= LEAST_COHERENCE || confidence > 0.7 || rule.favour >= 1.0;
            filtered.extend((!in_character && !filtered.contains(&action.name)).then(|| action.name.clone()));
            let staleness: f32 = self
                .recent
                .iter()
                .rev()
                .take(5)
                .enumerate()
                .filter(|(_, name)| **name == action.name)
                .map(|(age, _)| 1.2 / (1.0 + age as f32 * 0.5))
                .sum();
            let purpose = self.standing.intention.map_or(0.0, |intention| action.serves.get(intention));
            let leaning = (coherence + purpose - staleness + 0.22 * scatter(stable_hash(luck, &[&rule.id]), 0)).exp();
            let score = fit.closeness(rule.favour)
                * (2.0 * confidence).powi(TASTE_POWER)
                * leaning
                * if in_character { 1.0 } else { 1e-6 };
            ranked.push((
                score,
                Candidate {
                    rule: rule.id.clone(),
                    does: rule.does.clone(),
                    distance: rounded(fit.distance),
                    confidence: rounded(confidence),
                },
                rule,
            ));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let asked = match (&experience.guidance.pin, &experience.meaning.does) {
            (Some(pin), _) => {
                let original = self.lore.rules.iter().chain(&persona.actor.rules).find(|rule| rule.id == pin.rule);
                Some(Rule {
                    does: pin.does.clone(),
                    ..original.cloned().unwrap_or(plain_rule(pin.rule.clone(), Vec::new()))
                })
            }
            (None, Some(action)) if !experience.guidance.avoid.contains(action) => {
                let source = if experience.guidance.meaning.does.is_some() { "as-directed" } else { "as-written" };
                Some(plain_rule(source.to_owned(), vec![action.clone()]))
            }
            _ => None,
        };
        let mut candidates: Vec<Candidate> = asked
            .iter()
            .map(|rule| Candidate { rule: rule.id.clone(), does: rule.does.clone(), distance: 0.0, confidence: 1.0 })
            .collect();
        for (_, candidate, _) in &ranked {
            if candidates.len() <= RUNNERS_UP
                && candidates.iter().all(|better| better.does.first() != candidate.does.first())
            {
                candidates.push(candidate.clone());
            }
        }
        let best = ranked.into_iter().next().map(|(_, _, rule)| rule.into_owned());
        Choice {
            rule: asked.or(best).unwrap_or(plain_rule("nothing-left".to_owned(), Vec::new())),
            candidates,
            filtered,
        }
    }
}
