//! Gives each character an actor and a look: the same at every run, and each different from the others.

use super::CastMember;
use super::passage::Passage;
use super::people::{Portrait, portraits};
use crate::knowledge::{CompanyActor, Knowledge, parse_belief};
use crate::script::{Character, Script};
use crate::storage::{Problem, Source, within};
use crate::vocabulary::*;
use std::collections::BTreeMap;

/// A stock face is worn if its age is within this share of the role's.
const AGE_TOLERANCE: f32 = 0.2;

struct Caster<'a> {
    script: &'a Script,
    knowledge: &'a Knowledge,
    /// How many roles each actor has, or is promised.
    roles: BTreeMap<String, usize>,
    faces_worn: Vec<String>,
}

pub fn cast(script: &Script, passages: &[Passage], knowledge: &Knowledge) -> Result<Vec<CastMember>, Problem> {
    let portraits = portraits(script, passages, knowledge);
    let promised = script.cast.iter().filter_map(|(_, character)| Some((character.actor.as_ref()?.to_lowercase(), 1)));
    let mut caster = Caster { script, knowledge, roles: promised.collect(), faces_worn: Vec::new() };
    script.cast.iter().map(|(name, character)| caster.part(name, character, &portraits[name])).collect()
}

impl<'a> Caster<'a> {
    fn part(&mut self, name: &str, written: &Character, portrait: &Portrait) -> Result<CastMember, Problem> {
        let mut chance = Chance::new(0, &["casting", name]);
        let mut look = written.look.or(&portrait.look);
        let named = written.actor.as_deref().map(|actor| self.named_actor(actor)).transpose()?;
        let own_face = named.and_then(|actor| self.knowledge.look(&actor.name));
        let sex = look.sex.or(own_face.and_then(|face| face.sex)).unwrap_or(*chance.pick(Sex::VARIANTS));
        look.sex = Some(sex);
        let wanted = written.personality.or(&portrait.personality);
        let actor = named.unwrap_or_else(|| self.audition(name, &look, &wanted));
        *self.roles.entry(actor.name.to_lowercase()).or_default() += 1;
        if let Some(face) = self.knowledge.look(&actor.name).filter(|face| fits(face, &look))
            && !self.faces_worn.contains(&actor.name)
        {
            self.faces_worn.push(actor.name.clone());
            look = look.or(face);
        }
        let age = *look.age.get_or_insert(chance.between(24.0, 52.0).round());
        look.seed.get_or_insert(stable_hash(0, &["look", name]) >> 40);
        let at_fault = |text: &str, message: String, advice: String| self.script.problem_with(text, message, advice);
        let head = written.head.as_ref().map(|file| {
            within(&self.script.folder, file)
                .map_err(|error| at_fault(file, error.to_string(), "or give it with --head".into()))
        });
        let belief = |text: &String| {
            parse_belief(&Source::new("", text)).map_err(|wrong| at_fault(text, wrong.message, wrong.advice))
        };
        let relation = |(other, relation): (&String, &Relation)| {
            let names = || self.script.cast.iter().map(|(name, _)| name);
            let stranger = || at_fault(other, format!("{other} is not in the cast"), suggestion(other, names()));
            Ok((names().find(|name| same_name(name, other)).ok_or_else(stranger)?.clone(), *relation))
        };
        let own_speeches = self.script.speeches().filter(|(_, speech)| speech.speaker == name);
        let voice = written
            .voice
            .clone()
            .or_else(|| own_speeches.into_iter().find_map(|(_, speech)| speech.notes.voice.clone()));
        Ok(CastMember {
            name: name.to_owned(),
            actor: actor.name.clone(),
            sex,
            age,
            look,
            head: head.transpose()?,
            language: written.language.clone().or(self.script.language.clone()).unwrap_or("en".to_owned()),
            personality: wanted
                .or(&actor.personality)
                .iter()
                .map(|(factor, level)| (factor, level.clamp(0.0, 1.0)))
                .collect(),
            relations: written.relations.iter().map(relation).collect::<Result<_, Problem>>()?,
            beliefs: written.beliefs.iter().map(belief).collect::<Result<_, _>>()?,
            written: Character { voice, ..written.clone() },
        })
    }

    fn named_actor(&self, name: &str) -> Result<&'a CompanyActor, Problem> {
        let advice = || suggestion(name, self.knowledge.actors.iter().map(|actor| &actor.name));
        let unknown = || self.script.problem_with(name, format!("the company has no actor `{name}`"), advice());
        self.knowledge.actor(name).ok_or_else(unknown)
    }

    /// Prefers an actor who is free, whose own face fits, and whose temperament is near the role's.
    /// Users' own actors play only where they are named, so that making one recasts no script.
    fn audition(&self, role: &str, look: &Look, wanted: &Traits) -> &'a CompanyActor {
        let cost = |actor: &CompanyActor| {
            let face = self.knowledge.look(&actor.name);
            let busy = self.roles.get(&actor.name.to_lowercase()).copied().unwrap_or(0) as f32;
            let unlike: f32 =
                wanted.iter().map(|(factor, level)| (level - actor.personality.level(factor)).abs()).sum();
            let misfit = face.map_or(1e6, |face| f32::from(!fits(face, look)) * 3.0);
            busy * 10.0 + misfit + unlike + 0.3 * scatter(stable_hash(0, &[role, &actor.name]), 0)
        };
        let actors = &self.knowledge.actors;
        actors.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(&actors[0])
    }
}

fn fits(face: &Look, role: &Look) -> bool {
    let age = face.age.unwrap_or(35.0);
    let old_enough =
        role.age.map_or((20.0..55.0).contains(&age), |wanted| (age - wanted).abs() <= wanted * AGE_TOLERANCE);
    face.sex == role.sex && old_enough && role.ancestry.is_none() && role.seed.is_none()
}
