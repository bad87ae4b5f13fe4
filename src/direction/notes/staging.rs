//! Takes from a clause what is not acting: the shot, the addressee, a stressed word, and where in the line it applies.

use super::clauses::Clause;
use super::listener::Listener;
use super::places::LinePlace;
use super::references::Reference;
use crate::knowledge::{Sign, joined};
use anyhow::{Result, ensure};

impl Listener<'_> {
    /// Returns what was understood, to follow "will".
    pub fn take_staging(&mut self, clause: &mut Clause) -> Result<Vec<String>> {
        let mut says = Vec::new();
        if !clause.is_image {
            says.extend(self.take_shot(clause)?);
            self.take_address(clause)?;
        }
        match self.reference(clause)? {
            Some(reference) => says.extend(self.take_reference(clause, reference)?),
            None => self.take_place(clause),
        }
        // A line has one set of addressees, so "say the end to Rafe" turns all of it to him.
        if let Some(place) = clause.place.clone().filter(|_| !clause.is_image && self.note.addressees.is_none()) {
            self.take_address(clause)?;
            self.note.passed_over.extend(self.note.addressees.as_ref().map(|_| place.to_string()));
        }
        Ok(says)
    }

    /// Words of the line are either stressed, or are the place at which the rest of the clause applies.
    fn take_reference(&mut self, clause: &mut Clause, reference: Reference) -> Result<Option<String>> {
        let pointers = self.signs(&clause.words, &[Sign::At, Sign::After]);
        let pointer = pointers.into_iter().find(|(_, pointer)| pointer.end == reference.words.start);
        let mut rest = clause.clone();
        rest.remove(reference.words.clone());
        let verbs = self.free_signs(&rest.words, &[Sign::Stressing, Sign::Pressing]);
        let is_until = clause.opener == Some(Sign::Until);
        let is_later = clause.opener == Some(Sign::Later) && !self.unknown_words(&rest.words).is_empty();
        let is_played = is_later || !self.phrases(&rest.words).is_empty();
        if verbs.is_empty() && (pointer.is_some() || is_until || is_played) {
            clause.remove(
                pointer.as_ref().map_or(reference.words.start, |(_, pointer)| pointer.start)..reference.words.end,
            );
            let follows = pointer.is_some_and(|(sign, _)| sign == Sign::After);
            clause.place = Some(if follows { LinePlace::After(Box::new(reference.place)) } else { reference.place });
            return Ok(None);
        }
        ensure!(!self.only_listens(), "only the line's speaker can stress a word of it, so nothing has changed");
        let is_wanted = !self.has(&rest.words, Sign::Negation)
            && !rest.words.iter().any(|word| ["less", "off"].contains(&word.text.as_str()));
        // With no verb of stress, a stress is only the likeliest thing to be done with a word.
        let is_in_doubt = verbs.is_empty() && !self.unknown_words(&rest.words).is_empty();
        self.note.passed_over.extend(is_in_doubt.then(|| joined(&rest.words)));
        for (_, verb) in verbs.into_iter().rev() {
            rest.remove(verb);
        }
        let has_feeling = self.phrases(&rest.words).iter().any(|found| found.meaning.has_face());
        clause.words = if has_feeling { rest.words } else { Vec::new() };
        let says = format!("{}stress {}", if is_wanted { "" } else { "not " }, reference.place);
        self.note.stresses.push((reference.place, is_wanted));
        Ok(Some(says))
    }

    /// "At first", "halfway through" or "by the end".
    fn take_place(&self, clause: &mut Clause) {
        const PLACES: [Sign; 5] = [Sign::Opening, Sign::BeforeLine, Sign::Middle, Sign::Ending, Sign::Afterwards];
        let mut places = self.free_signs(&clause.words, &PLACES);
        // "To start" and "start off" are one sign in "to start off".
        places.dedup_by(|(_, later), (_, earlier)| {
            let overlaps = later.start < earlier.end;
            earlier.end = if overlaps { later.end.max(earlier.end) } else { earlier.end };
            overlaps
        });
        for (sign, range) in places.into_iter().rev() {
            // "In the middle of the night" is no place in the line.
            let of = &clause.words[range.end..];
            let is_elsewhere = of.first().is_some_and(|next| next.text == "of")
                && !self.unknown_words(&of[..of.len().min(3)]).is_empty();
            if is_elsewhere || clause.is_image && range.end < clause.words.len() {
                continue;
            }
            clause.place = match sign {
                Sign::Opening => Some(LinePlace::Start),
                Sign::Middle => Some(LinePlace::Middle),
                Sign::Ending => Some(LinePlace::End),
                Sign::Afterwards => Some(LinePlace::Afterwards),
                _ => clause.place.take(),
            };
            clause.remove(range);
        }
    }
}
