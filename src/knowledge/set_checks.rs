//! Checks the furniture and the rooms, so that any of them can be built.

use super::sets::{MOST_COPIES, OR, colour_of};
use super::validation::Checker;
use super::{Decor, Piece, Room};
use crate::storage::Problem;
use crate::vocabulary::{Colour, suggestion};
use std::collections::BTreeMap;

/// In centimetres.
const SMALLEST_PIECE: f32 = 10.0;
const LARGEST_PIECE: f32 = 20_000.0;
const SMALLEST_ROOM: f32 = 100.0;
const LARGEST_ROOM: f32 = 3000.0;

impl Checker<'_> {
    pub(super) fn check_sets(&self) -> Result<(), Problem> {
        let mut paints = BTreeMap::new();
        for paint in &self.merged.paints {
            let none = || self.problem(&paint.name, "this paint has no colours".into(), "give it one or more".into());
            paints.insert(paint.name.clone(), *paint.colours.first().ok_or_else(none)?);
        }
        self.merged.furniture.iter().try_for_each(|piece| self.check_piece(piece, &paints))?;
        self.merged.rooms.iter().try_for_each(|room| self.check_room(room, &paints))?;
        self.merged.decors.iter().try_for_each(|decor| self.check_decor(decor, &paints))
    }

    fn piece(&self, alternatives: &str) -> Result<(), Problem> {
        alternatives.split(OR).try_for_each(|name| self.one_piece(name))
    }

    fn one_piece(&self, name: &str) -> Result<(), Problem> {
        self.known(name, "furniture", self.merged.furniture.iter().map(|piece| &piece.name))
    }

    fn check_decor(&self, decor: &Decor, paints: &BTreeMap<String, Colour>) -> Result<(), Problem> {
        let rooms = self.merged.rooms.iter().map(|room| &room.name);
        let kinds = decor.when.iter().flat_map(|sign| &sign.kinds);
        let mut kinds = kinds.chain(decor.rooms.keys()).chain(decor.rooms.values());
        kinds.try_for_each(|name| self.known(name, "room", rooms.clone()))?;
        decor.gels.iter().try_for_each(|name| self.known(name, "gel", self.merged.gels.iter().map(|gel| &gel.name)))?;
        decor.paints.keys().chain(decor.stains.keys()).try_for_each(|name| self.known(name, "paint", paints.keys()))?;
        let stand_ins = decor.pieces.values().filter(|name| !name.is_empty());
        decor.pieces.keys().chain(stand_ins).try_for_each(|name| self.one_piece(name))
    }

    fn check_piece(&self, piece: &Piece, paints: &BTreeMap<String, Colour>) -> Result<(), Problem> {
        let mistake = |message: &str, advice: String| self.problem(&piece.name, message.to_owned(), advice);
        let (width, _, depth) = piece.size;
        if ![width, depth].iter().all(|length| (SMALLEST_PIECE..=LARGEST_PIECE).contains(length)) {
            let advice = format!("give it a width and a depth of {SMALLEST_PIECE} to {LARGEST_PIECE} centimetres");
            return Err(mistake("this furniture's size is out of range", advice));
        }
        piece.with.iter().map(|other| &other.piece).chain(&piece.larger).try_for_each(|name| self.piece(name))?;
        piece.earlier.iter().try_for_each(|name| self.one_piece(name))?;
        for part in &piece.model {
            if part.copies() > MOST_COPIES {
                return Err(mistake("a part has too many copies", format!("its rows may make {MOST_COPIES}")));
            }
            let mut named = part.paint.split(OR).chain(part.foot.as_deref());
            if let Some(paint) = named.find(|paint| colour_of(paint, paints).is_none()) {
                let message = format!("`{paint}` is no colour or paint");
                let written = if part.paint.contains(paint) { &part.paint } else { paint };
                return Err(self.problem(written, message, suggestion(paint, paints.keys())));
            }
        }
        Ok(())
    }

    fn check_room(&self, room: &Room, paints: &BTreeMap<String, Colour>) -> Result<(), Problem> {
        if !<[f32; 3]>::from(room.size).iter().all(|length| (SMALLEST_ROOM..=LARGEST_ROOM).contains(length)) {
            let advice = format!("each length may be {SMALLEST_ROOM} to {LARGEST_ROOM} centimetres");
            return Err(self.problem(&room.name, "this room's size is out of range".into(), advice));
        }
        let rooms = self.merged.rooms.iter().map(|room| &room.name);
        room.other_side.iter().chain(&room.of_old).try_for_each(|name| self.known(name, "room", rooms.clone()))?;
        room.gels.iter().try_for_each(|name| self.known(name, "gel", self.merged.gels.iter().map(|gel| &gel.name)))?;
        room.paints.keys().try_for_each(|name| self.known(name, "paint", paints.keys()))?;
        let single = [&room.wall, &room.ceiling, &room.door, &room.centre, &room.stand].into_iter().flatten();
        let placed = room.fixed.iter().map(|it| &it.piece).chain(room.strewn.iter().map(|it| &it.piece));
        let mut pieces = single.chain([&room.floor]).chain(&room.along).chain(&room.fillers).chain(placed);
        pieces.try_for_each(|name| self.piece(name))
    }
}
