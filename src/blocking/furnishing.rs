//! Furnishes a room: what the action gathers round, whatever else the script names, and the dressing about them.

use super::seats::Berth;
use super::space::footprint_distance;
use super::{Floorplan, Troupe, Usage, edges, light, row, tops};
use crate::knowledge::{Arranged, Decor, Fact, Goes, Knowledge, OR, Piece, Room};
use crate::reading::{Locale, Moment, SceneReading};
use crate::take::{Bounds, FLOOR, Furniture, Lamp, Set, heading};
use crate::vocabulary::{Chance, Place, rounded};
use bevy::math::{Quat, Vec2, Vec3, Vec3Swizzles};

pub const WALL: &str = "wall";
/// No more free-standing pieces than this are added for the script's sake.
const MOST_ADDED: usize = 3;
/// Between groups of furniture, and from the outermost to the wall, past what stands along it.
const AISLE_METRES: f32 = 0.9;
const TO_THE_WALL_METRES: f32 = 1.5;
const TO_THE_BACK_WALL_METRES: f32 = 1.05;
/// People gather on their feet this far in front of the furniture, and can walk this far in front of that.
const GATHERING_METRES: f32 = 0.55;
const APRON_METRES: f32 = 2.2;
/// A room grows by this much each way with the square root of the number of people beyond a handful.
const CROWD_METRES: f32 = 0.55;
const HANDFUL: usize = 6;
/// Where a stand for props is, from where people gather.
const STAND_OFFSET: Vec2 = Vec2::new(0.0, -0.35);
/// Strewn pieces lie within this angle of straight upstage, and vary in size by this share.
const STREWN_DEGREES: f32 = 112.0;
const STREWN_VARIETY: f32 = 0.2;

pub fn metres(centimetres: (f32, f32, f32)) -> Vec3 {
    Vec3::from(centimetres) / 100.0
}

/// A set in the making.
pub struct Builder<'a> {
    pub knowledge: &'a Knowledge,
    pub room: &'a Room,
    pub chance: Chance,
    year: u32,
    decors: Vec<&'a Decor>,
    pub set: Set,
    pub plan: Floorplan,
    /// The x of the right wall, the z of the back one, and the height of both.
    pub half_width: f32,
    pub back: f32,
    pub height: f32,
}

pub fn furnish(scene: &SceneReading, troupe: &Troupe) -> (Set, Floorplan) {
    let knowledge = troupe.knowledge;
    let locale = &scene.locale;
    let room = scene.room(knowledge);
    let size = metres(room.size);
    let growth = CROWD_METRES * (locale.crowd.max(scene.company.len()).saturating_sub(HANDFUL) as f32).sqrt();
    let mut builder = Builder {
        knowledge,
        room,
        chance: Chance::new(troupe.seed, &["set", &locale.name]),
        year: locale.year(),
        decors: locale.decors(knowledge),
        set: Set { kind: room.name.clone(), file: locale.file.clone(), ..Set::default() },
        plan: Floorplan::default(),
        half_width: size.x / 2.0 + growth,
        back: -size.z,
        height: size.y,
    };
    builder.choose_paints();
    let named: Vec<&Piece> = builder.pieces_wanted(locale);
    if troupe.has_busts {
        row::build(&mut builder, scene);
    } else {
        builder.place_groups(locale, &named);
        builder.set.bounds = Bounds {
            low: [-builder.half_width, builder.back].map(rounded),
            high: [builder.half_width, builder.plan.gathering.y + APRON_METRES + 2.0 * growth].map(rounded),
        };
    }
    if locale.file.is_some() {
        builder.open_ways(1.0);
    } else {
        builder.place_fixed();
        edges::build(&mut builder, &named);
        builder.strew();
    }
    if needs_a_surface(scene, knowledge) {
        builder.provide_a_stand();
    }
    light::light(&mut builder.set, room, scene, knowledge);
    (builder.set, builder.plan)
}

/// Whether any prop lies about as the scene opens, or is put down with no word of where.
fn needs_a_surface(scene: &SceneReading, knowledge: &Knowledge) -> bool {
    let is_laid = |name: &String| !scene.opening.carried.contains_key(name) && !scene.opening.laid.contains_key(name);
    let is_put_anywhere = |moment: &Moment| {
        let action = knowledge.repertoire.get(moment.meaning.action());
        moment.place.is_none()
            && action.is_some_and(|action| action.requires.contains(&Fact::NearSurface) || action.then.is_some())
    };
    scene.props.iter().any(|prop| is_laid(&prop.object)) || scene.moments.iter().any(is_put_anywhere)
}

impl<'a> Builder<'a> {
    /// One of the pieces that a name such as "oak|birch" allows.
    pub fn choose(&mut self, alternatives: &str) -> Option<&'a Piece> {
        let names: Vec<&str> = alternatives.split(OR).collect();
        let name = *self.chance.pick::<&str>(&names);
        self.suited(name)
    }

    /// The piece of a name, or what the decor and the year put in its place.
    fn suited(&self, name: &str) -> Option<&'a Piece> {
        const MOST_STAND_INS: usize = 8;
        let knowledge = self.knowledge;
        let redone = self.decors.iter().find_map(|decor| decor.pieces.get(name));
        let first = knowledge.piece(redone.map_or(name, String::as_str));
        let stand_ins = std::iter::successors(first, |piece| knowledge.piece(piece.earlier.as_ref()?));
        stand_ins.take(MOST_STAND_INS).find(|piece| piece.is_seen_in(self.year))
    }

    fn may_be(&self, alternatives: &str, piece: &Piece) -> bool {
        alternatives.split(OR).filter_map(|name| self.suited(name)).any(|it| it.name == piece.name)
    }

    fn choose_paints(&mut self) {
        for paint in &self.knowledge.paints {
            let choices = self.decors.iter().map(|decor| &decor.paints).chain([&self.room.paints]);
            let own = choices.filter_map(|paints| paints.get(&paint.name)).find(|colours| !colours.is_empty());
            let mut colour = *self.chance.pick(own.unwrap_or(&paint.colours));
            for stain in self.decors.iter().filter_map(|decor| decor.stains.get(&paint.name)) {
                colour.0 = [0, 1, 2].map(|it| (u16::from(colour.0[it]) * u16::from(stain.0[it]) / 255) as u8);
            }
            self.set.paints.insert(paint.name.clone(), colour);
        }
    }

    /// For each noun of the script, the room's own piece of that name, or else the library's first.
    fn pieces_wanted(&self, locale: &Locale) -> Vec<&'a Piece> {
        let knowledge = self.knowledge;
        let room = self.room;
        let listed = room.centre.iter().chain(&room.along).chain(&room.fillers).chain(&room.stand);
        let listed = listed.chain(room.fixed.iter().map(|it| &it.piece)).chain(room.strewn.iter().map(|it| &it.piece));
        let own: Vec<&Piece> = listed.flat_map(|names| names.split(OR)).filter_map(|it| self.suited(it)).collect();
        let mut wanted: Vec<&Piece> = Vec::new();
        // A room that has walls needs no other.
        for noun in locale.furniture.iter().filter(|noun| *noun != WALL || room.wall.is_none()) {
            let is_called = |piece: &&Piece| piece.words.contains(noun);
            let brings_it = |piece: &&Piece| {
                is_called(piece)
                    || piece.with.iter().filter_map(|it| knowledge.piece(&it.piece)).any(|it| is_called(&it))
            };
            let known = wanted.iter().chain(&own).copied().find(brings_it);
            // A car's mirror is not one to be hung on a wall down the street.
            let needs_a_wall =
                |piece: &Piece| piece.goes == Goes::Hung || piece.goes == Goes::ByWall && room.place == Place::Vehicle;
            let suits = |piece: &&Piece| !needs_a_wall(piece) || room.wall.is_some();
            let mut library = knowledge.furniture.iter().filter(suits).filter(is_called);
            let piece = known.or_else(|| library.find_map(|piece| self.suited(&piece.name)));
            wanted.extend(piece.filter(|piece| wanted.iter().all(|other| other.name != piece.name)));
        }
        wanted
    }

    /// The piece that the script first puts somebody at takes the middle, and the others stand to its sides.
    fn place_groups(&mut self, locale: &Locale, named: &[&'a Piece]) {
        let room = self.room;
        let is_fixed = |piece: &Piece| {
            let mut placed = room.fixed.iter().map(|it| &it.piece).chain(room.strewn.iter().map(|it| &it.piece));
            placed.any(|names| self.may_be(names, piece))
        };
        let is_used = |piece: &Piece| locale.used.iter().any(|noun| piece.words.contains(noun));
        let stands_free = |piece: &&Piece| matches!(piece.goes, Goes::Free | Goes::HeadToWall);
        let mut groups: Vec<&Piece> = named.iter().copied().filter(stands_free).collect();
        groups.retain(|piece| is_used(piece) || !is_fixed(piece) && locale.file.is_none());
        groups.sort_by_key(|piece| !is_used(piece));
        groups.truncate(MOST_ADDED);
        let has_centre = room.centre.iter().any(|names| groups.iter().any(|piece| self.may_be(names, piece)));
        let is_needed = locale.file.is_none() || locale.sitters > 0;
        let usual = room.centre.as_ref().and_then(|name| self.choose(name)).filter(|_| is_needed);
        if let Some(usual) = usual.filter(|_| !has_centre) {
            let is_displaced = groups.first().is_some_and(|first| is_used(first) && first.size.0 >= usual.size.0 * 0.8);
            groups.insert(usize::from(is_displaced), usual);
        }
        if let Some(first) = groups.first_mut() {
            *first = self.large_enough(first, locale.sitters);
        } else if locale.sitters > 0 {
            groups.extend(self.suited(if room.outside { "park_bench" } else { "table" }));
        }

        // How far the furniture reaches to the left and the right.
        let mut reaches = [0.0_f32; 2];
        let first_side = usize::from(self.chance.happens(0.5));
        for (index, piece) in groups.into_iter().enumerate() {
            let side = (index + first_side) % 2;
            let (low, high) = self.extent(piece);
            let x = match (index, side) {
                (0, _) => 0.0,
                (_, 0) => -(reaches[0] + AISLE_METRES + high.x),
                _ => reaches[1] + AISLE_METRES - low.x,
            };
            let is_by_wall = piece.goes == Goes::HeadToWall;
            let z = if is_by_wall {
                self.back + metres(piece.size).z / 2.0
            } else {
                0.0_f32.max(self.back + TO_THE_BACK_WALL_METRES - low.y)
            };
            self.add_group(piece, Vec3::new(x, FLOOR, z), piece.facing);
            reaches = [reaches[0].max(-(x + low.x)), reaches[1].max(x + high.x)];
            if index == 0 {
                self.plan.gathering = Vec2::new(0.0, z + high.y + GATHERING_METRES);
            }
        }
        self.half_width = self.half_width.max(reaches[0].max(reaches[1]) + TO_THE_WALL_METRES);
    }

    fn large_enough(&self, piece: &'a Piece, sitters: usize) -> &'a Piece {
        const MOST_SIZES: usize = 8;
        let seats = |piece: &Piece| {
            let others = piece.with.iter().filter_map(|other| self.knowledge.piece(other.piece.split(OR).next()?));
            piece.seats.len() + others.map(|other| other.seats.len()).sum::<usize>()
        };
        let next = |piece: &&'a Piece| self.suited(piece.larger.as_ref().filter(|_| seats(piece) < sitters)?);
        std::iter::successors(Some(piece), next).take(MOST_SIZES).last().unwrap_or(piece)
    }

    /// The lowest and the highest x and z of a piece and what comes with it, as it stands free.
    fn extent(&self, piece: &Piece) -> (Vec2, Vec2) {
        let turn = Quat::from_rotation_y(piece.facing.to_radians());
        let half = metres(piece.size) / 2.0;
        let corner = (turn * half).xz().abs().max((turn * half.with_x(-half.x)).xz().abs());
        let mut extent = (-corner, corner);
        for other in &piece.with {
            let Some(known) = self.knowledge.piece(&other.piece).filter(|it| it.goes != Goes::Clear) else { continue };
            let at = (turn * metres(other.at)).xz();
            let radius = metres(known.size).xz().max_element() / 2.0;
            extent = (extent.0.min(at - radius), extent.1.max(at + radius));
        }
        extent
    }

    pub fn add_group(&mut self, piece: &Piece, position: Vec3, facing: f32) -> usize {
        let first_berth = self.plan.berths.len();
        let index = self.add(piece, position, facing);
        let turn = Quat::from_rotation_y(facing.to_radians());
        for other in &piece.with {
            if let Some(known) = self.choose(&other.piece) {
                self.add(known, position + turn * metres(other.at), facing + other.facing);
            }
        }
        self.plan.berths[first_berth..].iter_mut().for_each(|berth| berth.group = index);
        index
    }

    /// Returns its index in the set's furniture.
    pub fn add(&mut self, piece: &Piece, position: Vec3, facing: f32) -> usize {
        let index = self.set.furniture.len();
        let furniture = self.set.furniture.push_mut(Furniture {
            name: piece.name.clone(),
            position: position.to_array().map(rounded),
            facing: facing.round(),
            size: metres(piece.size).to_array().map(rounded),
            blocks: !matches!(piece.goes, Goes::Hung | Goes::Clear),
            surface: piece.surface,
            clear_below: piece.clear_below / 100.0,
            draws_in: piece.draws_in / 100.0,
            ..Furniture::default()
        });
        let on_set = |at: (f32, f32, f32)| position + furniture.rotation() * metres(at);
        self.plan.berths.extend(piece.seats.iter().map(|seat| Berth::of(seat, furniture, index)));
        self.plan.uses.push(Usage {
            words: piece.words.clone(),
            behind: piece.behind.map(|(x, z)| on_set((x, 0.0, z)).xz()),
            top: tops::top_of(piece, furniture),
            works_at: piece.works_at.map(on_set),
            climbed_to: piece.climbed_to.map(on_set),
        });
        self.set.light.lamps.extend(piece.lamp.as_ref().map(|lamp| Lamp {
            position: on_set(lamp.at).to_array().map(rounded),
            colour: lamp.colour,
            reach: lamp.reach / 100.0,
        }));
        index
    }

    /// Adds dressing that nobody is to sit on or lay things on, unless it would crowd what is there already.
    fn add_if_clear(&mut self, piece: &Piece, position: Vec3, facing: f32) -> Option<usize> {
        let radius = metres(piece.size).xz().min_element() / 2.0;
        let crowds = |other: &Furniture| other.blocks && footprint_distance(other, position.xz()) < radius;
        let is_in_the_row = self.plan.is_a_row && position.z + radius > self.set.bounds.low[1];
        let is_in_the_way = piece.goes != Goes::Clear && (is_in_the_row || self.set.furniture.iter().any(crowds));
        (!is_in_the_way).then(|| self.add_group(piece, position, facing))
    }

    fn place_fixed(&mut self) {
        let spread = self.half_width / (metres(self.room.size).x / 2.0);
        for Arranged { piece, at, facing } in &self.room.fixed {
            let Some(piece) = self.choose(piece) else { continue };
            let at = metres(*at);
            self.add_if_clear(piece, Vec3::new(at.x * spread, FLOOR + at.y, at.z), *facing);
        }
    }

    fn strew(&mut self) {
        for strewn in &self.room.strewn {
            for number in 0..strewn.count {
                let Some(piece) = self.choose(&strewn.piece) else { continue };
                // Each has a sector of its own, so that no view is left bare.
                let share = (f32::from(number) + self.chance.between(0.1, 0.9)) / f32::from(strewn.count);
                let angle = (STREWN_DEGREES * (2.0 * share - 1.0)).to_radians();
                let distance = self.chance.between(strewn.between.0, strewn.between.1) / 100.0;
                let at = Vec2::new(angle.sin(), -angle.cos()) * distance;
                let facing = heading(-at) + self.chance.between(-30.0, 30.0);
                let scale = rounded(1.0 + self.chance.between(-STREWN_VARIETY, STREWN_VARIETY));
                let radius = metres(piece.size).xz().length() / 2.0;
                if piece.goes != Goes::Clear && edges::is_on_a_way(&self.set, at, radius) {
                    continue;
                }
                let added = self.add_if_clear(piece, Vec3::new(at.x, FLOOR, at.y), facing);
                if let Some(index) = added.filter(|_| piece.seats.is_empty() && !piece.surface) {
                    let furniture = &mut self.set.furniture[index];
                    furniture.stretch = Some([scale; 3]);
                    furniture.size = furniture.size.map(|length| rounded(length * scale));
                }
            }
        }
    }

    /// Props need something to lie on near the action.
    fn provide_a_stand(&mut self) {
        const NEAR_METRES: f32 = 2.5;
        let middle = Vec3::new(0.0, FLOOR, self.plan.gathering.y);
        let is_near = |point: Vec3| point.xz().distance(middle.xz()) < NEAR_METRES;
        if self.set.surfaces().any(|top| is_near(top.on_top_near(middle, 0.0))) {
            return;
        }
        if let Some(piece) = self.choose(self.room.stand.as_deref().unwrap_or("side_table")) {
            let has_centre = self.plan.gathering != Vec2::ZERO;
            let at = self.plan.gathering + if has_centre { Vec2::new(1.5, -GATHERING_METRES) } else { STAND_OFFSET };
            self.add_if_clear(piece, Vec3::new(at.x, FLOOR, at.y), 0.0);
        }
    }
}
