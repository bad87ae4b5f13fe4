//! A part's morph targets, applied: its positions, and the normals that follow from them.

use super::{MeshPart, MorphTarget, weld};
use crate::vocabulary::Pose;
use bevy::math::{Vec3, Vec3A};

/// A target with less weight than this moves nothing that could be seen.
const LEAST_WEIGHT: f32 = 0.002;
/// A normal that moves less than this changes no shade that could be seen.
const LEAST_TURN: f32 = 0.005;

/// It keeps its buffers from one pose to the next, and works only where a target reaches.
pub struct Morphed {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// The triangles that some target moves.
    moving: Vec<MovingTriangle>,
    /// The vertices of those triangles.
    turning: Vec<TurningVertex>,
    /// At each welded vertex, the sum of the normals of the triangles that never move; and of all of them.
    still_sums: Vec<Vec3A>,
    sums: Vec<Vec3A>,
}

struct MovingTriangle {
    corners: [u32; 3],
    welded: [u32; 3],
}

struct TurningVertex {
    index: u32,
    welded: u32,
    /// What the file's normal differs by from that of its triangles.
    authored: Vec3A,
}

impl Morphed {
    pub fn new(part: &MeshPart) -> Self {
        let welded = weld(&part.positions);
        let mut is_moved = vec![false; welded.len()];
        for (index, _) in part.targets.iter().flat_map(|target| &target.deltas) {
            is_moved[*index as usize] = true;
        }
        let mut moving = Vec::new();
        let mut is_turned = vec![false; welded.len()];
        let mut still_sums = vec![Vec3A::ZERO; welded.len()];
        let mut sums = still_sums.clone();
        for &corners in &part.triangles {
            let triangle = MovingTriangle { corners, welded: corners.map(|index| welded[index as usize]) };
            triangle.add_normal(&part.positions, &mut sums);
            if corners.iter().any(|index| is_moved[*index as usize]) {
                triangle.welded.iter().for_each(|index| is_turned[*index as usize] = true);
                moving.push(triangle);
            } else {
                triangle.add_normal(&part.positions, &mut still_sums);
            }
        }
        let turning = (0..).zip(welded).filter(|(_, welded)| is_turned[*welded as usize]).map(|(index, welded)| {
            let authored = Vec3A::from(part.normals[index as usize]) - sums[welded as usize].normalize_or(Vec3A::Z);
            TurningVertex { index, welded, authored }
        });
        let turning = turning.collect();
        Self { positions: part.positions.clone(), normals: part.normals.clone(), moving, turning, still_sums, sums }
    }

    pub fn pose(&mut self, part: &MeshPart, pose: &Pose) {
        self.weigh(part, part.targets.iter().map(|target| (target, target.weight(pose))));
    }

    /// How the normals turn under one target alone.
    pub fn turns_of(&mut self, part: &MeshPart, target: &MorphTarget) -> Vec<(u32, Vec3)> {
        self.weigh(part, [(target, 1.0)].into_iter());
        let turns = self
            .normals
            .iter()
            .zip(&part.normals)
            .map(|(now, was)| now.normalize_or(Vec3::Z) - was.normalize_or(Vec3::Z));
        (0..).zip(turns).filter(|(_, turn)| turn.length() > LEAST_TURN).collect()
    }

    fn weigh<'a>(&mut self, part: &MeshPart, weights: impl Iterator<Item = (&'a MorphTarget, f32)>) {
        self.positions.copy_from_slice(&part.positions);
        for (target, weight) in weights {
            if weight.abs() > LEAST_WEIGHT {
                for (index, delta) in &target.deltas {
                    self.positions[*index as usize] += *delta * weight;
                }
            }
        }
        self.sums.copy_from_slice(&self.still_sums);
        for triangle in &self.moving {
            triangle.add_normal(&self.positions, &mut self.sums);
        }
        for TurningVertex { index, welded, authored } in &self.turning {
            self.normals[*index as usize] = (self.sums[*welded as usize].normalize_or(Vec3A::Z) + *authored).into();
        }
    }
}

impl MovingTriangle {
    #[inline(always)]
    fn add_normal(&self, positions: &[Vec3], sums: &mut [Vec3A]) {
        let corner = |index: usize| Vec3A::from(positions[self.corners[index] as usize]);
        let first = corner(0);
        let normal = (corner(1) - first).cross(corner(2) - first);
        for index in self.welded {
            sums[index as usize] += normal;
        }
    }
}
