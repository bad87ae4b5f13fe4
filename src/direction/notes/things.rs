//! The people, props and remembered things that a clause names.

use super::listener::Listener;
use super::masks::Part;
use super::phrases::Heard;
use crate::knowledge::{Matcher, Meaning, Need, Sign, Token, WordClass, WordClasses};
use crate::reading::pronoun_sex;
use crate::vocabulary::{Sight, spaced};

fn is_task(part: &Part) -> bool {
    part.meaning.does.is_some() || part.meaning.looks.is_some()
}

impl Heard {
    /// Counts an unknown word as understood. If it was the last, it no longer casts doubt on the phrases beside it.
    fn explain_a_word(&mut self) {
        if self.unknown == 1 {
            self.parts.append(&mut self.doubtful);
            self.is_doubted = false;
        }
        self.unknown = self.unknown.saturating_sub(1);
    }
}

impl Listener<'_> {
    pub fn object(&self, words: &[Token]) -> Option<String> {
        let hits = self.knowledge.matchers.objects.find(words);
        let by_words = hits.first().map(|hit| &self.knowledge.objects[hit.entry]);
        let by_name = || words.iter().find_map(|word| self.knowledge.object(&word.text));
        let mut props = self.occasion.scene.into_iter().flat_map(|scene| &scene.props).map(|prop| &prop.object);
        let on_set = props.find(|prop| words.iter().any(|word| prop.rsplit('_').next() == Some(&word.text)));
        on_set.cloned().or(by_words.or_else(by_name).map(|object| object.name.clone()))
    }

    /// The same, or a portable thing that the library lacks: "the chart".
    fn thing(&self, words: &[Token]) -> Option<String> {
        let classes = |word: &Token| self.knowledge.lexicon.classes(&word.text);
        let is_a_thing = |[determiner, noun]: &&[Token; 2]| {
            classes(determiner).has(WordClass::Determiner) && classes(noun).meets(WordClasses::PROPS)
        };
        self.object(words).or_else(|| words.array_windows().find(is_a_thing).map(|[_, noun]| noun.text.clone()))
    }

    /// What "it" is: the thing that the note or the moment is about, or the only one on the set.
    fn thing_at_hand(&self, words: &[Token]) -> Option<String> {
        words.iter().find(|word| word.text == "it")?;
        let only_prop = self.occasion.scene.and_then(|scene| scene.props.first().filter(|_| scene.props.len() == 1));
        let of_moment = self.occasion.moments.first().and_then(|moment| moment.object.as_ref());
        self.note.object.as_ref().or(of_moment).or(only_prop.map(|prop| &prop.object)).cloned()
    }

    /// Whether it takes the actor somewhere, or moves something.
    pub fn is_drastic(&self, meaning: &Meaning) -> bool {
        let action = meaning.does.as_ref().and_then(|name| self.knowledge.repertoire.get(name));
        meaning.moves.is_some() || action.is_some_and(|action| !action.effects.is_empty())
    }

    pub fn moves_a_thing(&self, meaning: &Meaning) -> bool {
        let action = meaning.does.as_ref().and_then(|name| self.knowledge.repertoire.get(name));
        action.is_some_and(|action| action.needs.contains(&Need::Object) && !action.effects.is_empty())
    }

    /// With no thing to handle, "pick up the" and "give him the" are not deeds.
    pub fn lacks_a_thing(&self, meaning: &Meaning, words: &[Token]) -> bool {
        self.moves_a_thing(meaning) && self.thing(words).or_else(|| self.thing_at_hand(words)).is_none()
    }

    /// The words that stir sense memory, and whether any is the actor's own.
    fn senses(&self, words: &[Token]) -> (Vec<String>, bool) {
        let played_by = self.actor().and_then(|part| self.knowledge.actor(&part.actor));
        let written: Vec<String> =
            self.actor().into_iter().flat_map(|part| part.written.senses.keys().cloned()).collect();
        let own = played_by.into_iter().flat_map(|actor| &actor.senses).map(|sense| &sense.words);
        let shared = self.knowledge.senses.iter().map(|sense| &sense.words);
        let hits = Matcher::new([&written].into_iter().chain(own).chain(shared)).find(words);
        let is_written = hits.iter().any(|hit| hit.entry == 0);
        (hits.into_iter().flat_map(|hit| &words[hit.tokens]).map(|word| word.text.clone()).collect(), is_written)
    }

    /// Gives a deed its person or its prop, and takes a thing that is named alone as one to attend to or call to mind.
    pub fn find_things(&mut self, heard: &mut Heard) {
        let words = heard.clause.words.clone();
        let is_image = heard.clause.is_image;
        let has_task = heard.parts.iter().chain(&heard.doubtful).any(is_task);
        if has_task {
            let others = words
                .iter()
                .skip(1)
                .filter(|word| word.text.len() > 2 && word.text != "you" || self.named(word).is_some());
            // A "him" is whoever the note has already named.
            let earlier = self.note.target.as_ref().and_then(|name| self.occasion.reading.part(name));
            let same = |word: &Token| earlier.filter(|part| pronoun_sex(&word.text) == Some(part.sex));
            let mut people = others.filter_map(|word| Some((word, same(word).or_else(|| self.person_or_role(word))?)));
            if let Some((word, target)) = people.find(|(_, part)| !self.is_actor(&part.name)) {
                if self.person(word).is_none() {
                    heard.explain_a_word();
                }
                self.note.target = Some(target.name.clone());
            }
        }
        // The knife of "twist the knife" is no prop.
        let unknown: Vec<Token> = self.unknown_words(&words).into_iter().cloned().collect();
        let is_handled = heard.parts.iter().chain(&heard.doubtful).any(|part| self.moves_a_thing(&part.meaning));
        let named = if has_task { self.thing(&words) } else { self.object(&unknown) };
        let object = named.or_else(|| self.thing_at_hand(&words).filter(|_| is_handled)).filter(|_| !is_image);
        let (senses, is_written) = self.senses(&words);
        let unsensed = unknown.iter().filter(|word| !senses.contains(&word.text)).count();
        let is_alone = heard.parts.is_empty() && heard.doubtful.is_empty();
        let is_recalled = is_image && words.first().is_some_and(|first| first.text != "like" && first.text != "as");
        let is_plain_image = unsensed <= usize::from(is_recalled) || is_written || !self.can_guess();
        if !senses.is_empty() && is_plain_image && (is_image || is_alone && object.is_none()) {
            let image = senses.join(" ");
            self.note.says.push(format!("call “{image}” to mind, and the feelings that come with it"));
            self.note.image = Some(image);
            heard.was_used = true;
            heard.unknown = if is_written { 0 } else { unsensed };
        } else if let Some(object) = object {
            self.use_object(object, heard, has_task);
        } else if !is_image {
            self.look_at_scenery(&unknown, heard);
        }
        if let Some(target) = self.note.target.as_ref().filter(|_| has_task) {
            for part in heard.parts.iter_mut().chain(&mut heard.doubtful).filter(|part| is_task(part)) {
                part.says = part.says.replace("the other", target);
            }
        }
    }

    /// The set has no windows or floor to look at, so the eyes go away or down.
    fn look_at_scenery(&self, unknown: &[Token], heard: &mut Heard) {
        let [place] = unknown else { return };
        let classes = self.knowledge.lexicon.classes(&place.text);
        let is_a_look = |part: &&mut Part| part.meaning.looks == Some(Sight::Target) && !self.is_drastic(&part.meaning);
        let look = heard.parts.iter_mut().chain(&mut heard.doubtful).find(is_a_look);
        let Some(look) = look.filter(|_| classes.meets(WordClasses::SCENERY)) else { return };
        let is_low = classes.has(WordClass::Ground) || classes.has(WordClass::Surface);
        look.meaning.looks = Some(if is_low { Sight::Down } else { Sight::Away });
        look.meaning.points_at = Some(place.text.clone());
        look.says = look.says.replace("the other", &format!("the {}", place.text));
        heard.explain_a_word();
    }

    fn use_object(&mut self, object: String, heard: &mut Heard, has_task: bool) {
        let is_on_set = self.occasion.scene.is_some_and(|scene| scene.props.iter().any(|prop| prop.object == object));
        // Among other unknown words, a thing is more likely part of a story than something to handle.
        let tolerated = 1 + usize::from(has_task) + usize::from(is_on_set);
        // Nor is there any knife in "the knife comes out".
        let is_figure = !has_task && !is_on_set && self.has(&heard.clause.words, Sign::Telling);
        if (heard.unknown > tolerated || is_figure) && self.can_guess() {
            return;
        }
        // A note has one prop.
        if self.note.object.as_ref().is_some_and(|first| *first != object) {
            heard.parts.retain(|part| !is_task(part));
            heard.doubtful.clear();
            heard.is_doubted = true;
            return;
        }
        let it = format!("the {}", spaced(&object));
        heard.parts.append(&mut heard.doubtful);
        match heard.parts.iter_mut().find(|part| is_task(part)) {
            Some(task) if task.meaning.looks.is_some() && task.says.contains("the other") => {
                task.says = task.says.replace("the other", &it)
            }
            Some(task) if task.says.split(' ').any(|word| word == "it") => {
                task.says = task.says.replacen(" it", &format!(" {it}"), 1)
            }
            Some(task) => task.says += &format!(", attending to {it}"),
            None => {
                let offered = self.knowledge.object(&object).and_then(|object| object.affords.first());
                let does = offered.map(|affordance| affordance.action.clone());
                heard.parts.push(Part::new(Meaning { does, ..Meaning::default() }, format!("attend to {it}")));
            }
        }
        let words = &heard.clause.words;
        let by_library = self.knowledge.matchers.objects.find(words).into_iter().flat_map(|hit| &words[hit.tokens]);
        let names: Vec<&str> = by_library.map(|word| word.text.as_str()).chain(object.split('_')).collect();
        let naming = self.unknown_words(words).into_iter().filter(|word| names.contains(&word.text.as_str())).count();
        // To handle a thing that neither the set nor the library has may be a figure: "lay down the burden".
        let is_unheard_of = !is_on_set && self.knowledge.object(&object).is_none() && self.can_guess();
        heard.doubtful.extend(heard.parts.extract_if(.., |part| is_unheard_of && self.moves_a_thing(&part.meaning)));
        heard.is_doubted = !heard.doubtful.is_empty();
        if !heard.is_doubted {
            heard.unknown = heard.unknown.saturating_sub(naming);
            heard.was_used = true;
        }
        self.note.object = Some(object);
    }
}
