//! The drawers and doors of furniture. A piece is modelled shut, so one that is opened is a prop laid over its front.

use crate::knowledge::{CENTIMETRE, Drawn, Form, Openness, Solid};
use crate::take::{Furniture, PlacedProp, StagedScene, heading};
use crate::vocabulary::{Colour, Millis, rounded};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

// Width, height and depth, in centimetres.
const DRAWER: Vec3 = Vec3::new(38.0, 12.0, 32.0);
const LEAF: Vec3 = Vec3::new(48.0, 75.0, 2.5);
/// A lower piece than this has a drawer, and any other a door.
const HIGHEST_WITH_A_DRAWER_METRES: f32 = 1.0;
const BELOW_THE_TOP_METRES: f32 = 0.04;
/// It is to one side of whoever opens it, who would otherwise be in its way.
const ASIDE_METRES: f32 = 0.32;
/// An opening stands this far out, so as to cover the piece's own handles.
const PROUD: f32 = 4.5;
/// A leaf that has swung shut is taken away, and leaves the piece as it was.
const SHUTTING: Millis = Millis(700);
const INSIDE: Colour = Colour::hex(0x241f1c);
const HANDLE: Colour = Colour::hex(0xb9bfc6);
const CONTENTS: [Colour; 3] = [Colour::hex(0xe6e0d2), Colour::hex(0xb5543c), Colour::hex(0x5f86a8)];

/// A piece of furniture as somebody comes to it.
pub struct Front {
    pub piece: Furniture,
    pub colour: Colour,
    pub is_a_drawer: bool,
    /// Where the hand goes, and where its owner is.
    pub point: Vec3,
    pub from: Vec2,
}

fn block(size: Vec3, at: Vec3, colour: Colour) -> Solid {
    Solid { form: Form::Box, size: size.into(), at: at.into(), turn: Default::default(), colour, when: None }
}

/// With its front at the origin.
fn drawer(colour: Colour) -> Vec<Solid> {
    let middle = Vec3::new(0.0, DRAWER.y, 2.0 - DRAWER.z) / 2.0;
    vec![
        block(DRAWER, middle, colour),
        block(Vec3::new(DRAWER.x - 4.0, 0.3, DRAWER.z - 4.0), middle.with_y(DRAWER.y), INSIDE),
        block(Vec3::new(18.0, 0.8, 20.0), middle.with_y(DRAWER.y), CONTENTS[0]),
        block(Vec3::new(12.0, 1.6, 2.0), Vec3::new(0.0, middle.y, 2.0), HANDLE),
    ]
}

/// With its hinge at the origin, on its right.
fn leaf(size: Vec3, colour: Colour) -> Vec<Solid> {
    let handle = block(Vec3::new(2.0, 14.0, 3.0), Vec3::new(4.0 - size.x, size.y / 2.0, PROUD + size.z), HANDLE);
    vec![block(size, (size * Vec3::new(-0.5, 0.5, 0.0)).with_z(PROUD + 1.0), colour), handle]
}

/// What is behind a leaf: a dark opening, with things on two shelves.
fn shelves(size: Vec3) -> Vec<Solid> {
    let mut solids =
        vec![block(size.with_z(2.0 * PROUD - 1.0) - Vec3::X, size.with_z(0.0) * Vec3::new(-0.5, 0.5, 0.0), INSIDE)];
    for height in [0.12, 0.55].map(|share| share * size.y) {
        solids.push(block(Vec3::new(size.x - 2.0, 1.5, 1.0), Vec3::new(-size.x / 2.0, height, PROUD - 0.7), HANDLE));
        for (across, colour) in [0.22, 0.5, 0.76].into_iter().zip(CONTENTS) {
            solids.push(block(
                Vec3::new(8.0, 16.0, 1.0),
                Vec3::new(-across * size.x, height + 9.0, PROUD - 0.7),
                colour,
            ));
        }
    }
    solids
}

impl Front {
    /// Opens or shuts it at a time. What is shut before it has been opened stood open from the start.
    pub fn work(&self, staged: &mut StagedScene, openness: Openness, time: Millis) {
        for (name, mut prop) in self.parts() {
            let name = format!("{} {name}", self.piece.name);
            if staged.prop(&name).is_none() {
                let first = if openness == Openness::Open { "unseen" } else { "open" };
                prop.states.push((staged.start - Millis(1000), first.to_owned()));
                staged.props.push(PlacedProp { object: name.clone(), ..prop });
            }
            let Some(prop) = staged.prop_mut(&name) else { continue };
            prop.states.push((time, openness.to_string()));
            if openness == Openness::Shut {
                prop.states.push((time + SHUTTING, "unseen".to_owned()));
            }
        }
    }

    fn parts(&self) -> Vec<(&'static str, PlacedProp)> {
        let body = self.piece.block();
        let beyond = body.local(Vec3::new(self.from.x, 0.0, self.from.y));
        let is_at_an_end = beyond.x.abs() - body.half.x > beyond.z.abs() - body.half.z;
        let outwards = if is_at_an_end { Vec3::X * beyond.x.signum() } else { Vec3::Z * beyond.z.signum() };
        let rightwards = Vec3::Y.cross(outwards);
        let half_width = body.half.dot(rightwards.abs());
        let placed = |across: f32, height: f32, model, [open, shut]: [Drawn; 2]| {
            let local = outwards * body.half + rightwards * across;
            let drawn = [("unseen", Drawn::Hidden), ("open", open), ("shut", shut)];
            PlacedProp {
                object: String::new(),
                position: (body.centre + body.rotation * local).with_y(height).map(rounded).into(),
                facing: heading((body.rotation * outwards).xz()).round(),
                model,
                grip: None,
                states: Vec::new(),
                drawn: drawn.map(|(state, drawn)| (state.to_owned(), drawn)).into(),
                places: Vec::new(),
                uses: Vec::new(),
                worn_at: None,
                kept_in: None,
            }
        };
        let top = body.top() - BELOW_THE_TOP_METRES;
        let wanted = body.local(self.point).dot(rightwards) + ASIDE_METRES;
        if self.is_a_drawer || self.piece.size[1] < HIGHEST_WITH_A_DRAWER_METRES {
            let room = (half_width - DRAWER.x * CENTIMETRE / 2.0).max(0.0);
            let height = top.min(self.point.y) - DRAWER.y * CENTIMETRE;
            let drawn = [Drawn::SlidOut, Drawn::SlidIn];
            return vec![("drawer", placed(wanted.clamp(-room, room), height, drawer(self.colour), drawn))];
        }
        let size = LEAF.with_x(LEAF.x.min(2.0 * half_width / CENTIMETRE));
        let hinge = wanted.max(size.x * CENTIMETRE - half_width).min(half_width);
        let height = (self.point.y + size.y * CENTIMETRE / 2.0).min(top) - size.y * CENTIMETRE;
        vec![
            ("shelves", placed(hinge, height, shelves(size), [Drawn::Upright; 2])),
            ("leaf", placed(hinge, height, leaf(size, self.colour), [Drawn::SwungOpen, Drawn::SwungShut])),
        ]
    }
}
