//! Checks that every name in the knowledge names something, so that nothing later has to.

use super::gesture_checks::{self, Mistake};
use super::{Action, CompanyActor, Context, Gesture, Idiom, KnowledgeFile, Lexicon, Phrase, Thought, parse_thoughts};
use crate::storage::{Problem, Source};
use crate::vocabulary::suggestion;
use anyhow::Result;
use std::collections::BTreeMap;

pub struct Checker<'a> {
    pub merged: &'a KnowledgeFile,
    pub sources: &'a [Source],
}

impl Checker<'_> {
    /// A mistake, shown where `name` is last quoted: users' files come last.
    pub(super) fn problem(&self, name: &str, message: String, advice: String) -> Problem {
        let quoted = format!("\"{name}\"");
        let source =
            self.sources.iter().rev().find(|source| source.text.contains(&quoted)).cloned().unwrap_or_default();
        source.problem(source.find(&quoted, 0), message, advice)
    }

    pub(super) fn known<'b>(
        &self,
        name: &str,
        what: &str,
        names: impl Iterator<Item = &'b String> + Clone,
    ) -> Result<(), Problem> {
        if names.clone().any(|known| known == name) {
            return Ok(());
        }
        Err(self.problem(name, format!("there is no {what} `{name}`"), suggestion(name, names)))
    }

    fn action(&self, name: &str) -> Result<(), Problem> {
        self.known(name, "action", self.merged.actions.iter().map(|action| &action.name))
    }

    fn clip(&self, name: &str) -> Result<(), Problem> {
        self.known(name, "clip", self.merged.clips.iter().map(|clip| &clip.name))
    }

    fn prop_pose(&self, name: &str) -> Result<(), Problem> {
        self.known(name, "prop pose", self.merged.prop_poses.iter().map(|pose| &pose.name))
    }

    fn gesture(&self, name: &str) -> Result<(), Problem> {
        self.known(name, "gesture", self.merged.gestures.iter().map(|gesture| &gesture.name))
    }

    /// Each idiom as a phrase of notes, with the meaning of its plain words.
    pub fn idioms(&self) -> Result<Vec<Phrase>, Problem> {
        let phrases = || self.merged.phrases.iter().filter(|phrase| phrase.applies_in(Context::Note));
        let as_phrase = |idiom: &Idiom| {
            let unknown = || {
                let advice = suggestion(&idiom.plain, phrases().flat_map(|phrase| &phrase.words));
                self.problem(&idiom.plain, format!("there is no phrase `{}`", idiom.plain), advice)
            };
            let plain = phrases().find(|phrase| phrase.words.contains(&idiom.plain)).ok_or_else(unknown)?;
            Ok(Phrase { words: idiom.words.clone(), only: vec![Context::Note], ..plain.clone() })
        };
        self.merged.idioms.iter().map(as_phrase).collect()
    }

    fn check_wardrobe(&self) -> Result<(), Problem> {
        let merged = self.merged;
        for outfit in &merged.outfits {
            for layer in &outfit.layers {
                self.known(&layer.garment, "garment", merged.garments.iter().map(|garment| &garment.name))?;
            }
            let own = || outfit.layers.iter().map(|layer| &layer.garment);
            outfit.main.iter().try_for_each(|main| self.known(main, "garment in this outfit", own()))?;
        }
        let worn = merged.outfits.iter().map(|outfit| &outfit.hat).chain(merged.dress.iter().map(|dress| &dress.hat));
        for wearable in &merged.wearables {
            self.prop_pose(&wearable.pose)?;
            let garments = merged.garments.iter().map(|garment| &garment.name);
            wearable.garments.iter().try_for_each(|name| self.known(name, "garment", garments.clone()))?;
        }
        let worn = worn.chain(merged.wearables.iter().map(|wearable| &wearable.hat));
        for hat in worn.flatten().filter(|hat| *hat != super::NO_HAT) {
            self.known(hat, "hat", merged.hats.iter().map(|hat| &hat.name))?;
        }
        if let Some(hat) = merged.hats.iter().find(|hat| hat.rings.len() < 2) {
            return Err(self.problem(&hat.name, "this hat has no shape".into(), "give it two rings or more".into()));
        }
        let usual = merged.periods.iter().flat_map(|lore| lore.usual.iter().chain(&lore.children));
        let mut chosen = merged.dress.iter().flat_map(|dress| &dress.outfits).chain(usual);
        chosen.try_for_each(|name| self.known(name, "outfit", merged.outfits.iter().map(|outfit| &outfit.name)))
    }

    fn touch_pose(&self, name: &str) -> Result<(), Problem> {
        self.known(name, "touch pose", self.merged.touch_poses.iter().map(|pose| &pose.name))
    }

    fn check_contacts(&self) -> Result<(), Problem> {
        let KnowledgeFile { strokes, body_parts, touch_poses, .. } = self.merged;
        touch_poses.iter().flat_map(|pose| &pose.reaction).try_for_each(|name| self.action(name))?;
        for stroke in strokes {
            let others = [&stroke.on_a_person, &stroke.with_a_thing, &stroke.alone, &stroke.reaction];
            others.into_iter().flatten().chain([&stroke.on_furniture]).try_for_each(|it| self.action(it))?;
            self.known(&stroke.usual_part, "part of the body", body_parts.iter().map(|part| &part.name))?;
        }
        for part in body_parts {
            self.touch_pose(&part.touch)?;
            part.own.iter().try_for_each(|name| self.action(name))?;
            [&part.held_to_another, &part.held_to_own].into_iter().try_for_each(|name| self.prop_pose(name))?;
            part.stroke.iter().try_for_each(|name| self.known(name, "stroke", strokes.iter().map(|it| &it.name)))?;
        }
        Ok(())
    }

    pub fn check_names(&self) -> Result<(), Problem> {
        let merged = self.merged;
        self.check_sets()?;
        self.check_contacts()?;
        merged.pastimes.iter().try_for_each(|pastime| self.action(&pastime.action))?;
        for action in &merged.actions {
            let others = [&action.parent, &action.otherwise, &action.then, &action.where_it_lies];
            others.into_iter().flatten().try_for_each(|name| self.action(name))?;
            action.touch.iter().try_for_each(|name| self.touch_pose(name))?;
            let tools_pose = action.tool.iter().map(|tool| &tool.uses);
            action.uses.iter().chain(tools_pose).try_for_each(|name| self.prop_pose(name))?;
            action.gesture.iter().chain(&action.gestures_instead).try_for_each(|name| self.gesture(name))?;
            for step in &action.steps {
                step.play.iter().try_for_each(|clip| self.clip(clip))?;
                if [step.play.is_some(), step.look.is_some(), step.show.is_some()].iter().filter(|is| **is).count() != 1
                {
                    let advice = "give each step exactly one of play, look and show".to_owned();
                    return Err(self.problem(&action.name, format!("a step of `{}` is unclear", action.name), advice));
                }
            }
        }
        for rule in merged.rules.iter().chain(merged.actors.iter().flat_map(|actor| &actor.rules)) {
            rule.does.iter().try_for_each(|name| self.action(name))?;
            if rule.does.is_empty() {
                return Err(self.problem(&rule.id, "this rule does nothing".into(), "name an action in `does`".into()));
            }
        }
        merged.gesture_rules.iter().flat_map(|rule| &rule.does).try_for_each(|name| self.gesture(name))?;
        let lexemes = merged.lexemes.iter().flat_map(|lexeme| lexeme.plays.iter().chain(&lexeme.with_both));
        let movements = merged.conveyed.iter().flat_map(|conveyed| &conveyed.by).chain(lexemes);
        movements.filter(|name| self.clip(name).is_err()).try_for_each(|name| self.gesture(name))?;
        let barred = merged.actors.iter().flat_map(|actor| &actor.never);
        barred.filter(|name| self.gesture(name).is_err()).try_for_each(|name| self.action(name))?;
        for phrase in &merged.phrases {
            let answers = phrase.asks.iter().flat_map(|question| &question.answers).map(|answer| &answer.1);
            answers.chain([&phrase.means]).flat_map(|meaning| &meaning.does).try_for_each(|name| self.action(name))?;
        }
        merged.verb_senses.iter().flat_map(|sense| &sense.means.does).try_for_each(|name| self.action(name))?;
        merged.verb_senses.iter().flat_map(|sense| &sense.played_as).try_for_each(|name| self.action(name))?;
        merged.deed_names.iter().flat_map(|deed| &deed.actions).try_for_each(|name| self.action(name))?;
        for object in &merged.objects {
            object.affords.iter().try_for_each(|affordance| self.action(&affordance.action))?;
            object.events.iter().flat_map(|event| &event.deed).try_for_each(|name| self.action(name))?;
            let poses = object.events.iter().flat_map(|event| &event.uses);
            poses.chain(object.taken_up.values()).try_for_each(|name| self.prop_pose(name))?;
            let sounds = merged.set_sounds.iter().map(|sound| &sound.name);
            let mut made = object.events.iter().flat_map(|event| &event.sound);
            made.try_for_each(|name| self.known(name, "sound", sounds.clone()))?;
            let events = object.events.iter().map(|event| &event.name);
            let mut consequences = object.events.iter().flat_map(|event| &event.causes);
            consequences.try_for_each(|(name, _)| self.known(name, "event", events.clone()))?;
        }
        merged.vocal_sounds.iter().try_for_each(|sound| self.clip(&sound.clip))?;
        self.check_wardrobe()?;
        merged.mannerisms.iter().try_for_each(|mannerism| self.clip(&mannerism.clip))?;
        merged
            .patterns
            .iter()
            .flat_map(|pattern| pattern.posture.iter().chain(&pattern.head))
            .try_for_each(|name| self.clip(name))
    }

    pub fn lexicon(&self) -> Result<Lexicon, Problem> {
        Lexicon::new(self.merged).map_err(|(text, (message, advice))| self.problem(text, message, advice))
    }

    /// Every gesture, with its keys filled in.
    pub fn gestures(&self) -> Result<Vec<Gesture>, Problem> {
        let shown = |Mistake { quoted, message, advice }| self.problem(&quoted, message, advice);
        let shapes = &self.merged.hand_shapes;
        shapes.iter().try_for_each(gesture_checks::check_hand_shape).map_err(shown)?;
        self.merged.gestures.iter().map(|written| gesture_checks::complete(written, shapes).map_err(shown)).collect()
    }

    /// Every action, with what it inherits filled in.
    pub fn repertoire(&self) -> Result<BTreeMap<String, Action>, Problem> {
        let written: BTreeMap<_, _> = self.merged.actions.iter().map(|action| (&action.name, action)).collect();
        let complete = |action: &Action| {
            let mut whole = action.clone();
            let mut ancestor = action;
            while let Some(parent) = ancestor.parent.as_ref().and_then(|name| written.get(name)) {
                if whole.families.contains(&parent.name) {
                    let message = format!("`{}` descends from itself", parent.name);
                    return Err(self.problem(&action.name, message, "give it another parent".into()));
                }
                whole.inherit(parent);
                ancestor = parent;
            }
            Ok((action.name.clone(), whole))
        };
        self.merged.actions.iter().map(complete).collect()
    }

    /// Each actor's own rules of deliberation.
    pub fn own_thoughts(&self) -> Result<BTreeMap<String, Vec<Thought>>, Problem> {
        let parse = |actor: &CompanyActor| {
            let source = Source::new(format!("the `thinks` of {}", actor.name), &actor.thinks);
            Ok((actor.name.clone(), parse_thoughts(&source)?))
        };
        self.merged.actors.iter().map(parse).collect()
    }
}
