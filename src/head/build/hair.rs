//! Hair: a cap that gives it body, under layers of combed locks drawn from the inside out.

use super::hairstyle::{Flow, Hairstyle, SKULL, SKULL_CENTRE, on_skull};
use super::paint::{noise, texture};
use super::patch::{Patch, Vertex};
use super::person::Person;
use crate::head::{Alpha, Bone, Finish, Surface};
use crate::vocabulary::{Chance, Sex, ease, mix};
use bevy::math::{Quat, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// Below this, long hair leaves the head and hangs.
const HANGS_BELOW: f32 = 7.45;
/// Each layer's count of roots over a whole sphere, width, height as a share of the thickness, and brightness.
const LAYERS: [(usize, f32, f32, f32); 2] = [(170, 0.4, 0.93, 0.8), (300, 0.27, 1.05, 1.0)];

struct Hairdresser<'a> {
    style: &'a Hairstyle,
    patch: Patch,
    chance: Chance,
}

/// Four columns of strands running down: solid for the cap, then locks that end in ever finer wisps.
fn strands(colour: Vec3, place: Vec2) -> bevy::math::Vec4 {
    let column = (place.x * 4.0) as usize;
    let across = (place.x * 4.0).fract();
    let line = |seed, count: f32| noise(seed, Vec2::new(place.x * count + 0.5 * (place.y * 5.0).sin(), place.y * 1.5));
    let fine = line(1, 105.0);
    let broad = line(2, 34.0);
    let from_middle = (across * 2.0 - 1.0).abs();
    let body = ease(1.0, [0.0, 0.7, 0.55, 0.4][column], from_middle + 0.12 * fine);
    let tip = ease(1.0, 0.78, place.y + 0.22 * from_middle * from_middle + 0.07 * (fine + broad + 1.0));
    // The solid column ends short of its neighbours, which would otherwise pick up its edge.
    let alpha = if column == 0 {
        ease(0.9, 0.75, from_middle)
    } else {
        body * tip * ease(0.0, 0.16, place.y + 0.04 * fine) * ease(1.0, 0.92, from_middle)
    };
    (colour * (1.0 + 0.15 * fine + 0.13 * broad) + 0.012 * (fine + 1.0)).extend(alpha)
}

/// Tight curls: the left half is solid, and the right half one tuft.
fn curls(colour: Vec3, place: Vec2) -> bevy::math::Vec4 {
    let at = place * Vec2::new(26.0, 13.0);
    let coil = 1.0 - 2.0 * noise(3, at).abs() + 0.5 * noise(4, at * 2.7);
    let from_centre = (Vec2::new(place.x * 2.0 - 1.0, place.y) * 2.0 - 1.0).length();
    (colour * (0.9 + 0.24 * coil) + 0.012 * coil).extend(if place.x < 0.5 {
        1.0
    } else {
        ease(0.95, 0.6, from_centre - 0.2 * coil + 0.2)
    })
}

pub fn hair(person: &Person) -> Option<Patch> {
    let style = Some(Hairstyle::of(person.hair)).filter(|style| style.top > 0.0)?;
    let is_curled = matches!(style.flow, Flow::Curled);
    let style = &Hairstyle {
        top: style.top * if is_curled { mix(1.0, 0.42, f32::from(person.sex == Sex::Male)) } else { 1.0 },
        sides: style.sides * if is_curled { mix(1.0, 0.25, f32::from(person.sex == Sex::Male)) } else { 1.0 },
        ..style.clone()
    };
    let texture =
        texture(
            256,
            |_, place| if is_curled { curls(person.hair_colour, place) } else { strands(person.hair_colour, place) },
        );
    let surface = Surface {
        finish: if is_curled { Finish::Matte } else { Finish::Hair },
        texture,
        alpha: Alpha::Blend,
        double_sided: true,
    };
    let mut dresser =
        Hairdresser { style, patch: Patch::new("hair", surface), chance: Chance::new(person.seed, &["hair"]) };
    dresser.cap(is_curled);
    if let Flow::Gathered(height) = style.flow {
        dresser.knot(Hairstyle::knot(height));
    }
    for (layer, (count, width, height, light)) in LAYERS.into_iter().enumerate() {
        // Short locks cover less, so there are more of them.
        let count = if style.length < 0.8 && style.falls_to.is_none() { count * 3 / 2 } else { count };
        let mut roots = dresser.roots(count);
        roots.sort_by(|a, b| a.y.total_cmp(&b.y));
        // The nape curves in under the skull, and a tuft there would hang in the air.
        for root in roots.into_iter().filter(|root| root.y > 6.98 || !is_curled && style.falls_to.is_some()) {
            if is_curled { dresser.tuft(root, height, light) } else { dresser.lock(root, layer, width, height, light) }
        }
    }
    Some(dresser.patch)
}

fn vertex(at: Vec3, normal: Vec3, uv: Vec2, light: f32, alpha: f32) -> Vertex {
    // What hangs to the shoulders stays with them when the head turns.
    let head = ease(5.7, 6.9, at.y);
    let bones = vec![(Bone::Head, head), (Bone::Chest, 1.0 - head)];
    Vertex {
        uv,
        normal: Some(normal),
        colour: Vec3::splat(light.min(1.0)).extend(alpha),
        bones,
        ..Vertex::near(at, &SKULL)
    }
}

/// The hair is lit as one mass.
fn outward(at: Vec3) -> Vec3 {
    (at - SKULL_CENTRE.with_y(at.y.min(SKULL_CENTRE.y) - 0.1 * ease(7.5, 6.5, at.y))).normalize_or(Vec3::Y)
}

impl Hairdresser<'_> {
    /// A place in the hair over a place on the skull. The hair thins to nothing at the hairline.
    fn raised(&self, skull: Vec3, share: f32) -> Vec3 {
        let taper = if matches!(self.style.flow, Flow::Curled) { 0.45 } else { 0.42 };
        let parting = if let Flow::Parted(part) = self.style.flow {
            1.0 - 0.55 * ease(0.22, 0.0, (skull.x - part).abs()) * ease(0.0, 0.6, skull.z)
        } else {
            1.0
        };
        let depth = self.style.thickness(skull) * parting * (self.style.scalp(skull) / taper).clamp(0.0, 1.0).powf(0.7);
        skull + (skull - SKULL_CENTRE).normalize() * (0.012 + depth * share)
    }

    fn cap(&mut self, is_curled: bool) {
        let mut cap = Patch::default();
        let tilt = Quat::from_rotation_x(-0.55);
        cap.grid(31, 13, |column, row| {
            let around = TAU * (column % 30) as f32 / 30.0;
            let down = 0.58 * PI * row as f32 / 12.0;
            let skull = on_skull(
                SKULL_CENTRE + tilt * Vec3::new(around.sin() * down.sin(), down.cos(), around.cos() * down.sin()),
            );
            let zigzag = |step: usize| (step % 6).abs_diff(3) as f32 / 3.0;
            let uv = if is_curled {
                Vec2::new(0.02 + 0.45 * zigzag(column), 0.02 + 0.9 * zigzag(row))
            } else {
                Vec2::new(0.05 + 0.15 * zigzag(column), row as f32 / 12.0)
            };
            let at = self.raised(skull, 0.85);
            vertex(at, outward(at), uv, if is_curled { 0.62 } else { 0.72 }, ease(0.02, 0.16, self.style.scalp(skull)))
        });
        cap.keep(|corners| corners.iter().any(|corner| corner.colour.w > 0.0));
        self.patch.vertices = cap.vertices;
        self.patch.triangles = cap.triangles;
    }

    fn roots(&mut self, count: usize) -> Vec<Vec3> {
        let spiral = |index: usize| {
            let height = 1.0 - (2 * index + 1) as f32 / count as f32;
            let angle = index as f32 * 2.399_963;
            on_skull(
                SKULL_CENTRE
                    + Vec3::new(
                        angle.sin() * (1.0 - height * height).sqrt(),
                        height,
                        angle.cos() * (1.0 - height * height).sqrt(),
                    ),
            )
        };
        let mut roots: Vec<Vec3> =
            (0..count * 9 / 10).map(spiral).filter(|root| self.style.scalp(*root) > 0.03).collect();
        // Locks spring from all along a parting, and from all along the hairline where they are combed back from it.
        match self.style.flow {
            Flow::Parted(part) => roots.extend((0..16).map(|index| {
                let along = 0.98 - (index / 2) as f32 * 0.19;
                on_skull(SKULL_CENTRE + Vec3::new(0.0, along.cos(), along.sin()))
                    .with_x(part + if index % 2 == 0 { 0.004 } else { -0.004 })
            })),
            Flow::Back | Flow::Gathered(_) => roots.extend((0..17).filter_map(|index| {
                let around = (index as f32 - 8.0 + self.chance.between(-0.3, 0.3)) * 0.15;
                (0..50)
                    .map(|step| {
                        on_skull(SKULL_CENTRE + Vec3::new(around.sin(), step as f32 * 0.025 - 0.3, around.cos()))
                    })
                    .find(|root| self.style.scalp(*root) > 0.0)
            })),
            _ => {}
        }
        roots
    }

    /// The path of a lock over the skull, and then down.
    fn comb(&mut self, root: Vec3, height: f32) -> Vec<Vec3> {
        const STEP: f32 = 0.07;
        let style = self.style;
        let stray = Vec3::from_array([(); 3].map(|()| self.chance.normal(0.0, 0.06 + style.tousle)));
        // Higher locks lie over lower ones, and spring from their own level, so that none cuts through another.
        let height = height * mix(0.94, 1.12, ease(7.3, 8.4, root.y)) * self.chance.between(1.0, 1.0 + style.tousle);
        let length = if style.falls_to.is_some() {
            4.0
        } else {
            style.length * self.chance.between(0.8, 1.15) * mix(0.7, 1.0, ease(7.4, 8.0, root.y))
        };
        let mut skull = root;
        let mut path = vec![self.raised(root, height)];
        while (path.len() as f32) < length / STEP && (style.falls_to.is_none() || skull.y > HANGS_BELOW) {
            let normal = (skull - SKULL_CENTRE).normalize();
            let over_the_face =
                ease(0.1 - style.fringe, -0.05 - style.fringe, style.scalp(skull)) * ease(0.6, 0.9, skull.z);
            // Long hair is swept back from the cheeks, so that the face is seen from the side too.
            let beside_the_face =
                f32::from(style.falls_to.is_some()) * ease(0.5, 0.85, skull.z) * ease(8.0, 7.7, skull.y);
            let aside = Vec3::new(0.0, 0.15, -1.1)
                * over_the_face.max(beside_the_face * 1.3)
                * f32::from(matches!(style.flow, Flow::Parted(_)));
            skull = on_skull(
                skull
                    + (style.comb(root, skull).normalize_or_zero() + stray + aside)
                        .reject_from(normal)
                        .normalize_or(-Vec3::Y)
                        * STEP,
            );
            let has_arrived =
                matches!(style.flow, Flow::Gathered(height) if skull.distance(Hairstyle::knot(height)) < 0.12);
            if path.len() > 2
                && (has_arrived
                    || style.falls_to.is_none() && style.scalp(skull) < -0.03 - style.fringe * ease(7.6, 7.8, skull.y))
            {
                break;
            }

            let own = self.raised(skull, height);
            // A lock that has left the scalp keeps the height at which it left.
            let floating = skull
                + normal
                    * style.thickness(skull)
                    * height
                    * if style.falls_to.is_some() { ease(8.25, 7.6, skull.y) } else { 0.3 };
            path.push(if own.distance(SKULL_CENTRE) > floating.distance(SKULL_CENTRE) { own } else { floating });
        }
        if let (Some(end), Some(&from)) = (style.falls_to, path.last()) {
            let end = end + self.chance.between(-0.1, 0.16) * (1.0 + (6.4 - end).max(0.0) * 1.5);
            let side = outward(from).with_y(0.0).normalize_or_zero();
            let phase = self.chance.between(-0.5, 0.5) + 2.0 * from.z;
            let start =
                SKULL_CENTRE + side * (on_skull(SKULL_CENTRE + side).distance(SKULL_CENTRE) + style.sides * height);
            path.extend((1..).map(|step| from.y - step as f32 * STEP).take_while(|y| *y > end).map(|y| {
                let mut at = from.lerp(start, ease(from.y, from.y - 0.5, y) * 0.7).with_y(y);
                at += side
                    * (style.wave * ((from.y - y) * 7.5 + phase).sin() * ease(7.4, 6.9, y)
                        - mix(0.03, 0.16, ease(5.8, 6.2, end)) * ease(7.0, 6.2, y));
                // It parts at the shoulder, to lie in front or behind.
                let clear =
                    if from.z > 0.5 { at.z.max(0.55 + (6.2 - y) * 0.62) } else { at.z.min(-0.3 - (6.2 - y) * 0.55) };
                at.with_z(mix(at.z, clear, ease(6.6, 5.9, y)))
            }));
        }
        path
    }

    fn card(&mut self, path: &[Vec3], width: f32, column: usize, light: f32, facing: impl Fn(Vec3) -> Vec3) {
        let rows = (path.len() / if self.style.wave > 0.05 { 3 } else { 4 } + 2).clamp(3, 14);
        let light = light * self.chance.between(0.86, 1.03);
        let sample = |share: f32| {
            let at = share.clamp(0.0, 1.0) * (path.len() - 1) as f32;
            path[at as usize].lerp(path[(at as usize + 1).min(path.len() - 1)], at.fract())
        };
        let twist = self.chance.between(-0.08, 0.08);
        // A long lock would fade in over a hand's breadth, and leave its parting bare.
        let root = if path.len() > 18 { 0.1 * ease(0.1, 0.3, self.style.scalp(path[0])) } else { 0.0 };
        self.patch.grid(2, rows, |side, row| {
            let share = row as f32 / (rows - 1) as f32;
            let at = sample(share);
            let normal = facing(sample(share));
            let across =
                (sample(share + 0.08) - sample(share - 0.08)).cross(normal).normalize_or(Vec3::X) * (side as f32 - 0.5);
            let uv = Vec2::new((column as f32 + side as f32) / 4.0, mix(root, 0.98, share));
            vertex(
                at + (across + normal * twist * (side as f32 - 0.5) * share) * width,
                (normal + across * 0.35).normalize(),
                uv,
                light,
                1.0,
            )
        });
    }

    fn lock(&mut self, root: Vec3, layer: usize, width: f32, height: f32, light: f32) {
        let path = self.comb(root, height);
        // Narrow at the hairline, where a wide lock would overhang the skin.
        let inside =
            if self.style.falls_to.is_some() { 1.0 } else { mix(0.5, 0.85, ease(0.0, 0.3, self.style.scalp(root))) };
        let column = if layer == 0 { 1 } else { *self.chance.pick(&[2, 2, 3]) };
        self.card(&path, width * inside, column, light, outward);
    }

    fn tuft(&mut self, root: Vec3, height: f32, light: f32) {
        let height = height * self.chance.between(0.9, 1.06);
        let centre = self.raised(root, height);
        let normal = (outward(centre) + Vec3::from_array([(); 3].map(|()| self.chance.normal(0.0, 0.3)))).normalize();
        let (across, up) = normal.any_orthonormal_pair();
        let size = (0.17 + 0.45 * self.style.thickness(root)) * mix(0.5, 1.0, ease(0.0, 0.3, self.style.scalp(root)));
        let light = light * self.chance.between(0.7, 1.0);
        self.patch.grid(2, 2, |column, row| {
            let offset = across * (column as f32 - 0.5) + up * (row as f32 - 0.5);
            vertex(
                centre + offset * size,
                (outward(centre) + offset * 0.6).normalize(),
                Vec2::new(0.5 + 0.5 * column as f32, row as f32),
                light,
                1.0,
            )
        });
    }

    fn knot(&mut self, knot: Vec3) {
        let axis = (knot - SKULL_CENTRE).normalize();
        let (across, up) = axis.any_orthonormal_pair();
        if self.style.bun {
            let centre = knot + axis * 0.27;
            self.patch.grid(13, 7, |column, row| {
                let down = PI * row as f32 / 6.0;
                let around = TAU * column as f32 / 12.0;
                let out = axis * down.cos() * 0.8 + (across * around.cos() + up * around.sin()) * down.sin();
                vertex(
                    centre + out * 0.37,
                    out.normalize(),
                    Vec2::new(0.05 + 0.15 * (row % 2) as f32, column as f32 / 12.0),
                    0.8,
                    1.0,
                )
            });
        }
        for index in (0..22).filter(|_| self.style.tail) {
            let around = Vec2::from_angle(index as f32 * 2.4);
            let length = self.chance.between(1.5, 2.0);
            let spine = move |share: f32| {
                knot + Vec3::new(
                    0.0,
                    0.5 * share - length * share * share - 0.2 * share,
                    -0.55 * ease(0.0, 0.45, share),
                )
            };
            let spread =
                |share: f32| Vec3::new(around.x, 0.4 * around.y, around.y) * (0.06 + 0.16 * (share * 2.7).sin());
            let path: Vec<Vec3> =
                (0..=24).map(|step| step as f32 / 24.0).map(|share| spine(share) + spread(share)).collect();
            self.card(&path, 0.26, 1, 0.9, |_| Vec3::new(around.x, 0.2, around.y).normalize());
        }
    }
}
